// Copies and memsets.
#include "runtime/ops/state.h"
#include "runtime/report/wording.h"

#include <stdckdint.h>

// Larger copies are taken to hold numbers, not pointers.
enum { LONGEST_TABLE_OF_POINTERS = 1 << 20, NULL_PAGE = 4096 };

static int64_t span_of(Extent extent, int64_t pitch)
{
    int64_t before_last = 0, span = -1;
    return ckd_mul(&before_last, extent.rows - 1, pitch) || ckd_add(&span, before_last, extent.bytes) ? -1
                                                                                                      : span;
}

// `what` and `direction` are such as "copy" and "into".
static bool is_usable(Ops *ops, int line, const char *what, const char *direction, Pointer pointer,
                      int64_t bytes)
{
    const Allocation *allocation = pointer.allocation;
    int64_t size = allocation ? (int64_t)allocation->bytes : INT64_MAX;
    bool starts_inside = pointer.offset >= (allocation ? 0 : NULL_PAGE) && pointer.offset <= size;
    if (starts_inside && bytes >= 0 && bytes <= size - pointer.offset &&
        !(allocation && allocation->freed_line))
        return true;
    g_autofree char *name = pointer_name(pointer);
    if (!allocation) {
        ops_find(ops, SEVERITY_ERROR, "bad-copy", line, "This %s of %s %s %s is refused. %s", what,
                 counted(bytes, "byte").text, direction, name,
                 starts_inside ? "Look for an int that overflowed in the size."
                               : "Allocate that memory first, and check that the allocation succeeded.");
        return false;
    }
    int64_t elements = size / (int64_t)allocation->element_bytes;
    g_autofree char *contents =
        allocation->element_bytes == 1
            ? g_strdup(counted(size, "byte").text)
            : g_strdup_printf("%s of %s", counted(elements, "element").text,
                              counted((int64_t)allocation->element_bytes, "byte").text);
    if (allocation->freed_line)
        ops_find_related(ops, SEVERITY_ERROR, "use-after-free", line, allocation->freed_line,
                         "This %s %s %s is refused: %s was freed on line %d. Free it after its last use.",
                         what, direction, name, allocation->name, allocation->freed_line);
    else if (starts_inside)
        ops_find_related(ops, SEVERITY_ERROR, "bad-copy", line, allocation->line,
                         "This %s of %s %s %s is refused: %s holds %s, which leaves %s from there. Give at "
                         "most that many; the size is in bytes, not elements.",
                         what, counted(bytes, "byte").text, direction, name, allocation->name, contents,
                         counted(size - pointer.offset, "byte").text);
    else
        ops_find_related(ops, SEVERITY_ERROR, "bad-copy", line, allocation->line,
                         "This %s %s %s is refused: it starts outside %s, which holds %s. An offset counts "
                         "elements, not bytes.",
                         what, direction, name, allocation->name, contents);
    return false;
}

// A buffer whose address is copied to the device can be written by a kernel that was never given it.
static void follow_pointers(Ops *ops, Pointer from, int64_t bytes)
{
    if (pointer_kind(from) == MEMORY_DEVICE || bytes > LONGEST_TABLE_OF_POINTERS)
        return;
    for (int64_t at = 0; at + (int64_t)sizeof(Address) <= bytes; at += sizeof(Address)) {
        Address word;
        memcpy(&word, (char *)pointer_address(from) + at, sizeof word);
        Allocation *target = word >> 32 && !(word >> 48) ? allocation_at(ops, word) : NULL;
        if (target)
            target->may_be_written = true;
    }
}

static void track_writing(Ops *ops, int line, Pointer to, Pointer from)
{
    if (from.allocation && !from.allocation->may_be_written && !ops->has_unseen_work &&
        !ops->may_hide_pointers)
        ops_find_related(ops, SEVERITY_ERROR, "uninitialized", line, from.allocation->line,
                         "This copies from %s, which nothing has written since line %d allocated it. It "
                         "holds whatever was there "
                         "before, which may be an earlier result. Fill it, or give it to a kernel that does.",
                         from.allocation->name, from.allocation->line);
    if (to.allocation)
        to.allocation->may_be_written = true;
}

