// The front end writes `FILE(LINE): error: TEXT`, more lines of that text, the source line, a caret under
// it, and the instantiations that led there. The assembler writes single lines with no place, and g++
// `FILE:LINE:COLUMN: error: TEXT`.
#include "runtime/compile/diagnostics.h"

#include <stdlib.h>

#include "runtime/compile/advice.h"
#include "runtime/compile/toolkit.h"
#include "runtime/source/mistake.h"

enum { SOURCE_INDENT = 2 };

typedef struct {
    char *file; // NULL for the assembler's, and for those at the end of the source
    int line, column;
    bool is_error;
    GString *text;
    GPtrArray *chain; // the lines after the caret
} Diagnostic;

static int including_line(const Unit *unit, const char *path)
{
    int first = 0;
    for (const Token *token = (Token *)unit->source->outline->tokens->data; token->kind != TOKEN_END;
         token++) {
        if (!is_include(token))
            continue;
        const SourceFile *header = g_hash_table_lookup(unit->source->headers, token[2].text);
        g_autofree char *name = included_name(token + 2);
        if (header ? g_str_equal(header->path, path) : g_str_has_suffix(path, name))
            return token->line;
        first = first ? first : token->line;
    }
    return first;
}

// The place in `file` that the outermost instantiation came from, or 0.
static int instantiated_at(const Diagnostic *diagnostic, const char *file)
{
    int line = 0;
    EACH (char, step, diagnostic->chain) {
        const char *at = g_strrstr(step, " at line ");
        char *rest = NULL;
        int number = at ? (int)strtol(at + strlen(" at line "), &rest, 10) : 0;
        if (at && (g_str_has_prefix(rest, " of ") ? g_str_equal(rest + strlen(" of "), file)
                                                  : g_strcmp0(diagnostic->file, file) == 0))
            line = number;
    }
    return line;
}

static void place_in_plan(const Diagnostic *diagnostic, const DiagnosticScene *scene, Finding *finding)
{
    bool direct = g_strcmp0(diagnostic->file, GENERATED_FILE) == 0;
    guint number = direct ? diagnostic->line : instantiated_at(diagnostic, GENERATED_FILE);
    const GArray *places = scene->generated->places;
    const Place *place =
        number >= 1 && number <= places->len ? &g_array_index(places, Place, number - 1) : NULL;
    if (place && place->step) {
        finding->line = place->step->line;
        finding->column =
            direct && place->column && diagnostic->column ? place->column + diagnostic->column - 1 : 0;
    }
    advise_on_plan(finding, place ? place->step : NULL, scene);
}

static void place_in_source(const Diagnostic *diagnostic, const DiagnosticScene *scene, Finding *finding)
{
    int instantiated = instantiated_at(diagnostic, scene->source_name);
    if (g_strcmp0(diagnostic->file, scene->source_name) == 0) {
        const GArray *lines = scene->source_lines;
        bool is_mapped = lines && diagnostic->line >= 1 && (guint)diagnostic->line <= lines->len;
        finding->line = is_mapped ? g_array_index(lines, int, diagnostic->line - 1) : diagnostic->line;
        finding->column = diagnostic->column;
        finding_relate(finding, instantiated);
        advise_on_character(finding, scene->unit->source, finding->line);
    } else if (diagnostic->file) {
        EACH (SourceFile, file, scene->unit->files)
            if (g_strcmp0(file->path, diagnostic->file) == 0)
                advise_on_character(finding, file, diagnostic->line);
        g_autofree char *text = finding->message;
        g_autofree char *header = g_path_get_basename(diagnostic->file);
        finding->line = instantiated ? instantiated : including_line(scene->unit, diagnostic->file);
        finding->message = g_str_has_prefix(header, "__nv_name_map")
                               ? g_strdup(text)
                               : g_strdup_printf("%s, line %d: %s", header, diagnostic->line, text);
    } else if (diagnostic->line < 0) {
        const Outline *outline = scene->unit->source->outline;
        finding->line = outline->code[MAX(outline->count - 1, 0)].line;
    }
    advise_on_source(finding, scene);
}

