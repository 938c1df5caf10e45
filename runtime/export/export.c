#include "runtime/compile/architecture.h"
#include "runtime/embedded.h"
#include "runtime/export/exporter.h"
#include "runtime/source/routines.h"

const char *export_keep(Exporter *exporter, char *text)
{
    g_ptr_array_add(exporter->scraps, text);
    return text;
}

#define FORMATTED(exporter, format, text)                                          \
    va_list arguments;                                                             \
    va_start(arguments, format);                                                   \
    const char *text = export_keep(exporter, g_strdup_vprintf(format, arguments)); \
    va_end(arguments)

const char *export_format(Exporter *exporter, const char *format, ...)
{
    FORMATTED(exporter, format, formatted);
    return formatted;
}

void export_line(Exporter *exporter, const char *format, ...)
{
    FORMATTED(exporter, format, line);
    g_string_append_printf(exporter->body, "%*s%s\n", *line && *line != '#' ? 4 * exporter->depth : 0, "",
                           line);
}

void export_call(Exporter *exporter, const char *format, ...)
{
    FORMATTED(exporter, format, call);
    export_line(exporter, "%s(%s);", export_helper(exporter, "CHECK"), call);
}

bool code_mentions(const char *code, const char *name)
{
    g_autoptr(GArray) tokens = lex_code(code ? code : "", code ? strlen(code) : 0);
    for (guint i = 0; i < tokens->len; i++)
        if (token_is(&g_array_index(tokens, Token, i), name) && is_free_name((Token *)tokens->data, i))
            return true;
    return false;
}

const char *export_name(Exporter *exporter, const char *wanted)
{
    const char *first = export_format(exporter, "%s", wanted), *name = first;
    int number = MAX(GPOINTER_TO_INT(g_hash_table_lookup(exporter->names, first)), 1);
    while (g_hash_table_contains(exporter->names, name) || unit_mentions(exporter->input->unit, name))
        name = export_format(exporter, "%s_%d", wanted, ++number);
    g_hash_table_insert(exporter->names, (char *)name, GINT_TO_POINTER(1));
    g_hash_table_insert(exporter->names, (char *)first, GINT_TO_POINTER(number));
    return name;
}

const char *export_helper(Exporter *exporter, const char *name)
{
    if (!g_hash_table_contains(exporter->helpers, name))
        g_hash_table_insert(exporter->helpers, g_strdup(name), (char *)export_name(exporter, name));
    return g_hash_table_lookup(exporter->helpers, name);
}

// A helper uses only those above it, so going upwards finds them all.
static char *helpers_text(Exporter *exporter)
{
    g_auto(GStrv) parts = g_strsplit(embedded_text("runtime/export/helpers.cuh"), "//# ", -1);
    g_autoptr(GHashTable) codes = g_hash_table_new(g_str_hash, g_str_equal);
    enum { FIRST = 2 }; // the opening comment shows the mark too
    for (GStrv part = parts + FIRST; *part; part++) {
        char *end = strchr(*part, '\n');
        *end = '\0';
        g_hash_table_insert(codes, *part, end + 1);
    }
    GString *all = g_string_new(NULL);
    for (guint i = g_strv_length(parts); i-- > FIRST;) {
        if (!g_hash_table_contains(exporter->helpers, parts[i]))
            continue;
        const char *at = g_hash_table_lookup(codes, parts[i]);
        g_autoptr(GString) code = g_string_new("\n");
        g_autoptr(GArray) tokens = lex_code(at, strlen(at));
        for (const Token *token = (Token *)tokens->data; token->kind != TOKEN_END; token++) {
            if (!token_lookup(codes, token))
                continue;
            g_autofree char *name = token_dup(token);
            g_string_append(g_string_append_len(code, at, token->text - at), export_helper(exporter, name));
            at = token_end(token);
        }
        g_string_prepend(all, g_string_append(code, at)->str);
    }
    return g_string_free(all, FALSE);
}

static bool has_constexpr_function(const Unit *unit)
{
    EACH (SourceFile, file, unit->files)
        if (outline_find(file->outline, 0, file->outline->count, "constexpr") >= 0)
            return true;
    return false;
}

static void write_opening(const ExportInput *input, GString *out)
{
    const char *asked = input->request->arch ? input->request->arch : input->options->arch;
    g_autofree char *arch = asked ? architecture_spelling(asked) : NULL;
    g_string_append_printf(out, "// Exported by warpbox. Build it with:\n//   nvcc -arch=%s",
                           arch ? arch : "native");
    EACH (char, option, input->options->kernels)
        g_string_append_printf(out, " %s", option);
    EACH (char, option, input->options->language)
        if (!strstr(option, "define-macro=") && !g_str_equal(option, "--device-int128"))
            g_string_append_printf(out, " %s", option);
    if (has_constexpr_function(input->unit))
        g_string_append(out, " --expt-relaxed-constexpr");
    g_string_append(out, " program.cu");
    for (GStrv library = input->request->libraries; library && *library; library++)
        g_string_append_printf(out, " -l%s", *library);
    g_string_append_c(out, '\n');
}

