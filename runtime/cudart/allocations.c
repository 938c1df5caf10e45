// Allocating and freeing, and keeping each buffer for the Results pane before it goes.
#include "runtime/cudart/sites.h"
#include "runtime/cudart/state.h"

#include <stdckdint.h>

enum { MAX_BUFFERS_KEPT = 64, PITCH_ALIGNMENT = 512 };

const ElementType *element_type_named(const char *name)
{
    Facts *facts = &program.setup.job->facts;
    const ElementType *type = name ? facts_element_type(facts, name) : NULL;
    ElementType *built_in = name && !type ? element_type_built_in(name) : NULL;
    if (built_in)
        g_ptr_array_add(facts->types, built_in);
    return built_in ? built_in : type;
}

void allocation_set_type(Allocation *allocation, const ElementType *type)
{
    if (!type || allocation->bytes % type->size)
        return;
    allocation->user_data = (void *)type;
    allocation->element_bytes = type->size;
}

void allocation_keep(const Allocation *allocation)
{
    static int count;
    if (count++ == MAX_BUFFERS_KEPT)
        ops_find(program.ops, SEVERITY_NOTE, "limit", allocation->line,
                 "Only the first %d buffers are kept for browsing.", MAX_BUFFERS_KEPT);
    if (count <= MAX_BUFFERS_KEPT)
        keeper_add(&program.keeper, program.ops, allocation,
                   allocation->user_data ? allocation->user_data : element_type_named("unsigned char"), 0,
                   false);
}

static int by_line(const void *a, const void *b)
{
    const Allocation *left = *(Allocation *const *)a, *right = *(Allocation *const *)b;
    return left->line != right->line ? left->line - right->line : strcmp(left->name, right->name);
}

void allocations_keep_all(bool release)
{
    g_autoptr(GPtrArray) allocations = ops_allocations(program.ops);
    g_ptr_array_sort(allocations, by_line);
    EACH (Allocation, allocation, allocations) {
        // Registered memory may have been freed already.
        if (!allocation->is_borrowed || allocation->kind != MEMORY_PINNED)
            allocation_keep(allocation);
        else
            program.device->forget_host(program.device, allocation->address);
        if (release)
            ops_release(program.ops, program.line, allocation);
    }
}

cudaError_t memory_allocate_for_program(void **address, size_t bytes, MemoryKind kind)
{
    if (!address)
        return REFUSE(
            cudaErrorInvalidValue, "api",
            "This allocation is given NULL. Pass the pointer's address, as in cudaMalloc(&x, bytes).");
    if (!bytes) {
        ops_find(program.ops, SEVERITY_NOTE, "api", program.line,
                 "This allocates 0 bytes, which gives a null pointer.");
        return GIVE(address, NULL);
    }
    g_autofree char *name = sites_new_name(program.line, "buffer");
    Allocation *allocation = ops_allocate(program.ops, program.line, kind, bytes, name, 1);
    if (!allocation)
        return ops_fault(program.ops) ? ops_fault(program.ops) : cudaErrorMemoryAllocation;
    allocation->may_be_written = kind != MEMORY_DEVICE;
    if (kind == MEMORY_DEVICE)
        ops_mark_unwritten(program.ops, allocation);
    g_autofree char *type =
        program.outcome->kept->len < MAX_BUFFERS_KEPT ? sites_declared_type(name, program.line) : NULL;
    allocation_set_type(allocation, element_type_named(type));
    return GIVE(address, (void *)allocation->address);
}

cudaError_t memory_allocate_pitched(void **address, size_t *pitch, size_t width, size_t height)
{
    size_t padded = (width + PITCH_ALIGNMENT - 1) / PITCH_ALIGNMENT * PITCH_ALIGNMENT, bytes;
    if (GIVE(pitch, padded))
        return cudaErrorInvalidValue;
    return memory_allocate_for_program(address, ckd_mul(&bytes, padded, height) ? SIZE_MAX : bytes,
                                       MEMORY_DEVICE);
}

