#include "runtime/compile/nvrtc.h"

#include <dlfcn.h>
#include <nvrtc.h>
#include <signal.h>

#include "runtime/compile/minimal.h"
#include "runtime/compile/precompiled.h"
#include "runtime/compile/toolkit.h"
#include "runtime/embedded.h"

// clang-format off
DEFINE_RECORD(Header, header,
    FIELD(Header, name, TEXT, .is_raw = true),
    FIELD(Header, text, TEXT, .is_raw = true))

DEFINE_RECORD(CompileJob, compile_job,
    FIELD(CompileJob, tool, INT),
    FIELD(CompileJob, name, TEXT),
    FIELD(CompileJob, source, TEXT, .is_raw = true),
    FIELD(CompileJob, headers, LIST, .record = &header_type),
    FIELD(CompileJob, options, TEXTS, .is_raw = true),
    FIELD(CompileJob, names, TEXTS),
    FIELD(CompileJob, prelude, TEXT),
    FIELD(CompileJob, precompile, BOOL))

#define NVRTC_SYMBOLS(X) \
    X(nvrtcVersion) X(nvrtcGetNumSupportedArchs) X(nvrtcGetSupportedArchs) \
    X(nvrtcCreateProgram) X(nvrtcDestroyProgram) X(nvrtcCompileProgram) X(nvrtcGetErrorString) \
    X(nvrtcGetProgramLogSize) X(nvrtcGetProgramLog) X(nvrtcGetPTXSize) X(nvrtcGetPTX) \
    X(nvrtcGetCUBINSize) X(nvrtcGetCUBIN) X(nvrtcAddNameExpression) X(nvrtcGetLoweredName)
// clang-format on

void compile_job_add_header(CompileJob *job, const char *name, char *text)
{
    Header *header = header_new();
    *header = (Header){g_strdup(name), text};
    g_ptr_array_add(job->headers, header);
}

enum { MINIMAL_VERSION = 1206, OWN_CACHE_VERSION = 1209, NVRTC_CANCELLED = 16 };

static struct {
#define X(symbol) typeof(symbol) *(symbol);
    NVRTC_SYMBOLS(X)
#undef X
    // From 12.8 on, so older headers lack them.
    nvrtcResult (*set_pch_heap_size)(size_t);
    nvrtcResult (*set_flow_callback)(nvrtcProgram, int (*)(void *, void *), void *);
    const Toolkit *toolkit;
    int version;
} nvrtc;

static volatile sig_atomic_t cancel_asked;

// NVRTC opens its builtins by bare name, which fails when its folder is not on the loader's path.
static void open_builtins(int major, int minor)
{
    g_autofree char *folder = g_path_get_dirname(nvrtc.toolkit->nvrtc);
    g_autofree char *path = g_strdup_printf("%s/libnvrtc-builtins.so.%d.%d", folder, major, minor);
    dlopen(path, RTLD_LAZY);
}

int nvrtc_version(GError **error)
{
    if (nvrtc.version)
        return nvrtc.version;
    nvrtc.toolkit = toolkit_find(error);
    if (!nvrtc.toolkit)
        return 0;
    void *library = dlopen(nvrtc.toolkit->nvrtc, RTLD_LAZY);
    bool complete = library != NULL;
#define X(symbol) complete = complete && (nvrtc.symbol = dlsym(library, #symbol));
    NVRTC_SYMBOLS(X)
#undef X
    if (!complete) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, "NVRTC cannot be loaded: %s", dlerror());
        return 0;
    }
    nvrtc.set_flow_callback = dlsym(library, "nvrtcSetFlowCallback");
    nvrtc.set_pch_heap_size = dlsym(library, "nvrtcSetPCHHeapSize");
    // All of CUB needs more than the default. Only what is used takes memory.
    if (nvrtc.set_pch_heap_size)
        nvrtc.set_pch_heap_size((size_t)1 << 30);
    int major, minor;
    nvrtc.nvrtcVersion(&major, &minor);
    if (major * 100 + minor < OLDEST_TOOLKIT) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED,
                    "%s is NVRTC %d.%d, and warpbox needs 12.1 or later. Point CUDA_HOME at a newer toolkit.",
                    nvrtc.toolkit->nvrtc, major, minor);
        return 0;
    }
    open_builtins(major, minor);
    return nvrtc.version = major * 100 + minor;
}

GArray *nvrtc_architectures(void)
{
    int count = 0;
    nvrtc.nvrtcGetNumSupportedArchs(&count);
    GArray *numbers = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(int)), count);
    nvrtc.nvrtcGetSupportedArchs(&g_array_index(numbers, int, 0));
    return numbers;
}

void nvrtc_cancel(void)
{
    cancel_asked = 1;
}

static int should_cancel(void *, void *)
{
    return cancel_asked;
}

static nvrtcProgram create_program(const CompileJob *job)
{
    static const char own_headers[] = "runtime/compile/include/";
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    EACH (Header, header, job->headers) {
        g_ptr_array_add(names, header->name);
        g_ptr_array_add(texts, header->text ? header->text : "");
    }
    for (const EmbeddedFile *file = embedded_files; file->path; file++) {
        if (g_str_has_prefix(file->path, own_headers)) {
            g_ptr_array_add(names, (char *)file->path + strlen(own_headers));
            g_ptr_array_add(texts, (char *)file->text);
        }
    }
    g_autofree char *source =
        job->prelude ? g_strconcat(job->prelude, nvrtc.set_pch_heap_size ? "\n#pragma nv_hdrstop" : "",
                                   "\n#line 1\n", job->source, NULL)
                     : g_strdup(job->source);
    nvrtcProgram program = NULL;
    nvrtc.nvrtcCreateProgram(&program, source, job->name, (int)names->len, (const char **)texts->pdata,
                             (const char **)names->pdata);
    for (GStrv name = job->names; name && *name; name++)
        nvrtc.nvrtcAddNameExpression(program, *name);
    return program;
}

