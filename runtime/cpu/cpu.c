// The device interface over the executor. Everything is done when it is issued; schedule.h says when it
// counts as having happened. A fault is held back until a call that waits, as the driver holds it.
#include "runtime/cpu/cpu.h"

#include <stdatomic.h>
#include <stdio.h>

#include "runtime/cpu/execute/launch.h"
#include "runtime/cpu/module.h"
#include "runtime/cpu/schedule.h"
#include "runtime/cpu/services.h"
#include "runtime/cpu/texture.h"

typedef struct {
    Device device;
    Machine machine;
    Schedule schedule;
    cudaError_t fault, known_fault;
} Cpu;

struct DeviceEvent {
    _Atomic double time; // 0 until it is recorded
    _Atomic cudaError_t fault;
};

static Cpu *cpu_of(Device *device)
{
    return (Cpu *)device;
}

static Memory *memory_of(Device *device)
{
    return &cpu_of(device)->machine.memory;
}

static cudaError_t wait_until(Cpu *cpu, double time)
{
    schedule_host_wait(&cpu->schedule, time);
    machine_flush_output(&cpu->machine);
    return cpu->known_fault = cpu->fault;
}

static cudaError_t load_module(Device *device, GBytes *, GBytes *ptx, DeviceModule **module)
{
    if (cpu_of(device)->known_fault)
        return cpu_of(device)->known_fault;
    bool is_strict = memory_of(device)->quarantines = device->probe && device->probe->is_strict;
    cudaError_t status = module_load(ptx, device->architecture, memory_of(device), module);
    if (status == cudaSuccess)
        (*module)->spaces_arrays = is_strict;
    return status;
}

static void unload_module(Device *device, DeviceModule *module)
{
    module_unload(module, memory_of(device));
}

static cudaError_t find_kernel(Device *device, DeviceModule *module, const char *symbol,
                               DeviceKernel **kernel)
{
    *kernel = (DeviceKernel *)module_program(module, symbol);
    return *kernel ? cpu_of(device)->known_fault : cudaErrorSymbolNotFound;
}

static cudaError_t find_variable(Device *device, DeviceModule *module, const char *symbol, Address *address,
                                 size_t *bytes)
{
    const Allocation *variable = g_hash_table_lookup(module->variables, symbol);
    if (!variable)
        return cudaErrorSymbolNotFound;
    *address = variable->address;
    *bytes = variable->bytes;
    return cpu_of(device)->known_fault;
}

static cudaError_t allow_dynamic_shared(Device *device, DeviceKernel *kernel, size_t bytes)
{
    const Architecture *architecture = device->architecture;
    const Program *program = (const Program *)kernel;
    size_t room = architecture->shared_per_block_optin + architecture->shared_reserved +
                  program->shared_gaps - program->dynamic_shared_start;
    return bytes <= room ? cpu_of(device)->known_fault : cudaErrorInvalidValue;
}

static cudaError_t allocate(Device *device, MemoryKind kind, size_t bytes, Address *address)
{
    if (cpu_of(device)->known_fault)
        return cpu_of(device)->known_fault;
    const Allocation *allocation = memory_allocate(memory_of(device), kind, bytes);
    if (!allocation)
        return cudaErrorMemoryAllocation;
    *address = allocation->address;
    return cudaSuccess;
}

static void release(Device *device, MemoryKind, Address address)
{
    memory_release(memory_of(device), address);
}

static bool is_on_host(MemoryKind kind)
{
    return kind == MEMORY_PINNED || kind == MEMORY_PAGEABLE;
}

typedef struct {
    Address address;
    size_t pitch;
} Rows;

