// Allocations, copies and memsets.
#include <inttypes.h>
#include <unistd.h>

#include "runtime/ops/state.h"
#include "runtime/report/wording.h"
#include "runtime/results/poison.h"

Allocation *ops_borrow(Ops *ops, int line, Address address, size_t bytes, const char *name,
                       size_t element_bytes)
{
    Allocation *allocation = g_new(Allocation, 1);
    *allocation = (Allocation){g_strdup(name),
                               line,
                               MEMORY_DEVICE,
                               address,
                               bytes,
                               element_bytes,
                               .is_borrowed = true,
                               .launches = g_array_new(FALSE, FALSE, sizeof(LaunchShape))};
    g_ptr_array_add(ops->allocations, allocation);
    return allocation;
}

static bool in_host_memory(const Ops *ops, MemoryKind kind)
{
    return kind == MEMORY_PINNED || kind == MEMORY_PAGEABLE || ops->device->checks_accesses;
}

static int64_t bytes_held(const Ops *ops, bool on_host)
{
    int64_t held = 0;
    EACH (Allocation, allocation, ops->allocations)
        held += in_host_memory(ops, allocation->kind) == on_host ? (int64_t)allocation->bytes : 0;
    return held;
}

Allocation *ops_allocate(Ops *ops, int line, MemoryKind kind, size_t bytes, const char *name,
                         size_t element_bytes)
{
    Device *device = ops->device;
    bool on_host = in_host_memory(ops, kind), guarded = !device->checks_accesses && kind != MEMORY_PAGEABLE;
    // Linux grants more than it has, and then kills whichever process it likes.
    int64_t room =
        on_host ? sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 2 : device->architecture->memory;
    int64_t held = bytes_held(ops, on_host);
    Address address = 0;
    cudaError_t status = cudaErrorMemoryAllocation;
    if (bytes <= (size_t)MAX(room - held, 0) && kind == MEMORY_PAGEABLE)
        status = (address = (Address)g_try_malloc(bytes)) ? cudaSuccess : status;
    else if (bytes <= (size_t)MAX(room - held, 0))
        status =
            device->allocate(device, kind, guarded ? GUARD_BEFORE + bytes + GUARD_AFTER : bytes, &address);

    if (status == cudaErrorMemoryAllocation) {
        ops_find(ops, SEVERITY_ERROR, "out-of-memory", line,
                 "There is no room for the %s of %s. %s %s%s, and earlier buffers take %s. Make it smaller.",
                 byte_size((int64_t)bytes).text, name,
                 on_host ? "Buffers may have half of the host's memory, which is" : "The GPU has",
                 byte_size(room).text, on_host ? "" : ", shared with whatever else runs on it",
                 byte_size(held).text);
        return NULL;
    }
    if (ops_settle(ops, line, status, "Allocating") != cudaSuccess)
        return NULL;
    Allocation *allocation =
        ops_borrow(ops, line, guarded ? address + GUARD_BEFORE : address, bytes, name, element_bytes);
    allocation->kind = kind;
    allocation->is_borrowed = false;
    if (guarded)
        guards_set(ops, allocation);
    return allocation;
}

void allocation_release(Ops *ops, Allocation *allocation)
{
    if (allocation->kind == MEMORY_PAGEABLE)
        g_free((void *)allocation->address);
    else if (!allocation->is_borrowed)
        ops->device->release(ops->device, allocation->kind,
                             allocation->address - (allocation->guard ? GUARD_BEFORE : 0));
    g_array_unref(allocation->launches);
    g_free(allocation->name);
    g_free(allocation);
}

void ops_poison(Ops *ops, const Allocation *allocation)
{
    if (allocation->kind == MEMORY_DEVICE) {
        ops_own_fill(ops, allocation->line, allocation->address, allocation->bytes, POISON);
        return;
    }
    const uint32_t word = POISON;
    for (size_t at = 0; at < allocation->bytes / 4; at++)
        ((uint32_t *)allocation->address)[at] = word;
    memcpy((char *)allocation->address + allocation->bytes / 4 * 4, &word, allocation->bytes % 4);
}

// "y", or "y + 100"
static char *pointer_name(Pointer pointer)
{
    int64_t elements = pointer.offset / (int64_t)pointer.allocation->element_bytes;
    return elements ? g_strdup_printf("%s %c %" PRId64, pointer.allocation->name, elements < 0 ? '-' : '+',
                                      ABS(elements))
                    : g_strdup(pointer.allocation->name);
}

