#include "runtime/compile/options.h"

#include "runtime/source/mistake.h"
#include "runtime/source/spelling.h"

#define DEFINE "--define-macro="
#define ADD_UP "D U diag-suppress diag-error Xptxas"

typedef enum { FOR_KERNELS, FOR_ALL, IGNORED, INCLUDE_FOLDER, ARCHITECTURE } OptionUse;

// A name is written with one dash or two, and its value after `=` or as the next word, as nvcc takes them.
static const struct {
    const char *name, *long_name;
    const char *value; // a pattern; NULL for a flag
    OptionUse use;
} known[] = {
    {"use_fast_math", "use_fast_math", NULL, FOR_KERNELS},
    {"maxrregcount", "maxrregcount", "\\d+", FOR_KERNELS},
    {"fmad", "fmad", "true|false", FOR_KERNELS},
    {"ftz", "ftz", "true|false", FOR_KERNELS},
    {"prec-div", "prec-div", "true|false", FOR_KERNELS},
    {"prec-sqrt", "prec-sqrt", "true|false", FOR_KERNELS},
    {"G", "device-debug", NULL, FOR_KERNELS},
    {"dopt", "dopt", "on", FOR_KERNELS},
    {"Ofc", "Ofast-compile", "0|min|mid|max", FOR_KERNELS},
    {"restrict", "restrict", NULL, FOR_KERNELS},
    {"extra-device-vectorization", "extra-device-vectorization", NULL, FOR_KERNELS},
    {"w", "disable-warnings", NULL, FOR_KERNELS},
    {"diag-suppress", "diag-suppress", "[\\d,]+", FOR_KERNELS},
    {"diag-error", "diag-error", "[\\d,]+", FOR_KERNELS},
    {"Xptxas", "ptxas-options", "(,?(-O\\d|-v|-d[ls]cm=\\w+|--?warn-[a-z-]+|--?maxrregcount=\\d+))+",
     FOR_KERNELS},
    {"std", "std", "c\\+\\+[12]\\d", FOR_ALL},
    {"device-int128", "device-int128", NULL, FOR_ALL},
    {"D", "define-macro", "[A-Za-z_].*", FOR_ALL},
    {"U", "undefine-macro", "\\w+", FOR_ALL},
    {"I", "include-path", ".+", INCLUDE_FOLDER},
    {"arch", "gpu-architecture", "\\w+", ARCHITECTURE},
    // Habits from nvcc, for what is so already.
    {"O", "optimize", "\\d", IGNORED},
    {"lineinfo", "generate-line-info", NULL, IGNORED},
    {"expt-relaxed-constexpr", "expt-relaxed-constexpr", NULL, IGNORED},
    {"extended-lambda", "expt-extended-lambda", NULL, IGNORED},
};

typedef struct {
    CompileOptions *options;
    GStrvBuilder *folders;
    const Request *request;
    const Step *step;
    GPtrArray *findings;
} Reader;

// The option that `word` names, or -1. `value` is what is joined to it, or NULL.
static int find_option(const char *word, const char **value)
{
    const char *name = word + MIN(strspn(word, "-"), 2);
    Token head = {.text = name, .length = (int)strcspn(name, "=")};
    *value = name[head.length] ? name + head.length + 1 : NULL;
    for (int i = 0; name > word && i < (int)G_N_ELEMENTS(known); i++)
        if (token_is(&head, known[i].name) || token_is(&head, known[i].long_name))
            return i;
    *value = name + 1;
    for (int i = 0; name > word && i < (int)G_N_ELEMENTS(known); i++)
        if (known[i].value && !known[i].name[1] && *name == *known[i].name)
            return i;
    return -1;
}

static int column_of(const Reader *reader, const char *word)
{
    const Part *line = &reader->step->value;
    const char *at = strstr(line->text, word);
    return line->column + (at ? source_column(line->text, at) - 1 : 0);
}

static void refuse_unknown(const Reader *reader, const char *word)
{
    const char *names[G_N_ELEMENTS(known) + 1] = {};
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
        names[i] = known[i].name;
    const char *name = word + strspn(word, "-");
    g_autofree char *slip = g_strndup(name, strcspn(name, "="));
    g_autofree char *hint = spelling_hint(slip, names);
    g_autofree char *all = g_strjoinv(", -", (GStrv)names);
    mistake_add(reader->findings, reader->step->line, column_of(reader, word),
                "`%s` is not an option that a plan may give.%s%s", word, *hint ? hint : " Those are -",
                *hint ? "" : all);
}

// `name` has its dashes.
static void remove_option(GPtrArray *list, const char *name)
{
    for (guint i = list->len; i-- > 0;) {
        const char *option = list->pdata[i];
        if (g_str_has_prefix(option, name) && strchr("=", option[strlen(name)]))
            g_ptr_array_remove_index(list, i);
    }
}