static GStrv all_options(const CompileJob *job, const char *header_option)
{
    g_autoptr(GStrvBuilder) options = g_strv_builder_new();
    g_strv_builder_addv(options, (const char **)job->options);
    for (GStrv folder = nvrtc.toolkit->include_folders; *folder; folder++)
        g_strv_builder_add_many(options, "-I", *folder, NULL);
    // A hit in NVRTC's own cache swallows the register counts.
    if (nvrtc.version >= OWN_CACHE_VERSION)
        g_strv_builder_add(options, "--no-cache");
    // It came with 12.4, but before 12.6 our standard headers bring the toolkit's in.
    if (nvrtc.version >= MINIMAL_VERSION && minimal_suffices(job))
        g_strv_builder_add(options, "--minimal");
    if (header_option)
        g_strv_builder_add(options, header_option);
    return g_strv_builder_end(options);
}

static GBytes *fetch(nvrtcProgram program, nvrtcResult (*get_size)(nvrtcProgram, size_t *),
                     nvrtcResult (*get)(nvrtcProgram, char *))
{
    size_t size = 0;
    get_size(program, &size);
    char *data = g_malloc0(size + 1);
    if (size)
        get(program, data);
    return g_bytes_new_take(data, size);
}

static CompileResult *compile(const CompileJob *job, const char *header_option, bool may_cancel)
{
    nvrtcProgram program = create_program(job);
    if (may_cancel && nvrtc.set_flow_callback)
        nvrtc.set_flow_callback(program, should_cancel, NULL);
    g_auto(GStrv) options = all_options(job, header_option);
    nvrtcResult status =
        nvrtc.nvrtcCompileProgram(program, (int)g_strv_length(options), (const char **)options);

    CompileResult *result = g_new0(CompileResult, 1);
    result->succeeded = status == NVRTC_SUCCESS;
    result->cancelled = (int)status == NVRTC_CANCELLED;
    g_autoptr(GBytes) log = fetch(program, nvrtc.nvrtcGetProgramLogSize, nvrtc.nvrtcGetProgramLog);
    bool silent_failure = !result->succeeded && g_bytes_get_size(log) <= 1;
    result->log = g_strdup(silent_failure ? nvrtc.nvrtcGetErrorString(status) : g_bytes_get_data(log, NULL));
    result->ptx =
        result->succeeded ? fetch(program, nvrtc.nvrtcGetPTXSize, nvrtc.nvrtcGetPTX) : g_bytes_new("", 0);
    result->cubin =
        result->succeeded ? fetch(program, nvrtc.nvrtcGetCUBINSize, nvrtc.nvrtcGetCUBIN) : g_bytes_new("", 0);
    g_autoptr(GStrvBuilder) lowered = g_strv_builder_new();
    for (GStrv name = job->names; result->succeeded && name && *name; name++) {
        const char *symbol = "";
        nvrtc.nvrtcGetLoweredName(program, *name, &symbol);
        g_strv_builder_add(lowered, symbol);
    }
    result->lowered_names = g_strv_builder_end(lowered);
    result->library = g_bytes_new("", 0);
    result->lines = g_bytes_new("", 0);
    nvrtc.nvrtcDestroyProgram(&program);
    return result;
}

static CompileResult *compile_with_prelude(const CompileJob *job)
{
    if (!job->precompile || !nvrtc.set_pch_heap_size)
        return compile(job, NULL, true);
    g_autofree char *options = g_strjoinv(" ", job->options);
    g_autofree char *key = g_strjoin("\n", job->name, options, job->prelude, NULL);
    g_autofree char *use = precompiled_use(key);
    g_autofree char *create = use ? NULL : precompiled_create();
    // Making the header is never cancelled, or steady typing would keep it from ever being finished.
    CompileResult *result = compile(job, use ? use : create, !create);
    if (create)
        precompiled_adopt(key);
    // Such as a full disk, which is no fault of the source.
    if (create && !result->succeeded &&
        g_regex_match_simple("atastrophic error.*(precompiled|PCH|/pch)", result->log, G_REGEX_RAW, 0)) {
        compile_result_free(result);
        result = compile(job, NULL, true);
    }
    return result;
}

CompileResult *nvrtc_compile(const CompileJob *job, GError **error)
{
    if (!nvrtc_version(error))
        return NULL;
    cancel_asked = 0;
    CompileResult *result = compile_with_prelude(job);
    if (result->succeeded || result->cancelled || !strstr(result->log, "ptxas info") ||
        strstr(result->log, "error"))
        return result;
    // The assembler's report takes the place of its errors in the log, so ask again without it.
    g_autoptr(GStrvBuilder) options = g_strv_builder_new();
    for (GStrv option = job->options; *option; option++)
        if (!g_str_equal(*option, "--ptxas-options=-v"))
            g_strv_builder_add(options, *option);
    g_auto(GStrv) quiet = g_strv_builder_end(options);
    CompileJob again = *job;
    again.options = quiet;
    compile_result_free(result);
    return compile(&again, NULL, true);
}

void compile_result_free(CompileResult *result)
{
    g_free(result->log);
    g_free(result->stamps);
    g_bytes_unref(result->ptx);
    g_bytes_unref(result->cubin);
    g_bytes_unref(result->library);
    g_bytes_unref(result->lines);
    g_strfreev(result->lowered_names);
    g_free(result);
}
