#include "runtime/compile/options.h"

#include "runtime/source/spelling.h"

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
    {"std", "std", "c\\+\\+\\d\\d", FOR_ALL},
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

static void refuse_unknown(const Reader *reader, const char *word)
{
    const char *names[G_N_ELEMENTS(known) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
        names[i] = known[i].name;
    const char *name = word + strspn(word, "-");
    g_autofree char *slip = g_strndup(name, strcspn(name, "="));
    g_autofree char *hint = spelling_hint(slip, names);
    g_autofree char *all = g_strjoinv(", -", (GStrv)names);
    finding_add(reader->findings, SEVERITY_ERROR, "compile", reader->step->line,
                "`%s` is not an option that a plan may give.%s%s", word, *hint ? hint : " Those are -",
                *hint ? "" : all);
}

static void use_option(const Reader *reader, int which, const char *value)
{
    CompileOptions *options = reader->options;
    char *spelled = g_strconcat("--", known[which].long_name, value ? "=" : NULL, value, NULL);
    if (known[which].use == FOR_KERNELS || known[which].use == FOR_ALL) {
        g_ptr_array_add(known[which].use == FOR_ALL ? options->language : options->kernels, spelled);
        return;
    }
    g_free(spelled);
    if (known[which].use == INCLUDE_FOLDER) {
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
        finding_add(reader->findings, SEVERITY_ERROR, "compile", reader->step->line, "%s", error->message);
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
            finding_add(reader->findings, SEVERITY_ERROR, "compile", reader->step->line,
                        value ? "-%s cannot take the value `%s`." : "-%s needs a value.%s", known[which].name,
                        value ? value : "");
            return;
        }
        use_option(reader, which, value);
    }
}

CompileOptions compile_options_read(const Plan *plan, const Request *request, GStrv settings,
                                    GPtrArray *findings)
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
        g_ptr_array_add(options.language, g_strconcat("--define-macro=", *define, NULL));
    for (GStrv setting = settings; *setting; setting++) {
        // It wins over a -D of the same name too.
        g_autofree char *earlier =
            g_strdup_printf("--define-macro=%.*s=", (int)strcspn(*setting, "="), *setting);
        for (guint i = options.language->len; i-- > 0;)
            if (g_str_has_prefix(options.language->pdata[i], earlier))
                g_ptr_array_remove_index(options.language, i);
        g_ptr_array_add(options.language, g_strconcat("--define-macro=", *setting, NULL));
    }
    for (guint i = options.kernels->len; request->max_registers && i-- > 0;)
        if (g_str_has_prefix(options.kernels->pdata[i], "--maxrregcount="))
            g_ptr_array_remove_index(options.kernels, i);
    if (request->max_registers)
        g_ptr_array_add(options.kernels, g_strdup_printf("--maxrregcount=%d", request->max_registers));
    options.include_folders = g_strv_builder_end(folders);
    return options;
}

void compile_options_clear(CompileOptions *options)
{
    g_ptr_array_unref(options->language);
    g_ptr_array_unref(options->kernels);
    g_strfreev(options->include_folders);
    g_free(options->arch);
}