// NVRTC sees neither the plan nor the host code, where a kernel or a constant may well be used.
static bool is_used_elsewhere(const Finding *finding, const Unit *unit)
{
    const char *end = strstr(finding->message, "\" was declared but never referenced");
    end = end ? end : strstr(finding->message, "\" was set but never used");
    const char *name = end;
    while (name && name > finding->message && (g_ascii_isalnum(name[-1]) || name[-1] == '_'))
        name--;
    return end &&
           token_lookup(unit->vocabulary.shared_names, &(Token){TOKEN_NAME, (int)(end - name), .text = name});
}

// Its headers use what it has itself deprecated, which is nothing that a user can mend.
static bool is_the_toolkits_affair(const Diagnostic *diagnostic, const DiagnosticScene *scene)
{
    if (diagnostic->is_error || !diagnostic->file || instantiated_at(diagnostic, scene->source_name) ||
        !strstr(diagnostic->text->str, "was declared deprecated"))
        return false;
    const Toolkit *toolkit = toolkit_find(NULL);
    for (GStrv folder = toolkit ? toolkit->include_folders : NULL; folder && *folder; folder++)
        if (g_str_has_prefix(diagnostic->file, *folder))
            return true;
    return false;
}

// A macro that was taken from the host, and that a header for the device then gives in its own words.
static bool is_a_host_macro_again(const Diagnostic *diagnostic, const DiagnosticScene *scene)
{
    const char *words = "redefinition of macro \"", *name = strstr(diagnostic->text->str, words);
    if (diagnostic->is_error || !name || !scene->unit->host_macros.prelude)
        return false;
    EACH (SourceFile, file, scene->unit->files)
        if (!g_strcmp0(diagnostic->file, file == scene->unit->source ? scene->source_name : file->path))
            return false;
    name += strlen(words);
    g_autofree char *guard = g_strdup_printf("#ifndef %.*s\n", (int)strcspn(name, "\""), name);
    return strstr(scene->unit->host_macros.prelude, guard);
}

static bool has_room(const GPtrArray *findings, bool for_error)
{
    guint alike = 0;
    EACH (Finding, finding, findings)
        alike += finding_is_error(finding) == for_error;
    return alike < MAX_MISTAKES;
}

// In generated code, a line's first error is the user's. The rest follow from it, as do those with no line.
static bool adds_nothing(const Finding *finding, const Finding *earlier, const DiagnosticScene *scene)
{
    bool same_line = earlier->line == finding->line;
    if (scene->generated && finding_is_error(earlier))
        return same_line || !finding->line;
    return same_line && g_str_equal(earlier->message, finding->message);
}

static void add_finding(const Diagnostic *diagnostic, const DiagnosticScene *scene, GPtrArray *findings)
{
    g_autoptr(GPtrArray) one = findings_new();
    Finding *finding = finding_add(one, diagnostic->is_error ? SEVERITY_ERROR : SEVERITY_WARNING, "compile",
                                   0, "%s", diagnostic->text->str);
    (scene->generated ? place_in_plan : place_in_source)(diagnostic, scene, finding);
    // The first two are NVRTC's own affairs.
    if (strstr(finding->message, "PCH ") ||
        strstr(finding->message, "Disabling default position-independent") ||
        is_used_elsewhere(finding, scene->unit))
        return;
    EACH (Finding, earlier, findings)
        if (adds_nothing(finding, earlier, scene))
            return;
    g_ptr_array_add(findings, g_ptr_array_steal_index(one, 0));
}

static void finish(Diagnostic *diagnostic, const DiagnosticScene *scene, GPtrArray *findings)
{
    if (!diagnostic->text)
        return;
    if (has_room(findings, diagnostic->is_error) && !is_the_toolkits_affair(diagnostic, scene) &&
        !is_a_host_macro_again(diagnostic, scene))
        add_finding(diagnostic, scene, findings);
    g_string_free(diagnostic->text, TRUE);
    g_ptr_array_unref(diagnostic->chain);
    g_free(diagnostic->file);
    *diagnostic = (Diagnostic){};
}