static void write_includes(GString *out, const char *code)
{
    static const char *const needs[][2] = {{"std::chrono", "chrono"}, {"", "cmath"},
                                           {"", "cstdint"},           {"", "cstdio"},
                                           {"", "cstdlib"},           {"memset(", "cstring"},
                                           {"std::map", "map"},       {"std::this_thread", "thread"},
                                           {"std::i", "type_traits"}, {"std::vector", "vector"}};
    for (size_t i = 0; i < G_N_ELEMENTS(needs); i++)
        if (strstr(code, needs[i][0]))
            g_string_append_printf(out, "#include <%s>\n", needs[i][1]);
    g_string_append_c(out, '\n');
}

bool has_macro_in(const Unit *unit, const char *code)
{
    g_autoptr(GArray) tokens = lex_code(code, strlen(code));
    for (guint i = 0; i < tokens->len; i++)
        if (token_lookup(unit->vocabulary.macros, &g_array_index(tokens, Token, i)))
            return true;
    return false;
}

static bool is_reached_by_macros(const ExportInput *input, const char *code)
{
    g_auto(GStrv) given = compile_options_macros(input->options);
    g_autoptr(GHashTable) names = names_new();
    names_add_text(names, code);
    for (GStrv name = given; *name; name++)
        if (g_hash_table_contains(names, *name))
            return true;
    return has_macro_in(input->unit, code);
}

// Plan names hide macros.
static void write_undefines(const Exporter *exporter, GString *out)
{
    GHashTable *macros = exporter->input->unit->vocabulary.macros;
    EACH (Step, step, exporter->input->plan->steps)
        if (step_defines_name(step) && g_hash_table_contains(macros, step->name.text))
            g_string_append_printf(out, "#undef %s\n", step->name.text);
}

// No two empty lines together, but within a raw string or a comment.
static char *with_single_gaps(const char *code)
{
    GString *out = g_string_new(NULL);
    Lexer lexer = lexer_start(code, strlen(code));
    for (Token token; *code; code = token_end(&token)) {
        token = lexer_next(&lexer);
        for (; code < token.text; code++)
            if (strncmp(code, "\n\n\n", 3) != 0)
                g_string_append_c(out, *code);
        g_string_append_len(out, token.text, token.length);
    }
    return g_string_free(out, FALSE);
}

char *export_program(const ExportInput *input, GPtrArray *findings)
{
    if (unit_mentions(input->unit, "warpbox_texture")) {
        finding_add(findings, SEVERITY_ERROR, "unsupported", 0,
                    "A texture reference cannot be exported, as nvcc has had none since CUDA 12. Use a "
                    "texture object.");
        return NULL;
    }
    if (!input->schedule) {
        GString *out = g_string_new(NULL);
        write_opening(input, out);
        export_source(input, out);
        return g_string_free(out, FALSE);
    }
    g_autoptr(GPtrArray) ignored = findings_new(), scraps = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) helpers = names_new();
    g_autoptr(GHashTable) loose = loose_macros(input);
    g_autoptr(GString) kernels = g_string_new(NULL), body = g_string_new(NULL);
    EACH (Step, step, input->plan->steps)
        if (step_defines_name(step))
            g_hash_table_insert(names, step->name.text, GINT_TO_POINTER(1));
    Exporter exporter = {
        input,  findings, scope_new(input->plan, input->facts, ignored), names, helpers, kernels, body, 1,
        scraps, loose};
    guint findings_before = findings->len;
    export_steps(&exporter);
    scope_clear(&exporter.scope);
    if (findings->len > findings_before)
        return NULL;

    g_autofree char *support = helpers_text(&exporter);
    GString *out = g_string_new(NULL);
    write_opening(input, out);
    write_includes(out, export_format(&exporter, "%s%s", support, body->str));
    // The user's code comes first, unless its macros would then reach into the helpers.
    bool support_first = is_reached_by_macros(input, support);
    g_string_append_printf(out, "%s\n", support_first ? support : "");
    export_source(input, out);
    g_string_append(out, support_first ? "" : support);
    write_undefines(&exporter, out);
    g_string_append_printf(out, "%s\nint main()\n{\n%s}\n", kernels->str, body->str);
    g_autofree char *spacious = g_string_free(out, FALSE);
    return with_single_gaps(spacious);
}
