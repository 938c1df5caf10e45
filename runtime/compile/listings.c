#include "runtime/compile/listings.h"

#include "runtime/compile/symbols.h"

typedef struct {
    GPtrArray *listings;
    Listing *listing; // NULL between functions
    GPtrArray *code;
    int line;
} Reader;

static void end_function(Reader *reader)
{
    if (!reader->listing)
        return;
    g_ptr_array_add(reader->code, NULL);
    reader->listing->code = (GStrv)g_ptr_array_free(reader->code, FALSE);
    g_ptr_array_add(reader->listings, g_steal_pointer(&reader->listing));
}

static void begin_function(Reader *reader, const char *symbol, size_t length)
{
    end_function(reader);
    g_autofree char *mangled = g_strndup(symbol, length);
    g_autofree char *signature = symbol_signature(mangled);
    *reader = (Reader){reader->listings, listing_new(), .code = g_ptr_array_new()};
    reader->listing->kernel = signature_name(signature);
}

// With single spaces, and none before the semicolon.
static void add_code(Reader *reader, const char *text, int line)
{
    GString *code = g_string_new(NULL);
    for (; *text; text++)
        if (!g_ascii_isspace(*text) || (text[1] && !g_ascii_isspace(text[1]) && text[1] != ';'))
            g_string_append_c(code, g_ascii_isspace(*text) ? ' ' : *text);
    g_ptr_array_add(reader->code, g_string_free(code, FALSE));
    g_array_append_vals(reader->listing->lines, &(double){line}, 1);
}

static bool names_source(const char *quoted, const char *source_name)
{
    g_autofree char *path = g_strndup(quoted + 1, strcspn(quoted + 1, "\""));
    g_autofree char *plain = g_strcompress(path);
    g_autofree char *name = g_path_get_basename(plain);
    return g_str_equal(name, source_name);
}

static long source_file_number(GStrv lines, const char *source_name)
{
    for (; *lines; lines++)
        if (g_str_has_prefix(*lines, ".file") && strchr(*lines, '"') &&
            names_source(strchr(*lines, '"'), source_name))
            return strtol(*lines + strlen(".file"), NULL, 10);
    return -1;
}

// .loc FILE LINE COLUMN [, function_name NAME, inlined_at FILE LINE COLUMN]
// A header's code is put down to the line that calls it, whose .loc comes first however deep it lies.
static void read_location(Reader *reader, const char *location, long source_file)
{
    for (const char *place = location; place; place = strstr(place, "inlined_at")) {
        char *rest;
        long file = strtol(place + strcspn(place, " \t"), &rest, 10);
        int line = (int)strtol(rest, &rest, 10);
        if (file == source_file && line) {
            reader->line = line;
            return;
        }
        place = rest;
    }
}

void listings_of_ptx(const char *ptx, const char *source_name, GPtrArray *listings)
{
    g_autoptr(GRegex) head = g_regex_new(
        "^(?:\\.(?:visible|weak) +)?\\.(?:entry|func) +(?:\\([^)]*\\) *)?([\\w$]+)", G_REGEX_RAW, 0, NULL);
    g_auto(GStrv) lines = g_strsplit(ptx, "\n", -1);
    for (GStrv line = lines; *line; line++)
        if (g_str_has_prefix(*line + strspn(*line, "\t"), ".file"))
            g_strchug(*line);
    long source_file = source_file_number(lines, source_name);
    Reader reader = {listings, .line = 0};
    g_autofree char *symbol = NULL;
    int depth = 0;
    for (GStrv line = lines; *line; line++) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!depth && g_regex_match(head, *line, 0, &match)) {
            g_free(symbol);
            symbol = g_match_info_fetch(match, 1);
        }
        if (!depth && symbol && g_str_equal(*line, "{"))
            begin_function(&reader, symbol, strlen(symbol));
        if (!reader.listing)
            continue;
        char *comment = strstr(*line, "//");
        if (comment)
            *comment = '\0';
        const char *text = g_strstrip(*line);
        for (const char *at = text; *at; at++)
            depth += (*at == '{') - (*at == '}');
        if (!depth) {
            end_function(&reader);
            g_clear_pointer(&symbol, g_free);
        } else if (g_pattern_match_simple(".loc\t*", text) || g_pattern_match_simple(".loc *", text)) {
            read_location(&reader, text, source_file);
        } else if (text[strspn(text, "{}")] && !g_str_has_prefix(text, ".reg")) {
            add_code(&reader, text, g_str_has_suffix(text, ":") ? 0 : reader.line);
        }
    }
    end_function(&reader);
}

