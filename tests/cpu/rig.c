#include "tests/cpu/rig.h"

#include "runtime/compile/nvrtc.h"
#include "runtime/cpu/cpu.h"
#include "runtime/gpu/gpu.h"

static void note_incident(void *data, const Incident *incident)
{
    Rig *rig = data;
    incident_explain(incident, &rig->scene, rig->findings);
}

static void note_progress(void *data, double fraction)
{
    g_assert_true(fraction >= 0 && fraction <= 1);
    int *reports = ((Rig *)data)->progress_reports;
    if (reports)
        ++*reports;
}

static Rig *rig_on(Device *device)
{
    Rig *rig = g_new(Rig, 1);
    *rig =
        (Rig){device, .buffers = g_array_new(FALSE, FALSE, sizeof(NamedRange)), .findings = findings_new()};
    device->observer = (DeviceObserver){note_incident, note_progress, rig};
    return rig;
}

Rig *rig_on_cpu(const Architecture *architecture)
{
    return rig_on(cpu_open(architecture ? architecture : architecture_named(DEFAULT_ARCHITECTURE)));
}

Rig *rig_on_named(const char *name)
{
    if (g_str_equal(name, "cpu"))
        return rig_on_cpu(NULL);
    g_autoptr(GError) error = NULL;
    GpuInfo *info = gpu_probe(0, &error);
    g_assert_no_error(error);
    Device *device = gpu_open(0, info, &error);
    g_assert_no_error(error);
    return rig_on(device);
}

bool rig_is_gpu(const Rig *rig)
{
    return !rig->device->checks_accesses;
}

static void compile_and_load(Rig *const *rigs, int count, const char *source, const char *options)
{
    g_autoptr(CompileJob) job = compile_job_new();
    // The CPU device needs no cubin, and making one takes most of the time.
    g_autofree char *line = g_strdup_printf(
        "--gpu-architecture=%s_%d --pre-include=warpbox_builtins.h -lineinfo -w %s",
        rig_is_gpu(rigs[0]) ? "sm" : "compute", rigs[0]->device->architecture->number, options);
    job->name = g_strdup("kernels.cu");
    job->source = g_strdup(source);
    job->options = g_strsplit(g_strstrip(line), " ", 0);
    g_autoptr(GError) error = NULL;
    g_autoptr(CompileResult) result = nvrtc_compile(job, &error);
    g_assert_no_error(error);
    if (!result->succeeded)
        g_error("%s", result->log);
    for (int i = 0; i < count; i++)
        assert_success(
            rigs[i]->device->load_module(rigs[i]->device, result->cubin, result->ptx, &rigs[i]->module));
}

void rig_load(Rig *rig, const char *source, const char *options)
{
    compile_and_load(&rig, 1, source, options);
}

void rig_load_file(Rig *const *rigs, int count, const char *path, const char *options)
{
    g_autofree char *source = NULL;
    g_assert_true(g_file_get_contents(path, &source, NULL, NULL));
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *all_options = g_strdup_printf("-I%s %s", folder, options);
    compile_and_load(rigs, count, source, all_options);
}

Address rig_buffer(Rig *rig, const char *name, size_t count, size_t element_bytes, const void *contents)
{
    Device *device = rig->device;
    NamedRange buffer = {name, .bytes = count * element_bytes, .element_bytes = element_bytes};
    assert_success(device->allocate(device, MEMORY_DEVICE, buffer.bytes, &buffer.address));
    if (contents)
        assert_success(device->copy(device, buffer.address, (Address)contents, buffer.bytes, NULL, false));
    else
        assert_success(device->fill(device, buffer.address, 0, 1, buffer.bytes, NULL));
    g_array_append_val(rig->buffers, buffer);
    return buffer.address;
}

void *rig_read(Rig *rig, Address address, size_t bytes)
{
    void *contents = g_malloc0(bytes);
    assert_success(rig->device->copy(rig->device, (Address)contents, address, bytes, NULL, false));
    return contents;
}

uint32_t rig_word(Rig *rig, Address address, size_t index)
{
    g_autofree uint32_t *word = rig_read(rig, address + index * sizeof *word, sizeof *word);
    return *word;
}

void rig_launch(Rig *rig, const char *kernel, Shape shape, void **arguments)
{
    DeviceLaunch launch = {NULL,         shape.grid, shape.block,      shape.shared,
                           shape.stream, arguments,  shape.cooperative};
    rig->scene = (IncidentScene){
        kernel,           0, shape.grid, shape.block, shape.shared, (NamedRange *)rig->buffers->data,
        rig->buffers->len};
    assert_success(rig->device->find_kernel(rig->device, rig->module, kernel, &launch.kernel));
    assert_success(rig->device->launch(rig->device, &launch));
}

cudaError_t rig_run(Rig *rig, const char *kernel, Shape shape, void **arguments)
{
    rig_launch(rig, kernel, shape, arguments);
    return rig->device->sync(rig->device);
}
