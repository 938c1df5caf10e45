#include "runtime/host/compiler.h"

#include <glib/gstdio.h>
#include <unistd.h>
#include <utime.h>

#include "runtime/compile/temporary.h"
#include "runtime/compile/toolkit.h"
#include "runtime/embedded.h"
#include "runtime/host/stamps.h"
#include "runtime/host/tested_macros.h"

#define OWN_HEADERS "runtime/cudart/include/"
#define STAMPS_SUFFIX ".stamps"
#define DEPENDENCIES "program.d"
constexpr int64_t PRECOMPILED_BYTES = INT64_C(1) << 30;

enum { PRECOMPILED_FILES = 128 };

typedef struct {
    const CompileJob *job;
    const Toolkit *toolkit;
    char *folder, *program;
    GString *log, *stamps;
    bool has_common_header; // precompiled, where the whole prelude is not
} Work;

char *host_compiler_path(CompileTool tool)
{
    if (tool == TOOL_DISASSEMBLER)
        return toolkit_program(toolkit_find(NULL), "nvdisasm");
    return tool == TOOL_NVCC ? toolkit_program(toolkit_find(NULL), "nvcc") : g_find_program_in_path("g++");
}

static void add_program(GString *identity, CompileTool tool)
{
    g_autofree char *program = host_compiler_path(tool);
    stamps_add_file(identity, program ? program : "");
}

char *host_compiler_identity(CompileTool tool)
{
    static const char *const variables[] = {
        "CPATH",           "CPLUS_INCLUDE_PATH", "LIBRARY_PATH",       "COMPILER_PATH",
        "GCC_EXEC_PREFIX", "NVCC_CCBIN",         "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"};
    GString *identity = g_string_new(NULL);
    g_string_printf(identity, "%d ", tool);
    add_program(identity, tool);
    if (tool == TOOL_NVCC)
        add_program(identity, TOOL_HOST);
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
        g_string_append_printf(identity, "%s\n", g_getenv(variables[i]) ? g_getenv(variables[i]) : "");
    return g_string_free(identity, FALSE);
}

// What it prints goes to `printed` if that is given, and all else to the log.
static bool run_tool(Work *work, GStrvBuilder *command, char **printed)
{
    g_auto(GStrv) words = g_strv_builder_end(command);
    g_auto(GStrv) environment = g_environ_setenv(g_environ_setenv(g_get_environ(), "LC_ALL", "C", TRUE),
                                                 "TMPDIR", work->folder, TRUE);
    g_autofree char *out = NULL;
    g_autofree char *errors = NULL;
    g_autoptr(GError) error = NULL;
    int status;
    bool ran = g_spawn_sync(work->folder, words, environment, G_SPAWN_SEARCH_PATH, NULL, NULL,
                            printed ? printed : &out, &errors, &status, &error);
    g_string_append_printf(work->log, "%s%s", out ? out : "", ran ? errors : error->message);
    return ran && status == 0;
}

static bool write_file(Work *work, const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(work->folder, name, NULL);
    g_autoptr(GError) error = NULL;
    if (!g_file_set_contents_full(path, text ? text : "", -1, G_FILE_SET_CONTENTS_NONE, 0600, &error))
        g_string_append(work->log, error->message);
    return !error;
}

static GBytes *read_file(const Work *work, const char *pattern, size_t extra)
{
    g_autoptr(GDir) listing = g_dir_open(work->folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(work->folder, name, NULL);
        char *bytes;
        gsize size;
        if (g_pattern_match_simple(pattern, name) && g_file_get_contents(path, &bytes, &size, NULL))
            return g_bytes_new_take(bytes, size + extra);
    }
    return g_bytes_new("", 0);
}