static void use_option(const Reader *reader, int which, const char *value)
{
    CompileOptions *options = reader->options;
    if (known[which].use == FOR_KERNELS || known[which].use == FOR_ALL) {
        GPtrArray *list = known[which].use == FOR_ALL ? options->language : options->kernels;
        g_autofree char *name = g_strconcat("--", known[which].long_name, NULL);
        // The last wins, as with nvcc. Older NVRTCs refuse an option that comes twice.
        if (!name_is_any(known[which].name, ADD_UP))
            remove_option(list, name);
        g_ptr_array_add(list, g_strconcat(name, value ? "=" : NULL, value, NULL));
    } else if (known[which].use == INCLUDE_FOLDER) {
        g_autofree char *folder = g_canonicalize_filename(value, reader->request->folder);
        g_strv_builder_add(reader->folders, folder);
    } else if (known[which].use == ARCHITECTURE) {
        g_free(options->arch);
        options->arch = g_strcmp0(value, "native") == 0 ? NULL : g_strdup(value);
    }
}

static void read_line(const Reader *reader)
{
    g_auto(GStrv) words = NULL;
    g_autoptr(GError) error = NULL;
    if (!g_shell_parse_argv(reader->step->value.text, NULL, &words, &error))
        mistake_add(reader->findings, reader->step->line, reader->step->value.column, "%s", error->message);
    for (GStrv word = words; word && *word; word++) {
        const char *value;
        int which = find_option(*word, &value);
        if (which < 0) {
            refuse_unknown(reader, *word);
            return;
        }
        if (known[which].value && !value && word[1])
            value = *++word;
        g_autofree char *pattern = known[which].value ? g_strdup_printf("^(%s)$", known[which].value) : NULL;
        if (pattern ? !value || !g_regex_match_simple(pattern, value, 0, 0) : value != NULL) {
            mistake_add(reader->findings, reader->step->line, column_of(reader, *word),
                        value ? "-%s cannot take the value `%s`." : "-%s needs a value.%s", known[which].name,
                        value ? value : "");
            return;
        }
        use_option(reader, which, value);
    }
}

CompileOptions compile_options_read(const Plan *plan, const Request *request, GPtrArray *findings)
{
    CompileOptions options = {.language = g_ptr_array_new_with_free_func(g_free),
                              .kernels = g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(GStrvBuilder) folders = g_strv_builder_new();
    for (GStrv folder = request->include_folders; folder && *folder; folder++)
        g_strv_builder_add(folders, *folder);
    EACH (Step, step, plan->steps) {
        if (step->kind == STEP_OPTIONS) {
            read_line(&(Reader){&options, folders, request, step, findings});
            options.line = step->line;
        }
    }
    for (GStrv define = request->defines; define && *define; define++)
        g_ptr_array_add(options.language, g_strconcat(DEFINE, *define, NULL));
    if (request->max_registers) {
        remove_option(options.kernels, "--maxrregcount");
        g_ptr_array_add(options.kernels, g_strdup_printf("--maxrregcount=%d", request->max_registers));
    }
    options.include_folders = g_strv_builder_end(folders);
    return options;
}

void compile_options_set(CompileOptions *options, const char *setting, bool is_in_source)
{
    g_autofree char *earlier = g_strdup_printf(DEFINE "%.*s", (int)strcspn(setting, "="), setting);
    remove_option(options->language, earlier);
    if (!is_in_source)
        g_ptr_array_add(options->language, g_strconcat(DEFINE, setting, NULL));
}

GStrv compile_options_macros(const CompileOptions *options)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    EACH (char, option, options->language) {
        if (g_str_has_prefix(option, DEFINE)) {
            g_autofree char *name =
                g_strndup(option + strlen(DEFINE), strcspn(option + strlen(DEFINE), "=("));
            g_strv_builder_add(names, name);
        }
    }
    return g_strv_builder_end(names);
}

void compile_options_write_macros(const CompileOptions *options, GString *out)
{
    EACH (char, option, options->language) {
        g_auto(GStrv) parts = g_strsplit(option, "=", 3);
        if (g_str_equal(parts[0], "--define-macro"))
            g_string_append_printf(out, "#define %s %s\n", parts[1], parts[2] ? parts[2] : "1");
        else if (g_str_equal(parts[0], "--undefine-macro"))
            g_string_append_printf(out, "#undef %s\n", parts[1]);
    }
}

void compile_options_clear(CompileOptions *options)
{
    g_ptr_array_unref(options->language);
    g_ptr_array_unref(options->kernels);
    g_strfreev(options->include_folders);
    g_free(options->arch);
}
