// A program's jobs for the host's compilers, and the libraries that it needs.
#include "runtime/compile/toolkit.h"
#include "runtime/cudart/job.h"
#include "runtime/host/compiler.h"
#include "runtime/host/program.h"
#include "runtime/host/symbols.h"
#include "runtime/source/host_macros.h"
#include "runtime/source/host_text.h"

#define NVCC_ARGUMENTS "warpbox-arguments"

static const struct {
    const char *header, *library, *prefix;
} libraries[] = {
    {"cublas*.h", "cublas", "cublas"},
    {"cufft*.h", "cufft", "cufft"},
    {"curand.h", "curand", "curand"},
    {"cusparse*.h", "cusparse", "cusparse"},
    {"cusolver*.h", "cusolver", "cusolver"},
    {"cudnn*.h", "cudnn", "cudnn"},
    {"nvrtc.h", "nvrtc", NULL},
};

static GStrv libraries_to_link(const Build *build)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_autofree char *folder = g_path_get_dirname(toolkit_find(NULL)->nvrtc);
    for (size_t i = 0; i < G_N_ELEMENTS(libraries); i++) {
        g_autofree char *path = g_strdup_printf("%s/lib%s.so", folder, libraries[i].library);
        if (unit_includes(build->unit, libraries[i].header) && g_file_test(path, G_FILE_TEST_EXISTS))
            g_strv_builder_add(names, libraries[i].library);
    }
    // We are those two.
    for (GStrv name = build->request->libraries; name && *name; name++)
        if (!g_str_equal(*name, "cuda") && !g_str_has_prefix(*name, "cudart"))
            g_strv_builder_add(names, *name);
    return g_strv_builder_end(names);
}

// Without its empty lines, the host text stays the same when a kernel gains or loses one.
static char *without_empty_lines(const char *text, GArray *source_lines)
{
    GString *kept = g_string_new(NULL);
    int line = 1;
    for (const char *end; (end = strchr(text, '\n')); text = end + 1, line++) {
        if (end > text) {
            g_string_append_len(kept, text, end + 1 - text);
            g_array_append_val(source_lines, line);
        }
    }
    return g_string_free(kept, FALSE);
}

static bool knows_its_lines(const HostText *text)
{
    EACH (char, file, text->texts)
        if (g_regex_match_simple(
                "__LINE__|\\bassert\\b|source_location|__builtin_LINE|R\"|#\\s*line|helper_|cutil", file,
                G_REGEX_RAW, 0))
            return true;
    return false;
}

// The versions that nvcc gives host code too, and that the split would leave to the kernels.
static char *versions_for_host(const Build *build)
{
    static const char *const cub[] = {"CUB_VERSION",  "CUB_MAJOR_VERSION",  "CUB_MINOR_VERSION",
                                      "CCCL_VERSION", "CCCL_MAJOR_VERSION", "CCCL_MINOR_VERSION"};
    GString *text = g_string_new(NULL);
    if (unit_mentions(build->unit, "__CUDA_ARCH_LIST__"))
        g_string_printf(text, "#define __CUDA_ARCH_LIST__ %d0\n", build->architecture->number);
    for (size_t i = 0; i < G_N_ELEMENTS(cub); i++)
        if (unit_mentions(build->unit, cub[i]) && unit_includes(build->unit, "cub/*"))
            g_string_append(text, "#include <cub/version.cuh>\n");
    return g_string_free(text, FALSE);
}

static char *host_prelude(const Build *build, CompileTool tool, const char *includes)
{
    g_autofree char *versions = tool == TOOL_NVCC ? g_strdup("") : versions_for_host(build);
    return g_strconcat(HOST_PRELUDE, versions, build->unit->legacy_prelude, includes, NULL);
}

static void add_folders(const Build *build, GStrvBuilder *options)
{
    for (GStrv folder = build->options.include_folders; *folder; folder++)
        g_strv_builder_add_many(options, "-I", *folder, NULL);
    if (build->unit->has_unseen_includes)
        g_strv_builder_add_many(options, "-I", build->request->folder, NULL);
}

// nvcc hands its options to a shell, which would run or mangle parts of a macro or of a folder's name. So
// those go in files that only g++ reads.
static void add_files_for_nvcc(const Build *build, CompileJob *job)
{
    // nvcc also compiles text that it has preprocessed, where macros must not apply again.
    GString *macros = g_string_new("#ifdef __CUDACC__\n");
    compile_options_write_macros(&build->options, macros);
    compile_job_add_header(job, "warpbox-macros.h",
                           g_string_free(g_string_append(macros, "#endif\n"), FALSE));
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    add_folders(build, builder);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    GString *arguments = g_string_new("-include warpbox-macros.h");
    for (GStrv word = words; *word; word++) {
        g_string_append_c(arguments, ' ');
        for (const char *at = *word; *at; at++)
            g_string_append_c(g_string_append(arguments, g_ascii_isalnum(*at) ? "" : "\\"), *at);
    }
    compile_job_add_header(job, NVCC_ARGUMENTS, g_string_free(arguments, FALSE));
}