static bool write_sources(Work *work)
{
    bool written = write_file(work, "prelude.h", work->job->prelude) &&
                   write_file(work, "program.cu", work->job->source);
    EACH (Header, header, work->job->headers)
        written = written && write_file(work, header->name, header->text);
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        if (g_str_has_prefix(file->path, OWN_HEADERS))
            written = written && write_file(work, file->path + strlen(OWN_HEADERS), file->text);
    return written;
}

static GStrvBuilder *begin_command(const Work *work)
{
    GStrvBuilder *command = g_strv_builder_new();
    g_strv_builder_add(command, work->program);
    // As NVRTC has it. The default of g++ changes with its version.
    if (work->job->tool != TOOL_NVCC)
        g_strv_builder_add(command, "-std=gnu++17");
    g_strv_builder_addv(command, (const char **)work->job->options);
    g_strv_builder_add_many(command, "-I.", "-MD", "-MF", DEPENDENCIES, NULL);
    if (work->job->tool == TOOL_NVCC)
        return command;
    for (GStrv folder = work->toolkit->include_folders; *folder; folder++)
        g_strv_builder_add_many(command, "-isystem", *folder, NULL);
    g_strv_builder_add_many(command, "-fPIC", "-g1", "-w", "-pipe", "-pthread", "-fmax-errors=20",
                            "-fno-diagnostics-show-caret", "-fdiagnostics-color=never",
                            "-ftrack-macro-expansion=0", NULL);
    return command;
}

static char *precompiled_path(const Work *work, const char *prelude)
{
    g_autoptr(GString) identity = g_string_new(prelude);
    g_autofree char *options = g_strjoinv(" ", work->job->options);
    g_autofree char *toolkit = toolkit_identity(work->toolkit);
    g_autofree char *compiler = host_compiler_identity(TOOL_HOST);
    g_string_append_printf(identity, "%s %s %s", options, toolkit, compiler);
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        if (g_str_has_prefix(file->path, OWN_HEADERS))
            g_string_append(identity, file->text);
    g_autofree char *name = g_compute_checksum_for_string(G_CHECKSUM_SHA1, identity->str, -1);
    return g_build_filename(g_get_user_cache_dir(), "warpbox", "precompiled", name, NULL);
}

static void stamp_dependencies(const Work *work, GString *stamps)
{
    g_autoptr(GBytes) rule = read_file(work, DEPENDENCIES, 1);
    if (g_bytes_get_size(rule))
        stamps_add_rule(stamps, g_bytes_get_data(rule, NULL), work->folder);
}

static void write_private(const char *path, const char *text)
{
    g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL);
}

static void precompile(Work *work, const char *path, const char *stamps_path)
{
    g_autofree char *partial = g_strdup_printf("%s.%d", path, getpid());
    g_autoptr(GStrvBuilder) command = begin_command(work);
    g_autoptr(GString) stamps = g_string_new(NULL);
    g_strv_builder_add_many(command, "-x", "c++-header", "prelude.h", "-o", partial, NULL);
    if (run_tool(work, command, NULL) && g_chmod(partial, 0600) == 0 && g_rename(partial, path) == 0) {
        stamp_dependencies(work, stamps);
        write_private(stamps_path, stamps->str);
    }
    g_unlink(partial);
    g_string_truncate(work->log, 0); // the compile itself will say what is wrong
}

// Puts it where g++ looks for that header's, if it has been made and none of its files has changed since,
// which g++ would not notice.
static bool link_precompiled(Work *work, const char *path, const char *name)
{
    g_autofree char *stamps = NULL;
    g_autofree char *stamps_path = g_strconcat(path, STAMPS_SUFFIX, NULL);
    g_autofree char *beside = g_build_filename(work->folder, name, NULL);
    if (!g_file_get_contents(stamps_path, &stamps, NULL, NULL) || !*stamps || !stamps_hold(stamps) ||
        g_utime(path, NULL) != 0 || g_utime(stamps_path, NULL) != 0 || symlink(path, beside) != 0)
        return false;
    g_string_append(work->stamps, stamps);
    return true;
}