static bool stays_inside(Ops *ops, int line, const char *what, Pointer pointer, int64_t bytes,
                         const char *direction)
{
    const Allocation *allocation = pointer.allocation;
    int64_t size = (int64_t)allocation->bytes, elements = size / (int64_t)allocation->element_bytes;
    bool starts_inside = pointer.offset >= 0 && pointer.offset <= size;
    if (starts_inside && bytes >= 0 && bytes <= size - pointer.offset)
        return true;
    g_autofree char *name = pointer_name(pointer);
    g_autoptr(GPtrArray) findings = findings_new();
    Finding *finding =
        starts_inside
            ? finding_add(findings, SEVERITY_ERROR, "bad-copy", line,
                          "This %s of %s %s %s is refused: %s holds %s of %s, which leaves %s from there. "
                          "Give at most that many; the size is in bytes, not elements.",
                          what, counted(bytes, "byte").text, direction, name, allocation->name,
                          counted(elements, "element").text,
                          counted((int64_t)allocation->element_bytes, "byte").text,
                          counted(size - pointer.offset, "byte").text)
            : finding_add(findings, SEVERITY_ERROR, "bad-copy", line,
                          "This %s %s %s is refused: it starts outside %s, which holds %s. An offset counts "
                          "elements, not bytes.",
                          what, direction, name, allocation->name, counted(elements, "element").text);
    finding_relate(finding, allocation->line);
    ops_report(ops, findings);
    return false;
}

static Address address_of(Pointer pointer)
{
    return pointer.allocation->address + pointer.offset;
}

cudaError_t ops_copy(Ops *ops, int line, Pointer to, Pointer from, int64_t bytes, const Stream *stream)
{
    if (!stays_inside(ops, line, "copy", to, bytes, "into") ||
        !stays_inside(ops, line, "copy", from, bytes, "from"))
        return cudaErrorInvalidValue;
    if (to.allocation == from.allocation && ABS(to.offset - from.offset) < bytes && to.offset != from.offset)
        ops_find(ops, SEVERITY_WARNING, "bad-copy", line,
                 "The two sides of this copy overlap in %s, so its result is undefined. "
                 "Copy through another buffer.",
                 to.allocation->name);
    const Stream *on = stream ? stream : &ops->default_stream;
    g_autofree char *label = g_strdup_printf("%s <- %s", to.allocation->name, from.allocation->name);
    Timed *timed = timeline_begin(ops, timeline_operation(line, "copy", label, on, bytes), NULL, on);
    cudaError_t status =
        ops->device->copy(ops->device, address_of(to), address_of(from), bytes, on->handle, stream != NULL);
    timeline_end(ops, timed, on, status);
    return ops_settle(ops, line, status, "This copy");
}

cudaError_t ops_memset(Ops *ops, int line, Pointer to, int64_t value, int64_t bytes, const Stream *stream)
{
    if (!stays_inside(ops, line, "memset", to, bytes, "at"))
        return cudaErrorInvalidValue;
    if (to.allocation->kind == MEMORY_PAGEABLE) {
        ops_find(ops, SEVERITY_ERROR, "host-pointer", line,
                 "This memset is refused: %s is pageable host memory, which the "
                 "device cannot set. Make it `pinned`, or give it a value where it is declared.",
                 to.allocation->name);
        return cudaErrorInvalidValue;
    }
    if (value < SCHAR_MIN || value > UCHAR_MAX)
        ops_find(ops, SEVERITY_WARNING, "bad-copy", line,
                 "A memset sets bytes, so of %s only the lowest byte, %d, is used.", grouped(value).text,
                 (int)(value & 0xFF));
    const Stream *on = stream ? stream : &ops->default_stream;
    Timed *timed =
        timeline_begin(ops, timeline_operation(line, "memset", to.allocation->name, on, bytes), NULL, on);
    cudaError_t status = ops->device->fill(ops->device, address_of(to), value & 0xFF, 1, bytes, on->handle);
    timeline_end(ops, timed, on, status);
    if (status == cudaSuccess && !stream && to.allocation->kind == MEMORY_PINNED)
        status = ops->device->sync_stream(ops->device, NULL);
    return ops_settle(ops, line, status, "This memset");
}
