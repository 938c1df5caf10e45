#include "tests/cpu/any_ptx.h"

#include "runtime/cpu/execute/launch.h"
#include "runtime/cpu/module.h"
#include "runtime/cpu/texture.h"

enum { BUFFER_BYTES = 1024, MEMORY_BYTES = 16 << 20, MOST_INSTRUCTIONS = 2000 };
// More than this, ptxas or the check of a launch would refuse.
enum { MOST_PARAMETER_BYTES = 4096, MOST_SHARED_BYTES = 1 << 20 };

static Probe probe;
static int instructions_left;

static ProbeMode launch_begin(void *, const ProbeLaunch *)
{
    instructions_left = MOST_INSTRUCTIONS;
    probe.deadline = g_get_monotonic_time(); // a loop of bare jumps has no instruction to count
    return PROBE_IN_ORDER;
}

static void instruction(const ProbePlace *at, uint32_t present, uint32_t live)
{
    g_assert_true(!(at->lanes & ~present) && !(present & ~live));
    if (--instructions_left == 0)
        probe.deadline = 1;
}

static void access_made(const ProbeAccess *access)
{
    EACH_LANE (access->at.lanes)
        g_assert_cmpuint(access->addresses[lane] - access->start + access->bytes, <=, access->size);
}

static Machine *the_machine(void)
{
    static Architecture architecture;
    static Device device = {&architecture, .probe = &probe};
    static Machine machine;
    if (machine.device)
        return &machine;
    architecture = *architecture_named(DEFAULT_ARCHITECTURE);
    architecture.memory = MEMORY_BYTES;
    g_setenv("WARPBOX_CPU_THREADS", "1", TRUE);
    machine_open(&machine, &device);
    machine.heap.bytes = BUFFER_BYTES;
    Texture texture = {.image = {memory_allocate(&machine.memory, MEMORY_DEVICE, BUFFER_BYTES)->address, 4, 4,
                                 16, cudaChannelFormatKindFloat, 1, sizeof(float)}};
    g_ptr_array_add(machine.textures, g_memdup2(&texture, sizeof texture));
    return &machine;
}

static cudaError_t run_kernel(Machine *machine, const Program *program)
{
    if (program->parameter_bytes > MOST_PARAMETER_BYTES || program->dynamic_shared_start > MOST_SHARED_BYTES)
        return cudaErrorInvalidValue;
    const Allocation *buffer = memory_allocate(&machine->memory, MEMORY_DEVICE, BUFFER_BYTES);
    if (!buffer)
        return cudaErrorMemoryAllocation;
    memset(buffer->host, 0, BUFFER_BYTES);
    Address value[MOST_PARAMETER_BYTES / sizeof(Address)] = {buffer->address};
    g_autofree void **arguments = g_new(void *, program->kernel->parameters->len);
    for (guint i = 0; i < program->kernel->parameters->len; i++)
        arguments[i] = value;
    cudaError_t status = machine_run(
        machine, program,
        &(DeviceLaunch){.grid = {2, 1, 1}, .block = {40, 1, 1}, .shared = 256, .arguments = arguments});
    memory_release(&machine->memory, buffer->address);
    g_string_truncate(machine->printed, 0);
    g_string_truncate(machine->failed_asserts, 0);
    return status;
}

cudaError_t run_any_ptx(const char *text, bool is_strict)
{
    Machine *machine = the_machine();
    probe = (Probe){.is_strict = is_strict,
                    .launch_begin = launch_begin,
                    .instruction = instruction,
                    .access = access_made};
    g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text) + 1);
    DeviceModule *module;
    cudaError_t status = module_load(bytes, machine->device->architecture, &machine->memory, &module);
    if (status != cudaSuccess)
        return status;
    module->spaces_arrays = is_strict;
    EACH (PtxFunction, function, module->ptx->functions) {
        const Program *program = module_program(module, function->name);
        if (program && status == cudaSuccess)
            status = run_kernel(machine, program);
    }
    module_unload(module, &machine->memory);
    return status;
}