// A header takes longer to precompile than to read once, so a first compile that is waited for only leaves
// empty stamps to say that it was wanted. Returns the path of the one that g++ will find, or NULL.
static char *offer_precompiled(Work *work)
{
    g_autofree char *path = precompiled_path(work, work->job->prelude);
    if (link_precompiled(work, path, "prelude.h.gch"))
        return g_steal_pointer(&path);
    g_autofree char *common = precompiled_path(work, HOST_PRELUDE);
    g_autofree char *stamps_path = g_strconcat(path, STAMPS_SUFFIX, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0700);
    if (!g_file_test(stamps_path, G_FILE_TEST_EXISTS) && work->job->tool != TOOL_HOST_HEADER)
        write_private(stamps_path, "");
    else if (work->job->precompile)
        precompile(work, path, stamps_path);
    sweep_folder(folder, PRECOMPILED_BYTES, PRECOMPILED_FILES);
    if (link_precompiled(work, path, "prelude.h.gch"))
        return g_steal_pointer(&path);
    work->has_common_header = link_precompiled(work, common, "warpbox_host.h.gch");
    return work->has_common_header ? g_steal_pointer(&common) : NULL;
}

static void add_libraries(const Work *work, GStrvBuilder *command)
{
    g_autofree char *folder = g_path_get_dirname(work->toolkit->nvrtc);
    g_strv_builder_add_many(command, "-L", folder, "-Xlinker", "-rpath", "-Xlinker", folder, "-Xlinker",
                            "--as-needed", "-Xlinker", "--trace", NULL);
    // The program's own `read` or `index` must be the one that it calls, as it would be in an executable.
    g_strv_builder_add_many(command, "-Xlinker", "-Bsymbolic", "-shared", "-o", "program.so", NULL);
    for (GStrv library = work->job->names; library && *library; library++)
        g_strv_builder_add_many(command, "-l", *library, NULL);
}

static bool build(Work *work)
{
    g_autoptr(GStrvBuilder) command = begin_command(work);
    // g++ takes a precompiled header only for the first file that it is told to include.
    if (work->has_common_header)
        g_strv_builder_add_many(command, "-include", "warpbox_host.h", NULL);
    g_strv_builder_add_many(command, "-include", "prelude.h", NULL);
    if (work->job->tool == TOOL_NVCC)
        g_strv_builder_add_many(command, "-Xcompiler", "-fPIC,-g1,-w,-fno-diagnostics-show-caret", "-cudart",
                                "none", "--keep", "--extended-lambda", "--expt-relaxed-constexpr",
                                "program.cu", NULL);
    else
        g_strv_builder_add_many(command, "-x", "c++", "program.cu", "-x", "none", NULL);
    add_libraries(work, command);
    g_autofree char *linked = NULL;
    bool built = run_tool(work, command, &linked);
    stamps_add_lines(work->stamps, linked ? linked : "", work->folder);
    stamp_dependencies(work, work->stamps);
    return built;
}

static int by_address(const void *a, const void *b)
{
    const LineRow *left = a, *right = b;
    // The end of one function's rows is often the start of the next one's.
    return left->address != right->address ? (left->address > right->address ? 1 : -1)
                                           : (left->line > 0) - (right->line > 0);
}

// readelf prints `FILE LINE ADDRESS`, with `-` for the line at the end of a run of code.
static GBytes *read_lines(Work *work)
{
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add_many(command, "readelf", "--wide", "--debug-dump=decodedline", "program.so", NULL);
    g_autofree char *table = NULL;
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(LineRow));
    bool was_ours = false;
    size_t name_length = strlen(work->job->name);
    for (const char *line = run_tool(work, command, &table) ? table : "", *end; *line;
         line = *end ? end + 1 : end) {
        end = strchrnul(line, '\n');
        const char *address = memmem(line, end - line, " 0x", 3);
        bool is_ours = strncmp(line, work->job->name, name_length) == 0 && line[name_length] == ' ';
        if (!address || (!is_ours && !was_ours))
            continue;
        LineRow row = {(double)g_ascii_strtoull(address, NULL, 16),
                       is_ours ? (double)g_ascii_strtoll(line + name_length, NULL, 10) : 0};
        g_array_append_val(rows, row);
        was_ours = is_ours;
    }
    g_array_sort(rows, by_address);
    gsize bytes = rows->len * sizeof(LineRow);
    return g_bytes_new_take(g_array_free(rows, FALSE), bytes);
}

