#include "runtime/compile/survey.h"

#include "runtime/compile/nvrtc.h"
#include "runtime/compile/toolkit.h"
#include "runtime/gpu/gpu.h"
#include "runtime/report/report.h"
#include "runtime/report/wording.h"
#include "runtime/version.h"

// clang-format off
DEFINE_RECORD(Part, part,
    FIELD(Part, name, TEXT),
    FIELD(Part, ok, BOOL),
    FIELD(Part, required, BOOL),
    FIELD(Part, detail, TEXT),
    FIELD(Part, path, TEXT, .shown = SHOWN_IF_SET),
    FIELD(Part, advice, TEXT, .shown = SHOWN_IF_SET))

DEFINE_RECORD(Survey, survey,
    FIELD(Survey, format, INT),
    FIELD(Survey, version, TEXT),
    FIELD(Survey, parts, LIST, .record = &part_type),
    FIELD(Survey, exit_status, INT))
// clang-format on

#define FETCH_TOOLKIT "Run `make toolkit` in warpbox's folder, and unset CUDA_HOME and CUDA_PATH if set."

Part *survey_add(Survey *survey, const char *name, const char *advice, const char *detail, ...)
{
    Part *part = part_new();
    va_list arguments;
    va_start(arguments, detail);
    part->detail = g_strdup_vprintf(detail, arguments);
    va_end(arguments);
    part->name = g_strdup(name);
    part->ok = !advice;
    part->advice = g_strdup(advice);
    g_ptr_array_add(survey->parts, part);
    return part;
}

char *survey_mismatch(int nvrtc, const GArray *targets, int driver, int architecture)
{
    // A cubin loads under any driver of its own major version, or a later one.
    if (nvrtc / 100 > driver / 100)
        return g_strdup_printf("the driver runs code from CUDA %d at most, and NVRTC is %d.%d", driver / 100,
                               nvrtc / 100, nvrtc % 100);
    for (guint i = 0; i < targets->len; i++)
        if (g_array_index(targets, int, i) == architecture)
            return NULL;
    return g_strdup_printf("NVRTC %d.%d does not compile for sm_%d", nvrtc / 100, nvrtc % 100, architecture);
}

static Part *add_found(Survey *survey, const char *name, const char *path, const char *remark)
{
    Part *part = survey_add(survey, name, NULL, "%s%s", path, remark);
    part->path = g_strdup(path);
    return part;
}

static void add_headers(Survey *survey, const Toolkit *toolkit)
{
    static const struct {
        const char *name, *header;
    } groups[] = {
        {"headers", "cooperative_groups.h"},
        {"CUB", "cub/cub.cuh"},
        {"libcu++", "cuda/std/type_traits"},
        {"cuRAND", "curand_kernel.h"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++) {
        const char *folder = toolkit_header_folder(toolkit, groups[i].header);
        if (folder)
            add_found(survey, groups[i].name, folder, "");
        else
            survey_add(survey, groups[i].name, FETCH_TOOLKIT, "kernels that include <%s> will not compile",
                       groups[i].header);
    }
}

static void add_unheeded_variables(Survey *survey, const Toolkit *toolkit)
{
    static const char *const names[] = {"WARPBOX_TOOLKIT", "CUDA_HOME", "CUDA_PATH"};
    for (size_t i = 0; i < G_N_ELEMENTS(names) && !g_str_equal(names[i], toolkit->found_by); i++) {
        const char *value = g_getenv(names[i]);
        if (value && *value)
            survey_add(survey, names[i], "Point it at a CUDA toolkit, or unset it.",
                       "%s has no NVRTC 12.1 or later, so it was passed over", value);
    }
}

// Returns the architectures that NVRTC compiles for, or NULL without NVRTC.
static GArray *add_nvrtc(Survey *survey)
{
    g_autoptr(GError) error = NULL;
    int version = nvrtc_version(&error);
    if (!version) {
        survey_add(survey, "NVRTC", error->message, "nothing can be compiled")->required = true;
        survey->exit_status = EXIT_MISSING;
        return NULL;
    }
    const Toolkit *toolkit = toolkit_find(NULL);
    g_autofree char *remark =
        g_strdup_printf(", version %d.%d, from %s", version / 100, version % 100, toolkit->found_by);
    add_found(survey, "NVRTC", toolkit->nvrtc, remark)->required = true;
    add_unheeded_variables(survey, toolkit);
    GArray *targets = nvrtc_architectures();
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < targets->len; i++)
        g_string_append_printf(names, "%ssm_%d", i ? " " : "", g_array_index(targets, int, i));
    survey_add(survey, "targets", NULL, "%s", names->str);
    add_headers(survey, toolkit);
    return targets;
}

static void add_gpu(Survey *survey, int number, const GArray *targets)
{
    g_autofree char *name = g_strdup_printf("GPU %d", number);
    g_autoptr(GError) error = NULL;
    g_autoptr(GpuInfo) gpu = gpu_probe(number, &error);
    if (!gpu) {
        survey_add(survey, name, "See what nvidia-smi says of it.", "%s", error->message);
        return;
    }
    const Architecture *limits = &gpu->architecture;
    int driver = gpu->driver_version / 1000 * 100 + gpu->driver_version % 1000 / 10;
    if (number == 0)
        survey_add(survey, "driver", driver < 1200 ? "Install NVIDIA's driver 525 or later." : NULL,
                   "for CUDA %d.%d", driver / 100, driver % 100);
    g_autofree char *mismatch =
        targets ? survey_mismatch(nvrtc_version(NULL), targets, driver, limits->number) : NULL;
    const char *verdict = targets ? "; NVRTC and the driver suit it" : "";
    survey_add(survey, name, mismatch ? FETCH_TOOLKIT : NULL, "%s, sm_%d, %s, %s%s%s%s", limits->model,
               limits->number, counted(limits->sm_count, "SM").text, byte_size(limits->memory).text,
               gpu->exclusive ? ", exclusive mode" : "", mismatch ? "; " : verdict, mismatch ? mismatch : "");
}

static void add_gpus(Survey *survey, const GArray *targets)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GpuInfo) first = gpu_probe(0, &error);
    if (!first)
        survey_add(survey, "GPU",
                   "With an NVIDIA GPU, install its driver (525 or later). For one on another machine, run "
                   "warpbox there over ssh.",
                   "%s; kernels run on the CPU device", error->message);
    for (int number = 0; first && number < first->count; number++)
        add_gpu(survey, number, targets);
}

static void add_program(Survey *survey, const char *name, const char *purpose, const char *advice)
{
    const Toolkit *toolkit = toolkit_find(NULL);
    g_autofree char *path = toolkit ? toolkit_program(toolkit, name) : g_find_program_in_path(name);
    if (path)
        add_found(survey, name, path, "");
    else
        survey_add(survey, name, advice, "not found; only %s needs it", purpose);
}

Survey *survey_machine(void)
{
    Survey *survey = survey_new();
    survey->format = REPORT_FORMAT;
    survey->version = g_strdup(WARPBOX_VERSION);
    g_autoptr(GArray) targets = add_nvrtc(survey);
    add_gpus(survey, targets);
    add_program(survey, "nvdisasm", "machine code as text",
                "It comes with the CUDA toolkit, and as conda-forge's cuda-nvdisasm.");
    add_program(survey, "g++", "host code", "sudo apt-get install g++");
    return survey;
}