static void begin(Diagnostic *diagnostic, const GMatchInfo *match)
{
    g_autofree char *severity = g_match_info_fetch_named(match, "severity");
    if (g_str_equal(severity, "note") || g_ascii_strcasecmp(severity, "remark") == 0)
        return;
    g_autofree char *file = g_match_info_fetch_named(match, "file");
    g_autofree char *line = g_match_info_fetch_named(match, "line");
    g_autofree char *text = g_match_info_fetch_named(match, "text");
    g_autofree char *column = g_match_info_fetch_named(match, "column");
    bool at_end = g_str_has_prefix(g_match_info_get_string(match), "At end of source");
    *diagnostic =
        (Diagnostic){.file = *file ? g_strdup(file) : NULL,
                     .line = at_end ? -1 : (int)strtol(line, NULL, 10),
                     .column = (int)strtol(column, NULL, 10),
                     .is_error = g_ascii_strcasecmp(severity, "warning") != 0,
                     .text = g_string_append(g_string_new(at_end ? "At the end of the source: " : ""), text),
                     .chain = g_ptr_array_new()};
}

static bool is_caret(const char *line)
{
    return line && *line == ' ' && g_str_equal(line + strspn(line, " \t"), "^");
}

// With an unknown type for its first parameter, a kernel is read as a variable, and most of what is said
// misleads.
static void drop_errors_of_misread_kernels(GPtrArray *findings, guint first)
{
    enum { MOST_BEFORE_THE_CAUSE = 3 };
    Finding **all = (Finding **)findings->pdata;
    for (guint at = first; at < findings->len; at++) {
        if (!g_str_equal(all[at]->message, "attribute \"__global__\" does not apply here"))
            continue;
        guint cause = at + 1;
        while (cause < findings->len &&
               !g_regex_match_simple("is undefined|has no member", all[cause]->message, G_REGEX_RAW, 0))
            cause++;
        if (cause == findings->len || cause > at + MOST_BEFORE_THE_CAUSE)
            continue;
        guint end = cause + 1;
        while (end < findings->len && all[end]->line == all[cause]->line)
            end++;
        g_autofree char *message = all[cause]->message;
        all[cause]->message = g_strconcat("In this kernel's first parameter, ", message, NULL);
        g_ptr_array_remove_range(findings, cause + 1, end - cause - 1);
        g_ptr_array_remove_range(findings, at, cause - at);
    }
}

void diagnostics_read(const char *log, bool succeeded, const DiagnosticScene *scene, GPtrArray *findings)
{
    static GRegex *heading;
    if (!heading)
        heading = g_regex_new("^(?:(?<file>\\S.*?)[(:](?<line>\\d+)(?:\\)|:(?<column>\\d+)): |At end of "
                              "source: |nv(?:rtc|cc): ?|nvcc (?=fatal)|ptxas[^:]*?\\b|)"
                              "(?:catastrophic |internal |command-line |fatal "
                              ")?(?<severity>error|warning|fatal|note|remark)(?: #\\S+)? *: (?<text>.*)",
                              G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    g_auto(GStrv) lines = g_strsplit(log, "\n", 0);
    Diagnostic diagnostic = {};
    guint first = findings->len;
    for (GStrv line = lines; *line; line++) {
        g_autoptr(GMatchInfo) match = NULL;
        if (**line != ' ') {
            finish(&diagnostic, scene, findings);
            if (!g_str_has_prefix(*line, "ptxas info") && !strstr(*line, "aborted due to errors") &&
                g_regex_match(heading, *line, 0, &match))
                begin(&diagnostic, match);
        } else if (!diagnostic.text || is_caret(line[1])) {
            continue;
        } else if (is_caret(*line)) {
            diagnostic.column = (int)strlen(*line) - SOURCE_INDENT;
        } else if (diagnostic.column || strstr(*line, "detected during")) {
            g_ptr_array_add(diagnostic.chain, *line);
        } else {
            g_string_append_printf(diagnostic.text, "; %s", g_strstrip(*line));
        }
    }
    finish(&diagnostic, scene, findings);
    drop_errors_of_misread_kernels(findings, first);
    if (!succeeded && !findings_have_error(findings)) {
        g_autofree char *start = g_strstrip(g_utf8_substring(log, 0, MIN(g_utf8_strlen(log, -1), 1000)));
        finding_add(findings, SEVERITY_ERROR, "compile", 0, "%s", start);
    }
}
