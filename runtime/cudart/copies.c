// Copies and memsets, to and from device variables too.
#include "runtime/cudart/state.h"
#include "runtime/report/wording.h"

static const char *const kind_names[] = {"cudaMemcpyHostToHost", "cudaMemcpyHostToDevice",
                                         "cudaMemcpyDeviceToHost", "cudaMemcpyDeviceToDevice"};

static bool says_device(enum cudaMemcpyKind kind, bool of_target)
{
    return kind == cudaMemcpyDeviceToDevice ||
           kind == (of_target ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost);
}

static const DeviceVariable *variable_at(Pointer pointer)
{
    return pointer.allocation ? NULL
                              : g_hash_table_lookup(program.variables, (void *)pointer_address(pointer));
}

// The runtime refuses only pageable memory that is called the device's. Other slips it lets pass.
static cudaError_t check_direction(Pointer to, Pointer from, enum cudaMemcpyKind kind)
{
    bool to_device = pointer_kind(to) == MEMORY_DEVICE, from_device = pointer_kind(from) == MEMORY_DEVICE;
    bool bad_target = says_device(kind, true) && pointer_kind(to) == MEMORY_PAGEABLE;
    bool bad_source = says_device(kind, false) && pointer_kind(from) == MEMORY_PAGEABLE;
    const char *right = kind_names[to_device + 2 * from_device];
    const DeviceVariable *variable = variable_at(bad_target ? to : from);
    if (kind == cudaMemcpyDefault || !pointer_address(to) || !pointer_address(from))
        return cudaSuccess;
    if ((bad_target || bad_source) && variable)
        return REFUSE(
            cudaErrorInvalidValue, "bad-copy",
            "This copy is refused: in host code, %s is only a name for the device's variable. Use %s.",
            variable->name, bad_target ? "cudaMemcpyToSymbol" : "cudaMemcpyFromSymbol");
    if ((bad_target || bad_source) && (to_device || from_device))
        return REFUSE(cudaErrorInvalidValue, "bad-copy",
                      "This copy is refused: it says %s, but its %s is host memory. The target comes first: "
                      "swap the two, or write %s.",
                      kind_names[kind], bad_target ? "target" : "source", right);
    if (bad_target || bad_source)
        return REFUSE(
            cudaErrorInvalidValue, "host-pointer",
            "This copy is refused: it says %s, but its %s is not device memory. Pass the pointer "
            "that cudaMalloc gave, not its address, and check that cudaMalloc was given `&pointer`.",
            kind_names[kind], bad_target ? "target" : "source");
    if ((to_device && !says_device(kind, true)) || (from_device && !says_device(kind, false)))
        ops_find(program.ops, SEVERITY_WARNING, "bad-copy", program.line,
                 "This copy says %s, but is %s. CUDA goes by the pointers, so check that "
                 "the target is the one that comes first.",
                 kind_names[kind], right);
    return cudaSuccess;
}

cudaError_t copy_checked(void *to, const void *from, Extent extent, enum cudaMemcpyKind kind,
                         const cudaStream_t *handle)
{
    Pointer target = ops_pointer(program.ops, (Address)to), source = ops_pointer(program.ops, (Address)from);
    if ((unsigned)kind > cudaMemcpyDefault)
        return cudaErrorInvalidMemcpyDirection;
    if (extent.rows > 1 && extent.bytes > MIN(extent.to_pitch, extent.from_pitch))
        return REFUSE(cudaErrorInvalidPitchValue, "bad-copy",
                      "This copy is refused: its rows of %s are wider than a pitch of %s. Widths and pitches "
                      "are all in bytes.",
                      counted(extent.bytes, "byte").text,
                      grouped(MIN(extent.to_pitch, extent.from_pitch)).text);
    Stream *stream;
    cudaError_t status = stream_find(handle, &stream);
    if (status == cudaSuccess && extent.bytes && extent.rows)
        status = check_direction(target, source, kind);
    if (status == cudaSuccess && target.allocation && source.allocation && !target.allocation->user_data)
        allocation_set_type(target.allocation, source.allocation->user_data);
    return status ? status : ops_copy(program.ops, program.line, target, source, extent, stream);
}

cudaError_t memset_checked(void *to, int64_t value, int width, Extent extent, const cudaStream_t *handle)
{
    if (extent.rows > 1 && extent.bytes > extent.to_pitch)
        return cudaErrorInvalidValue;
    Stream *stream;
    cudaError_t status = stream_find(handle, &stream);
    return status ? status
                  : ops_memset(program.ops, program.line, ops_pointer(program.ops, (Address)to), value, width,
                               extent, stream);
}

static cudaError_t find_symbol(const void *symbol, Allocation **allocation)
{
    DeviceVariable *variable = g_hash_table_lookup(program.variables, symbol);
    *allocation = variable ? variable_allocation(variable) : NULL;
    if (*allocation)
        return cudaSuccess;
    return REFUSE(
        cudaErrorInvalidSymbol, "bad-copy",
        "This call is refused (cudaErrorInvalidSymbol): its symbol is not a __device__ or __constant__ "
        "variable. "
        "Pass the variable itself: not its address, a cast of it, an element, or its name in quotes.");
}