static bool has_spills(const GPtrArray *kernels, const char *name)
{
    EACH (KernelInfo, kernel, kernels)
        if (g_str_equal(kernel->name, name) && (kernel->spill_stores || kernel->spill_loads))
            return true;
    return false;
}

// The assembler fills each kernel up with a branch to itself and NOPs.
static void drop_padding(Reader *reader)
{
    GPtrArray *code = reader->code;
    guint kept = code->len;
    while (kept &&
           (g_str_equal(code->pdata[kept - 1], "NOP;") || g_str_has_suffix(code->pdata[kept - 1], ":")))
        kept--;
    if (kept > 1 && g_str_has_suffix(code->pdata[kept - 2], ":")) {
        const char *label = code->pdata[kept - 2];
        g_autofree char *loop = g_strdup_printf("BRA `(%.*s);", (int)strlen(label) - 1, label);
        kept -= g_str_equal(code->pdata[kept - 1], loop) ? 2 : 0;
    }
    while (code->len > kept)
        g_free(g_ptr_array_steal_index(code, code->len - 1));
    g_array_set_size(reader->listing->lines, kept);
}

static void end_kernel(Reader *reader, const GPtrArray *kernels)
{
    if (!reader->listing)
        return;
    drop_padding(reader);
    // R1 is the stack pointer. A local array that needs memory is indexed through another register.
    g_autoptr(GRegex) spill = g_regex_new("\\b(STL|LDL)\\b.*\\[R1[]+]", G_REGEX_RAW, 0, NULL);
    bool spills = has_spills(kernels, reader->listing->kernel);
    for (guint i = 0; spills && i < reader->code->len; i++)
        if (g_regex_match(spill, reader->code->pdata[i], 0, NULL))
            g_array_append_vals(reader->listing->spills, &(double){i}, 1);
    end_function(reader);
}

void listings_of_sass(const char *sass, const char *source_name, const GPtrArray *kernels,
                      GPtrArray *listings)
{
    g_auto(GStrv) lines = g_strsplit(sass, "\n", -1);
    Reader reader = {listings, .line = 0};
    bool is_placed = false; // a run of File comments goes outwards, and the first in the source counts
    for (GStrv line = lines; *line; line++) {
        const char *text = g_strstrip(*line), *number = strstr(text, "\", line ");
        if (g_pattern_match_simple(".text.*:", text)) {
            end_kernel(&reader, kernels);
            begin_function(&reader, text + strlen(".text."), strlen(text) - strlen(".text.:"));
        } else if (g_str_has_prefix(text, ".section")) {
            end_kernel(&reader, kernels);
        } else if (g_str_has_prefix(text, "//## File \"") && number && !is_placed) {
            is_placed = names_source(strchr(text, '"'), source_name);
            reader.line = is_placed ? (int)strtol(number + strlen("\", line "), NULL, 10) : reader.line;
        } else if (reader.listing && g_str_has_prefix(text, "/*") && strstr(text, "*/")) {
            const char *code = strstr(text, "*/") + 2;
            add_code(&reader, code + strspn(code, " \t"), reader.line);
            is_placed = false;
        } else if (reader.listing && g_str_has_suffix(text, ":")) {
            add_code(&reader, text, 0);
        }
    }
    end_kernel(&reader, kernels);
}