// The host waits for any copy of pageable memory, and for a synchronous one unless it stays on the device.
static cudaError_t copy_rows(Cpu *cpu, Rows to, Rows from, size_t width, size_t height, DeviceStream *stream,
                             bool async)
{
    if (cpu->known_fault || !width || !height)
        return cpu->known_fault;
    const Memory *memory = &cpu->machine.memory;
    uint8_t *target = memory_on_host(memory, to.address, (height - 1) * to.pitch + width);
    const uint8_t *source = memory_on_host(memory, from.address, (height - 1) * from.pitch + width);
    if (!target || !source)
        return cudaErrorInvalidValue;
    MemoryKind to_kind = memory_kind_at(memory, to.address), from_kind = memory_kind_at(memory, from.address);
    Engine engine = is_on_host(to_kind)     ? ENGINE_TO_HOST
                    : is_on_host(from_kind) ? ENGINE_TO_DEVICE
                                            : ENGINE_NONE;
    double began = real_time();
    for (size_t row = 0; row < height && !cpu->fault; row++)
        memmove(target + row * to.pitch, source + row * from.pitch, width);
    double end = schedule_work(&cpu->schedule, stream, engine, began);
    bool waits = async ? to_kind == MEMORY_PAGEABLE || from_kind == MEMORY_PAGEABLE
                       : to_kind != MEMORY_DEVICE || from_kind != MEMORY_DEVICE;
    return waits ? wait_until(cpu, end) : cudaSuccess;
}

static cudaError_t copy(Device *device, Address to, Address from, size_t bytes, DeviceStream *stream,
                        bool async)
{
    return copy_rows(cpu_of(device), (Rows){to, 0}, (Rows){from, 0}, bytes, 1, stream, async);
}

static cudaError_t copy_pitched(Device *device, const RowsCopy *copy)
{
    return copy_rows(cpu_of(device), (Rows){copy->to, copy->to_pitch}, (Rows){copy->from, copy->from_pitch},
                     copy->bytes, copy->rows, copy->stream, copy->async);
}

static cudaError_t create_array(Device *device, const struct cudaChannelFormatDesc *format, size_t width,
                                size_t height, cudaArray_t *array)
{
    Image image;
    cudaError_t status = image_for_array(format, width, height, &image);
    status = status ? status : allocate(device, MEMORY_DEVICE, image.pitch * image.height, &image.address);
    if (status == cudaSuccess)
        *array = g_memdup2(&image, sizeof image);
    return status;
}

static void destroy_array(Device *device, cudaArray_t array)
{
    release(device, MEMORY_DEVICE, ((Image *)array)->address);
    g_free(array);
}

static cudaError_t copy_array(Device *device, const ArrayCopy *copy)
{
    const Image *image = (const Image *)copy->array;
    if (copy->x_bytes > image->pitch || copy->width_bytes > image->pitch - copy->x_bytes ||
        copy->y > image->height || copy->height > image->height - copy->y ||
        (copy->height > 1 && copy->pitch < copy->width_bytes))
        return cudaErrorInvalidValue;
    Rows array = {image->address + copy->y * image->pitch + copy->x_bytes, image->pitch},
         memory = {copy->memory, copy->pitch};
    return copy_rows(cpu_of(device), copy->to_array ? array : memory, copy->to_array ? memory : array,
                     copy->width_bytes, copy->height, copy->stream, copy->async);
}

static cudaError_t create_texture(Device *device, const struct cudaResourceDesc *resource,
                                  const struct cudaTextureDesc *sampling, cudaTextureObject_t *handle)
{
    Cpu *cpu = cpu_of(device);
    Texture texture;
    cudaError_t status = cpu->known_fault ? cpu->known_fault : texture_describe(resource, sampling, &texture);
    if (status != cudaSuccess)
        return status;
    g_ptr_array_add(cpu->machine.textures, g_memdup2(&texture, sizeof texture));
    *handle = cpu->machine.textures->len;
    return cudaSuccess;
}

static void destroy_texture(Device *device, cudaTextureObject_t handle)
{
    GPtrArray *textures = cpu_of(device)->machine.textures;
    if (handle - 1 < textures->len)
        g_clear_pointer(&textures->pdata[handle - 1], g_free);
}

static cudaError_t fill(Device *device, Address to, uint32_t value, int width, size_t count,
                        DeviceStream *stream)
{
    Cpu *cpu = cpu_of(device);
    void *target = memory_on_host(memory_of(device), to, count * width);
    if (cpu->fault || !count)
        return cpu->known_fault;
    if (!target || to % width)
        return cudaErrorInvalidValue;
    double began = real_time();
    if (width == 1) {
        memset(target, (int)value, count);
    } else {
        PRAGMA(omp simd) for (size_t i = 0; i < count; i++)((uint32_t *)target)[i] = value;
    }
    schedule_work(&cpu->schedule, stream, ENGINE_NONE, began);
    return cudaSuccess;
}