static const char *short_name(Pointer pointer)
{
    return pointer.allocation ? pointer.allocation->name : "host";
}

// The host waits for a synchronous copy unless it stays on the device, and for any copy into pageable memory.
static bool host_waits(bool async, MemoryKind to, MemoryKind from)
{
    return async ? to == MEMORY_PAGEABLE : to != MEMORY_DEVICE || from != MEMORY_DEVICE;
}

static void note_wait(Ops *ops, Stream *on, bool async, MemoryKind to, MemoryKind from)
{
    if (host_waits(async, to, from))
        clock_join(ops->order.host, stream_end(ops, on));
}

cudaError_t ops_copy(Ops *ops, int line, Pointer to, Pointer from, Extent extent, Stream *stream)
{
    int64_t to_span = span_of(extent, extent.to_pitch), from_span = span_of(extent, extent.from_pitch);
    if (!extent.bytes || !extent.rows)
        return cudaSuccess;
    if (!is_usable(ops, line, "copy", "into", to, to_span) ||
        !is_usable(ops, line, "copy", "from", from, from_span))
        return cudaErrorInvalidValue;
    if (to.allocation && to.allocation == from.allocation && extent.rows == 1 && to.offset != from.offset &&
        ABS(to.offset - from.offset) < extent.bytes)
        ops_find(ops, SEVERITY_WARNING, "bad-copy", line,
                 "The two sides of this copy overlap in %s, so its result is undefined. Copy through another "
                 "buffer.",
                 to.allocation->name);
    track_writing(ops, line, to, from);
    Stream *on = stream ? stream : &ops->default_stream;
    g_autofree char *label = g_strdup_printf("%s <- %s", short_name(to), short_name(from));
    Device *device = ops->device;
    Timed *timed = timeline_begin(
        ops, timeline_operation(line, "copy", label, on, extent.bytes * extent.rows), NULL, on);
    watcher_tell(ops, on,
                 (Deed){line, "copy", label, .to = to, .from = from, .extent = extent,
                        .is_async = stream != NULL,
                        .host_waits = host_waits(stream != NULL, pointer_kind(to), pointer_kind(from))});
    RowsCopy rows = {pointer_address(to), pointer_address(from), extent.to_pitch, extent.from_pitch,
                     extent.bytes,        extent.rows,           on->handle,      stream != NULL};
    cudaError_t status = extent.rows == 1
                             ? device->copy(device, rows.to, rows.from, extent.bytes, on->handle, rows.async)
                             : device->copy_rows(device, &rows);
    timeline_end(ops, timed, on, status);
    if (status == cudaSuccess) {
        bool may_wait =
            !rows.async || pointer_kind(to) == MEMORY_PAGEABLE || pointer_kind(from) == MEMORY_PAGEABLE;
        if (bench_tape(ops) &&
            !tape_add_copy(bench_tape(ops), rows, !to.allocation, !from.allocation, may_wait))
            bench_drop_tape(ops);
        follow_pointers(ops, from, to.allocation ? from_span : 0);
        note_wait(ops, on, rows.async, pointer_kind(to), pointer_kind(from));
    }
    return ops_settle(ops, line, status, "This copy");
}