static bool build_with_precompiled(Work *work)
{
    g_autofree char *precompiled = work->job->tool == TOOL_NVCC ? NULL : offer_precompiled(work);
    if (work->job->tool == TOOL_HOST_HEADER || build(work))
        return true;
    if (!precompiled ||
        (strstr(work->log->str, work->job->name) && !strstr(work->log->str, "internal compiler error")))
        return false;
    // Nothing was said of the source, so the precompiled header may be damaged.
    g_unlink(precompiled);
    g_string_truncate(work->log, 0);
    return build(work);
}

static bool disassemble(Work *work)
{
    gsize size;
    g_autofree char *cubin = (char *)g_base64_decode(work->job->source, &size);
    g_autofree char *path = g_build_filename(work->folder, "kernels.cubin", NULL);
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add_many(command, work->program, "--print-code", "--print-line-info-inline", path, NULL);
    return g_file_set_contents_full(path, cubin, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, NULL) &&
           run_tool(work, command, NULL);
}

static bool read_macros(Work *work)
{
    g_autoptr(GStrvBuilder) command = begin_command(work);
    g_strv_builder_add_many(command, "-E", "-dD", "-include", "prelude.h", "-x", "c++", "program.cu", NULL);
    g_autofree char *preprocessed = NULL;
    if (!run_tool(work, command, &preprocessed))
        return false;
    g_autofree char *answer = tested_macros(preprocessed);
    g_string_assign(work->log, answer);
    stamp_dependencies(work, work->stamps);
    return true;
}

static bool do_job(Work *work)
{
    if (work->job->tool == TOOL_DISASSEMBLER)
        return disassemble(work);
    return write_sources(work) &&
           (work->job->tool == TOOL_HOST_MACROS ? read_macros(work) : build_with_precompiled(work));
}

CompileResult *host_compile(const CompileJob *job)
{
    g_autofree char *folder = temporary_folder_new();
    g_autofree char *program = host_compiler_path(job->tool);
    Work work = {job,
                 toolkit_find(NULL),
                 folder,
                 program,
                 g_string_new(folder ? "" : "There is no room for a temporary folder."),
                 .stamps = g_string_new(NULL)};
    CompileResult *result = g_new0(CompileResult, 1);
    result->succeeded = folder && program && do_job(&work);
    bool has_output = result->succeeded && (job->tool == TOOL_HOST || job->tool == TOOL_NVCC);
    result->library = has_output ? read_file(&work, "program.so", 0) : g_bytes_new("", 0);
    result->lines = has_output ? read_lines(&work) : g_bytes_new("", 0);
    result->ptx = has_output ? read_file(&work, "program*.ptx", 1) : g_bytes_new("", 0);
    result->cubin = has_output ? read_file(&work, "program*.cubin", 0) : g_bytes_new("", 0);
    result->log = g_string_free(work.log, FALSE);
    result->stamps = g_string_free(work.stamps, FALSE);
    if (folder)
        temporary_folder_remove(folder);
    return result;
}

CompileJob *host_common_header_job(void)
{
    CompileJob *job = compile_job_new();
    job->tool = TOOL_HOST_HEADER;
    job->name = g_strdup("");
    job->options = g_new0(char *, 1);
    job->prelude = g_strdup(HOST_PRELUDE);
    job->precompile = true;
    return job;
}