static GStrv host_options(const Build *build, CompileTool tool)
{
    g_autoptr(GStrvBuilder) options = g_strv_builder_new();
    // Both tools know the long names that NVRTC is given.
    EACH (char, option, build->options.language)
        if (g_str_has_prefix(option, "--std=") || (tool != TOOL_NVCC && strstr(option, "define-macro=")))
            g_strv_builder_add(options, option);
    if (tool == TOOL_NVCC)
        g_strv_builder_add(options, "-Xcompiler=@" NVCC_ARGUMENTS);
    else
        add_folders(build, options);
    if (unit_includes(build->unit, "omp.h"))
        g_strv_builder_add(options, tool == TOOL_NVCC ? "-Xcompiler=-fopenmp" : "-fopenmp");
    if (tool == TOOL_NVCC) {
        g_autofree char *target = g_strdup_printf("--generate-code=arch=compute_%s,code=%s",
                                                  build->arch + strlen("sm_"), build->arch);
        g_strv_builder_add_many(options, target, "--ptxas-options=-v", "--generate-line-info",
                                "-Wno-deprecated-gpu-targets", NULL);
        EACH (char, option, build->options.kernels)
            g_strv_builder_add(options, option);
    }
    return g_strv_builder_end(options);
}

CompileJob *program_host_job(const Build *build, CompileTool tool)
{
    CompileJob *job = compile_job_new();
    HostText text = host_text(build->unit, build->overridden, tool != TOOL_NVCC);
    job->tool = tool;
    job->name = g_strdup(build->source_name);
    job->prelude = host_prelude(build, tool, text.prelude);
    job->precompile = build->request->once || tool == TOOL_HOST_HEADER;
    job->options = host_options(build, tool);
    for (guint i = 0; i < text.texts->len && tool != TOOL_HOST_HEADER; i++) {
        const SourceFile *file = build->unit->files->pdata[i];
        bool is_source = file == build->unit->source,
             shrinks = is_source && tool == TOOL_HOST && !knows_its_lines(&text);
        g_autofree char *body = shrinks
                                    ? without_empty_lines(text.texts->pdata[i], build->program->source_lines)
                                    : g_strdup(text.texts->pdata[i]);
        g_autofree char *name =
            g_strdelimit(g_strdup(is_source ? build->source_name : file->path), "\"\\\n", '_');
        char *placed = g_strdup_printf("#line 1 \"%s\"\n%s", name, body);
        if (is_source) {
            job->source = placed;
            job->names = libraries_to_link(build);
        } else {
            g_autofree char *beside = host_header_name(i);
            compile_job_add_header(job, beside, placed);
        }
    }
    if (tool == TOOL_NVCC)
        add_files_for_nvcc(build, job);
    host_text_clear(&text);
    return job;
}

CompileJob *program_macros_job(const Build *build, const CompileJob *host)
{
    CompileJob *job = compile_job_new();
    job->tool = TOOL_HOST_MACROS;
    job->name = g_strdup(host->name);
    job->prelude = host_prelude(build, job->tool, NULL);
    job->options = g_strdupv(host->options);
    job->source = host_macros_probe(host->source, build->architecture->number);
    EACH (Header, header, host->headers)
        compile_job_add_header(job, header->name,
                               host_macros_probe(header->text, build->architecture->number));
    return job;
}

const CompileResult *program_host_result(const Build *build)
{
    return (build->program->nvcc_reason ? build->program->whole : build->program->host).compiled->result;
}

static int first_line_with(const Unit *unit, const char *symbol)
{
    g_autofree char *name = g_strdup(symbol);
    char *version = g_strrstr(name, "_v");
    if (version && g_ascii_isdigit(version[2]))
        *version = '\0';
    const Outline *outline = unit->source->outline;
    int at = outline_find(outline, 0, outline->count, name);
    return at < 0 ? 0 : outline->code[at].line;
}

static int by_line(const void *a, const void *b)
{
    return (*(Finding *const *)a)->line - (*(Finding *const *)b)->line;
}

bool program_check_needs(const Build *build, GPtrArray *findings)
{
    g_autoptr(GArray) symbols = elf_symbols(program_host_result(build)->library);
    const char *used_library = NULL;
    int library_line = 0;
    g_autoptr(GPtrArray) lacking = findings_new();
    for (guint i = 0; i < symbols->len; i++) {
        const ElfSymbol *symbol = &g_array_index(symbols, ElfSymbol, i);
        g_autofree char *name =
            symbol->kind == SYMBOL_UNDEFINED ? g_strndup(symbol->name, strcspn(symbol->name, "@")) : NULL;
        for (size_t k = 0; name && k < G_N_ELEMENTS(libraries); k++) {
            if (libraries[k].prefix && g_str_has_prefix(name, libraries[k].prefix)) {
                int line = first_line_with(build->unit, name);
                if (!used_library || (line && (!library_line || line < library_line))) {
                    used_library = libraries[k].library;
                    library_line = line;
                }
            }
        }
        if (name && findings && g_regex_match_simple("^(__)?cu(da)?[A-Z]", name, 0, 0) && !cudart_has(name))
            finding_add(lacking, SEVERITY_ERROR, "unsupported", first_line_with(build->unit, name),
                        "warpbox does not have %s, so it cannot run this program. Build it with nvcc, or do "
                        "without that call.",
                        name);
    }
    g_ptr_array_sort(lacking, by_line);
    if (findings)
        g_ptr_array_extend_and_steal(findings, g_steal_pointer(&lacking));
    if (used_library && findings && build->on_cpu)
        finding_add(findings, SEVERITY_ERROR, "unsupported", library_line,
                    "The %s library runs only on a GPU, and this is the CPU device.", used_library);
    else if (used_library && findings)
        finding_add(findings, SEVERITY_NOTE, "library", library_line,
                    "The %s library works on the device unseen, so its kernels are not on the "
                    "timeline, and unwritten memory and the order of work go unchecked.",
                    used_library);
    return used_library;
}