cudaError_t ops_copy_array(Ops *ops, int line, ArrayCopy copy, const char *array_name, Stream *stream)
{
    Pointer memory = ops_pointer(ops, copy.memory);
    Extent extent = {(int64_t)copy.width_bytes, (int64_t)copy.height, 0, 0};
    if (!is_usable(ops, line, "copy", copy.to_array ? "from" : "into", memory,
                   span_of(extent, (int64_t)copy.pitch)))
        return cudaErrorInvalidValue;
    track_writing(ops, line, copy.to_array ? (Pointer){} : memory, copy.to_array ? memory : (Pointer){});
    Stream *on = stream ? stream : &ops->default_stream;
    g_autofree char *label = g_strdup_printf("%s <- %s", copy.to_array ? array_name : short_name(memory),
                                             copy.to_array ? short_name(memory) : array_name);
    bench_drop_tape(ops);
    copy.stream = on->handle;
    copy.async = stream != NULL;
    Timed *timed = timeline_begin(
        ops, timeline_operation(line, "copy", label, on, extent.bytes * extent.rows), NULL, on);
    extent.to_pitch = extent.from_pitch = (int64_t)copy.pitch;
    Deed deed = {line, "copy", label, .extent = extent, .host_waits = !stream};
    *(copy.to_array ? &deed.from : &deed.to) = memory;
    watcher_tell(ops, on, deed);
    cudaError_t status = ops->device->copy_array(ops->device, &copy);
    timeline_end(ops, timed, on, status);
    if (status != cudaErrorInvalidValue) {
        note_wait(ops, on, copy.async, copy.to_array ? MEMORY_DEVICE : pointer_kind(memory),
                  copy.to_array ? pointer_kind(memory) : MEMORY_DEVICE);
        return ops_settle(ops, line, status, "This copy");
    }
    ops_find(
        ops, SEVERITY_ERROR, "bad-copy", line,
        "This copy of %s of %s is refused: it does not fit in %s. The width is in bytes, the height in rows.",
        counted(extent.rows, "row").text, counted(extent.bytes, "byte").text, array_name);
    return status;
}

cudaError_t ops_memset(Ops *ops, int line, Pointer to, int64_t value, int width, Extent extent,
                       Stream *stream)
{
    if (!extent.bytes || !extent.rows)
        return cudaSuccess;
    if (!is_usable(ops, line, "memset", "at", to, span_of(extent, extent.to_pitch)))
        return cudaErrorInvalidValue;
    if (pointer_kind(to) == MEMORY_PAGEABLE) {
        ops_find(ops, SEVERITY_ERROR, "host-pointer", line,
                 "This memset is refused: %s is pageable host memory, which the device cannot set. %s",
                 to.allocation ? to.allocation->name : "its target",
                 to.allocation
                     ? "Make it `pinned`, or give it a value where it is declared."
                     : "Pass the device pointer itself, not its address, or use memset for host memory.");
        return cudaErrorInvalidValue;
    }
    if (width == 1 && (value < SCHAR_MIN || value > UCHAR_MAX))
        ops_find(ops, SEVERITY_WARNING, "bad-copy", line,
                 "A memset sets bytes, so of %s only the lowest byte, %d, is used.", grouped(value).text,
                 (int)(value & 0xFF));
    track_writing(ops, line, to, (Pointer){});
    Stream *on = stream ? stream : &ops->default_stream;
    Timed *timed = timeline_begin(
        ops, timeline_operation(line, "memset", short_name(to), on, extent.bytes * extent.rows), NULL, on);
    watcher_tell(ops, on, (Deed){line, "memset", short_name(to), .to = to, .extent = extent});
    cudaError_t status = extent.rows == 1
                             ? ops->device->fill(ops->device, pointer_address(to), (uint32_t)value, width,
                                                 extent.bytes / width, on->handle)
                             : ops->device->fill_rows(ops->device, pointer_address(to), extent.to_pitch,
                                                      (uint8_t)value, extent.bytes, extent.rows, on->handle);
    timeline_end(ops, timed, on, status);
    if (extent.rows > 1)
        bench_drop_tape(ops);
    else if (bench_tape(ops))
        tape_add_fill(bench_tape(ops), pointer_address(to), (uint32_t)value, width, extent.bytes / width,
                      on->handle);
    if (status == cudaSuccess && !stream && pointer_kind(to) == MEMORY_PINNED)
        return ops_sync(ops, line, on);
    return ops_settle(ops, line, status, "This memset");
}