static cudaError_t copy_symbol(const void *symbol, bool to_symbol, const void *other, size_t bytes,
                               size_t offset, enum cudaMemcpyKind kind, const cudaStream_t *handle)
{
    Allocation *allocation;
    cudaError_t status = find_symbol(symbol, &allocation);
    if (status != cudaSuccess)
        return status;
    if (kind != cudaMemcpyDefault && !says_device(kind, to_symbol))
        return cudaErrorInvalidMemcpyDirection;
    if (offset > allocation->bytes)
        return cudaErrorInvalidValue;
    void *inside = (void *)(allocation->address + offset);
    return copy_checked(to_symbol ? inside : (void *)other, to_symbol ? other : inside,
                        one_row((int64_t)bytes), kind, handle);
}

static cudaError_t describe_symbol(const void *symbol, void **address, size_t *bytes)
{
    Allocation *allocation;
    cudaError_t status = find_symbol(symbol, &allocation);
    return status    ? status
           : address ? GIVE(address, (void *)allocation->address)
                     : GIVE(bytes, allocation->bytes);
}

static Extent rows_of(size_t width, size_t height, size_t to_pitch, size_t from_pitch)
{
    return (Extent){(int64_t)width, (int64_t)height, (int64_t)to_pitch, (int64_t)from_pitch};
}

cudaError_t cudaMemcpy(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind)
{
    CALL(copy_checked(dst, src, one_row((int64_t)count), kind, NULL), "ppzc", dst, src, count, kind);
}

cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    CALL(copy_checked(dst, src, one_row((int64_t)count), kind, &stream), "ppzcs", dst, src, count, kind,
         stream);
}

static cudaError_t copy_peer(void *to, const void *from, int to_device, int from_device, size_t bytes,
                             const cudaStream_t *stream)
{
    return device_check_number(to_device ? to_device : from_device)
               ? cudaErrorInvalidDevice
               : copy_checked(to, from, one_row((int64_t)bytes), cudaMemcpyDeviceToDevice, stream);
}

cudaError_t cudaMemcpyPeer(void *dst, int dstDevice, const void *src, int srcDevice, size_t count)
{
    CALL(copy_peer(dst, src, dstDevice, srcDevice, count, NULL), "pipiz", dst, dstDevice, src, srcDevice,
         count);
}

cudaError_t cudaMemcpyPeerAsync(void *dst, int dstDevice, const void *src, int srcDevice, size_t count,
                                cudaStream_t stream)
{
    CALL(copy_peer(dst, src, dstDevice, srcDevice, count, &stream), "pipizs", dst, dstDevice, src, srcDevice,
         count, stream);
}

cudaError_t cudaMemcpy2D(void *dst, size_t dpitch, const void *src, size_t spitch, size_t width,
                         size_t height, enum cudaMemcpyKind kind)
{
    CALL(copy_checked(dst, src, rows_of(width, height, dpitch, spitch), kind, NULL), "pzpzzzc", dst, dpitch,
         src, spitch, width, height, kind);
}

cudaError_t cudaMemcpy2DAsync(void *dst, size_t dpitch, const void *src, size_t spitch, size_t width,
                              size_t height, enum cudaMemcpyKind kind, cudaStream_t stream)
{
    CALL(copy_checked(dst, src, rows_of(width, height, dpitch, spitch), kind, &stream), "pzpzzzcs", dst,
         dpitch, src, spitch, width, height, kind, stream);
}

cudaError_t cudaMemset(void *devPtr, int value, size_t count)
{
    CALL(memset_checked(devPtr, value, 1, one_row((int64_t)count), NULL), "piz", devPtr, value, count);
}

cudaError_t cudaMemsetAsync(void *devPtr, int value, size_t count, cudaStream_t stream)
{
    CALL(memset_checked(devPtr, value, 1, one_row((int64_t)count), &stream), "pizs", devPtr, value, count,
         stream);
}

cudaError_t cudaMemset2D(void *devPtr, size_t pitch, int value, size_t width, size_t height)
{
    CALL(memset_checked(devPtr, value, 1, rows_of(width, height, pitch, 0), NULL), "pzizz", devPtr, pitch,
         value, width, height);
}

cudaError_t cudaMemset2DAsync(void *devPtr, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream)
{
    CALL(memset_checked(devPtr, value, 1, rows_of(width, height, pitch, 0), &stream), "pzizzs", devPtr, pitch,
         value, width, height, stream);
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *src, size_t count, size_t offset,
                               enum cudaMemcpyKind kind)
{
    CALL(copy_symbol(symbol, true, src, count, offset, kind, NULL), "vpzzc", symbol, src, count, offset,
         kind);
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *src, size_t count, size_t offset,
                                    enum cudaMemcpyKind kind, cudaStream_t stream)
{
    CALL(copy_symbol(symbol, true, src, count, offset, kind, &stream), "vpzzcs", symbol, src, count, offset,
         kind, stream);
}

cudaError_t cudaMemcpyFromSymbol(void *dst, const void *symbol, size_t count, size_t offset,
                                 enum cudaMemcpyKind kind)
{
    CALL(copy_symbol(symbol, false, dst, count, offset, kind, NULL), "pvzzc", dst, symbol, count, offset,
         kind);
}

cudaError_t cudaMemcpyFromSymbolAsync(void *dst, const void *symbol, size_t count, size_t offset,
                                      enum cudaMemcpyKind kind, cudaStream_t stream)
{
    CALL(copy_symbol(symbol, false, dst, count, offset, kind, &stream), "pvzzcs", dst, symbol, count, offset,
         kind, stream);
}

cudaError_t cudaGetSymbolAddress(void **devPtr, const void *symbol)
{
    CALL(describe_symbol(symbol, devPtr, NULL), "Pv", devPtr, symbol);
}

cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol)
{
    CALL(describe_symbol(symbol, NULL, size), "v", symbol);
}