static cudaError_t refuse_free(Pointer pointer, bool is_host)
{
    const Allocation *allocation = pointer.allocation;
    g_autofree char *name = pointer_name(pointer);
    if (!allocation)
        return REFUSE(cudaErrorInvalidValue, "host-pointer",
                      "This frees %s, which CUDA did not allocate, or has already freed. Memory from malloc "
                      "or new goes back through free or delete.",
                      name);
    if (allocation->freed_line)
        ops_find_related(program.ops, SEVERITY_ERROR, "use-after-free", program.line, allocation->freed_line,
                         "%s is freed twice: line %d freed it first.", allocation->name,
                         allocation->freed_line);
    else if (allocation->is_borrowed)
        ops_find(program.ops, SEVERITY_ERROR, "api", program.line,
                 "%s was not allocated by CUDA, so it cannot be freed.", name);
    else if (pointer.offset)
        ops_find_related(program.ops, SEVERITY_ERROR, "api", program.line, allocation->line,
                         "This frees %s. Free the pointer that the allocation gave.", name);
    else
        ops_find_related(program.ops, SEVERITY_ERROR, "host-pointer", program.line, allocation->line,
                         "%s is %s memory, which is freed with %s.", name, is_host ? "device" : "pinned host",
                         is_host ? "cudaFree" : "cudaFreeHost");
    return cudaErrorInvalidValue;
}

cudaError_t memory_free(void *address, bool is_host)
{
    if (!address)
        return cudaSuccess;
    Pointer pointer = ops_pointer(program.ops, (Address)address);
    Allocation *allocation = pointer.allocation;
    if (!allocation || allocation->freed_line || allocation->is_borrowed || pointer.offset ||
        (allocation->kind == MEMORY_PINNED) != is_host)
        return refuse_free(pointer, is_host);
    cudaError_t status = ops_sync(program.ops, program.line, NULL);
    if (status == cudaSuccess) {
        allocation_keep(allocation);
        ops_release(program.ops, program.line, allocation);
    }
    return status;
}

cudaError_t memory_register(void *address, size_t bytes)
{
    if (!address || !bytes)
        return cudaErrorInvalidValue;
    if (ops_pointer(program.ops, (Address)address).allocation)
        return cudaErrorHostMemoryAlreadyRegistered;
    cudaError_t status = program.device->adopt_host(program.device, (Address)address, bytes);
    g_autofree char *name = sites_new_name(program.line, "host");
    if (status == cudaSuccess)
        ops_borrow(program.ops, program.line, (Address)address, bytes, name, 1)->kind = MEMORY_PINNED;
    return status;
}

cudaError_t memory_unregister(void *address)
{
    Pointer pointer = ops_pointer(program.ops, (Address)address);
    if (!pointer.allocation || !pointer.allocation->is_borrowed || pointer_kind(pointer) != MEMORY_PINNED ||
        pointer.offset)
        return cudaErrorHostMemoryNotRegistered;
    cudaError_t status = ops_sync(program.ops, program.line, NULL);
    program.device->forget_host(program.device, (Address)address);
    ops_release(program.ops, program.line, pointer.allocation);
    return status;
}

cudaError_t memory_device_pointer(void **on_device, void *on_host)
{
    MemoryKind kind = pointer_kind(ops_pointer(program.ops, (Address)on_host));
    if (kind != MEMORY_PINNED && kind != MEMORY_MANAGED)
        return REFUSE(cudaErrorInvalidValue, "host-pointer",
                      "Only pinned memory has a device pointer. Take it from cudaHostAlloc, or register it "
                      "with cudaHostRegister.");
    return GIVE(on_device, on_host);
}

cudaError_t memory_info(size_t *available, size_t *total)
{
    (void)GIVE(available, program.device->free_memory(program.device));
    (void)GIVE(total, program.device->architecture->memory);
    return cudaSuccess;
}

static cudaError_t pointer_attributes(struct cudaPointerAttributes *attributes, const void *address)
{
    static const enum cudaMemoryType types[] = {[MEMORY_DEVICE] = cudaMemoryTypeDevice,
                                                [MEMORY_PINNED] = cudaMemoryTypeHost,
                                                [MEMORY_MANAGED] = cudaMemoryTypeManaged,
                                                [MEMORY_PAGEABLE] = cudaMemoryTypeUnregistered};
    Pointer pointer = ops_pointer(program.ops, (Address)address);
    MemoryKind kind =
        pointer.allocation && pointer.allocation->freed_line ? MEMORY_PAGEABLE : pointer_kind(pointer);
    if (!attributes)
        return cudaErrorInvalidValue;
    // Field by field, as later toolkits make the struct longer.
    attributes->type = types[kind];
    attributes->device = kind == MEMORY_PAGEABLE ? cudaInvalidDeviceId : 0;
    attributes->devicePointer = kind == MEMORY_PAGEABLE ? NULL : (void *)address;
    attributes->hostPointer = kind == MEMORY_DEVICE ? NULL : (void *)address;
    return cudaSuccess;
}