static cudaError_t launch(Device *device, const DeviceLaunch *request)
{
    Cpu *cpu = cpu_of(device);
    if (cpu->fault)
        return cpu->known_fault;
    double began = real_time();
    cpu->fault = machine_run(&cpu->machine, (const Program *)request->kernel, request);
    bool fills_device = dim3_volume(request->grid) >= device->architecture->sm_count;
    schedule_work(&cpu->schedule, request->stream, fills_device ? ENGINE_COMPUTE : ENGINE_NONE, began);
    return cudaSuccess;
}

static cudaError_t create_stream(Device *device, bool nonblocking, int, DeviceStream **stream)
{
    if (!cpu_of(device)->known_fault)
        *stream = g_memdup2(&(DeviceStream){.nonblocking = nonblocking}, sizeof(DeviceStream));
    return cpu_of(device)->known_fault;
}

static void destroy_stream(Device *, DeviceStream *stream)
{
    g_free(stream);
}

static cudaError_t create_event(Device *device, DeviceEvent **event)
{
    if (!cpu_of(device)->known_fault)
        *event = g_new0(DeviceEvent, 1);
    return cpu_of(device)->known_fault;
}

static void destroy_event(Device *, DeviceEvent *event)
{
    g_free(event);
}

static cudaError_t record(Device *device, DeviceEvent *event, DeviceStream *stream)
{
    Cpu *cpu = cpu_of(device);
    event->fault = cpu->fault;
    event->time = schedule_mark(&cpu->schedule, stream, 0);
    return cpu->known_fault;
}

static cudaError_t wait_for_event(Device *device, DeviceStream *stream, DeviceEvent *event)
{
    schedule_mark(&cpu_of(device)->schedule, stream, event->time);
    return cpu_of(device)->known_fault;
}

// The work before an event has been done by the time that it is recorded.
static cudaError_t query(Device *, DeviceEvent *event)
{
    return event->fault;
}

static cudaError_t elapsed(Device *, DeviceEvent *from, DeviceEvent *to, double *ms)
{
    if (from->time == 0 || to->time == 0)
        return cudaErrorInvalidResourceHandle;
    *ms = to->time - from->time;
    return to->fault;
}

static cudaError_t sync_event(Device *device, DeviceEvent *event)
{
    return wait_until(cpu_of(device), event->time);
}

static cudaError_t sync_stream(Device *device, DeviceStream *stream)
{
    return wait_until(cpu_of(device), schedule_stream_end(&cpu_of(device)->schedule, stream));
}

static cudaError_t sync_device(Device *device)
{
    return wait_until(cpu_of(device), cpu_of(device)->schedule.all_free_at);
}

Device *cpu_open(const Architecture *architecture)
{
    Cpu *cpu = g_new0(Cpu, 1);
    cpu->device = (Device){
        .architecture = architecture,
        .checks_accesses = true,
        .load_module = load_module,
        .unload_module = unload_module,
        .find_kernel = find_kernel,
        .find_variable = find_variable,
        .allow_dynamic_shared = allow_dynamic_shared,
        .allocate = allocate,
        .release = release,
        .copy = copy,
        .copy_rows = copy_pitched,
        .fill = fill,
        .launch = launch,
        .create_array = create_array,
        .destroy_array = destroy_array,
        .copy_array = copy_array,
        .create_texture = create_texture,
        .destroy_texture = destroy_texture,
        .create_stream = create_stream,
        .destroy_stream = destroy_stream,
        .create_event = create_event,
        .destroy_event = destroy_event,
        .record = record,
        .wait = wait_for_event,
        .query = query,
        .elapsed = elapsed,
        .sync_event = sync_event,
        .sync_stream = sync_stream,
        .sync = sync_device,
    };
    machine_open(&cpu->machine, &cpu->device);
    cpu_add_services(&cpu->device, &cpu->machine);
    return &cpu->device;
}