static cudaError_t prefetch(const void *address, size_t bytes, bool to_device, cudaStream_t handle)
{
    Stream *stream;
    if (pointer_kind(ops_pointer(program.ops, (Address)address)) != MEMORY_MANAGED)
        return REFUSE(cudaErrorInvalidValue, "api", "Only memory from cudaMallocManaged can be prefetched.");
    cudaError_t status = stream_find(&handle, &stream);
    return status
               ? status
               : program.device->prefetch(program.device, (Address)address, bytes, to_device, stream->handle);
}

cudaError_t cudaMalloc(void **devPtr, size_t size)
{
    CALL(memory_allocate_for_program(devPtr, size, MEMORY_DEVICE), "Pz", devPtr, size);
}

cudaError_t cudaMallocAsync(void **devPtr, size_t size, cudaStream_t hStream)
{
    CALL(memory_allocate_for_program(devPtr, size, MEMORY_DEVICE), "Pzs", devPtr, size, hStream);
}

cudaError_t cudaMallocHost(void **ptr, size_t size)
{
    CALL(memory_allocate_for_program(ptr, size, MEMORY_PINNED), "Pz", ptr, size);
}

cudaError_t cudaHostAlloc(void **pHost, size_t size, unsigned flags)
{
    CALL(flags > 7 ? cudaErrorInvalidValue : memory_allocate_for_program(pHost, size, MEMORY_PINNED), "Pzi",
         pHost, size, flags);
}

cudaError_t cudaMallocManaged(void **devPtr, size_t size, unsigned flags)
{
    bool is_valid = flags == cudaMemAttachGlobal || flags == cudaMemAttachHost;
    CALL(is_valid ? memory_allocate_for_program(devPtr, size, MEMORY_MANAGED) : cudaErrorInvalidValue, "Pzi",
         devPtr, size, flags);
}

cudaError_t cudaMallocPitch(void **devPtr, size_t *pitch, size_t width, size_t height)
{
    CALL(memory_allocate_pitched(devPtr, pitch, width, height), "Pzz", devPtr, width, height);
}

cudaError_t cudaFree(void *devPtr)
{
    CALL(memory_free(devPtr, false), "p", devPtr);
}

cudaError_t cudaFreeAsync(void *devPtr, cudaStream_t hStream)
{
    CALL(memory_free(devPtr, false), "ps", devPtr, hStream);
}

cudaError_t cudaFreeHost(void *ptr)
{
    CALL(memory_free(ptr, true), "p", ptr);
}

cudaError_t cudaHostRegister(void *ptr, size_t size, unsigned flags)
{
    CALL(memory_register(ptr, size), "pzi", ptr, size, flags);
}

cudaError_t cudaHostUnregister(void *ptr)
{
    CALL(memory_unregister(ptr), "p", ptr);
}

cudaError_t cudaHostGetDevicePointer(void **pDevice, void *pHost, unsigned flags)
{
    CALL(memory_device_pointer(pDevice, pHost), "Ppi", pDevice, pHost, flags);
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *ptr)
{
    CALL(pointer_attributes(attributes, ptr), "p", ptr);
}

cudaError_t cudaMemGetInfo(size_t *free, size_t *total)
{
    CALL(memory_info(free, total), "");
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *devPtr, size_t length, unsigned flags)
{
    CALL(pointer_kind(ops_pointer(program.ops, (Address)devPtr)) == MEMORY_MANAGED ? cudaSuccess
                                                                                   : cudaErrorInvalidValue,
         "spzi", stream, devPtr, length, flags);
}

// These two take other arguments in CUDA 13 than before it, so warpbox_host.h has the real names.
cudaError_t warpbox_prefetch(const void *address, size_t bytes, bool to_device, cudaStream_t stream)
{
    CALL_AS(RUNTIME_CALL, "cudaMemPrefetchAsync", prefetch(address, bytes, to_device, stream), "pzts",
            address, bytes, to_device ? "device" : "host", stream);
}

cudaError_t warpbox_advise(const void *address, size_t bytes, int advice)
{
    CALL_AS(RUNTIME_CALL, "cudaMemAdvise",
            pointer_kind(ops_pointer(program.ops, (Address)address)) == MEMORY_MANAGED
                ? cudaSuccess
                : cudaErrorInvalidValue,
            "pzi", address, bytes, advice);
}
