#include "runtime/results/keep.h"

#include <unistd.h>

#include "runtime/report/wording.h"
#include "runtime/results/summary.h"

enum { STORE_ALIGNMENT = 4096, WARM_BYTES = 16 << 20, CHUNK_BYTES = SCRATCH_BYTES / 2 };

Keeper keeper_start(guint8 *store, int half, const GPtrArray *previous, GPtrArray *kept)
{
    // Two runs are kept, and both together may have a quarter of the host's memory.
    int64_t room = store ? MIN(store_half_bytes(), sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 8) : 0;
    return (Keeper){store, half * store_half_bytes(), half * store_half_bytes() + room, previous,
                    .kept = kept};
}

static void take_room(Keeper *keeper, int64_t bytes)
{
    keeper->next += (bytes + STORE_ALIGNMENT - 1) / STORE_ALIGNMENT * STORE_ALIGNMENT;
}

static StoredBuffer *reserve(Keeper *keeper, const Allocation *allocation, const ElementType *type)
{
    StoredBuffer *stored = stored_buffer_new();
    record_add(&element_type_type, &stored->type, type);
    stored->name = g_strdup(allocation->name);
    stored->count = (int64_t)allocation->bytes / type->size;
    stored->offset = keeper->next;
    int64_t fits = MAX(keeper->end - keeper->next, 0) / type->size;
    stored->kept = fits >= stored->count ? stored->count : fits / 4 * 4;
    take_room(keeper, stored->kept * type->size);
    EACH (StoredBuffer, before, keeper->previous) {
        if (g_str_equal(before->name, stored->name) && g_str_equal(before->type.name, type->name) &&
            before->type.size == type->size && before->count == stored->count) {
            stored->previous_offset = before->offset;
            stored->previous_kept = before->kept;
        }
    }
    g_ptr_array_add(keeper->kept, stored);
    return stored;
}

static BufferInfo *describe(const Allocation *allocation, const StoredBuffer *stored, int64_t rows)
{
    static const char *const memories[] = {[MEMORY_DEVICE] = "device",
                                           [MEMORY_PINNED] = "pinned",
                                           [MEMORY_MANAGED] = "managed",
                                           [MEMORY_PAGEABLE] = "pageable"};
    BufferInfo *info = buffer_info_new();
    info->name = g_strdup(stored->name);
    info->type = g_strdup(stored->type.name);
    info->memory = g_strdup(allocation->is_borrowed ? "variable" : memories[allocation->kind]);
    info->line = allocation->line;
    info->count = stored->count;
    info->kept = stored->kept;
    info->element_size = stored->type.size;
    info->parts = element_type_parts(&stored->type);
    info->compared = stored->previous_kept == stored->count;
    int64_t columns = stored->count / MAX(rows, 1);
    double shape[] = {(double)rows, (double)columns};
    g_array_append_vals(info->shape, rows ? shape : shape + 1, rows ? 2 : 1);
    return info;
}

static void fetch_ahead(Keeper *keeper, Ops *ops, Address to, Address from, size_t bytes)
{
    keeper->ahead.to = to;
    keeper->ahead.from = from;
    keeper->ahead.bytes = bytes;
    ops_own_prefetch(ops, to, from, bytes);
}

// A stretch of a buffer, through pinned memory, which a GPU fills several times faster than the store. What
// comes after it is on its way into the other half of that memory meanwhile.
static const guint8 *fetch(Keeper *keeper, Ops *ops, const Allocation *allocation, size_t offset,
                           size_t bytes)
{
    size_t half = MAX(bytes, CHUNK_BYTES), end = offset + bytes;
    Address staging = ops_scratch(ops, allocation->line, MEMORY_PINNED, 2 * half);
    if (!staging)
        return NULL;
    if (keeper->ahead.from != allocation->address + offset || keeper->ahead.bytes < bytes)
        fetch_ahead(keeper, ops, staging, allocation->address + offset, bytes);
    Address fetched = keeper->ahead.to, other = fetched == staging ? staging + half : staging;
    keeper->ahead.from = 0;
    if (!ops_own_wait(ops, allocation->line))
        return NULL;
    const Allocation *following = keeper->following;
    if (end < allocation->bytes)
        fetch_ahead(keeper, ops, other, allocation->address + end, MIN(allocation->bytes - end, CHUNK_BYTES));
    else if (following)
        fetch_ahead(keeper, ops, other, following->address, MIN(following->bytes, CHUNK_BYTES));
    return (const guint8 *)fetched;
}

void keeper_add(Keeper *keeper, Ops *ops, const Allocation *allocation, const ElementType *type, int64_t rows,
                bool may_be_unwritten)
{
    StoredBuffer *stored = reserve(keeper, allocation, type);
    stored->may_be_unwritten = may_be_unwritten;
    BufferInfo *info = describe(allocation, stored, rows);
    if (keeper->store && stored->kept < stored->count)
        ops_find(ops, SEVERITY_NOTE, "limit", allocation->line,
                 "Only the first %s of %s can be browsed. Its figures cover all of it.",
                 counted(stored->kept, "element").text, stored->name);
    Summary *summary = summary_new(type, stored->count, may_be_unwritten);
    int64_t chunk = MAX(CHUNK_BYTES / type->size / 4, 1) * 4;
    for (int64_t at = 0, count; at < stored->count; at += count) {
        count = MIN(chunk, (at < stored->kept ? stored->kept : stored->count) - at);
        size_t offset = at * type->size;
        const guint8 *elements = fetch(keeper, ops, allocation, offset, count * type->size);
        if (!elements)
            break;
        summary_add(summary, elements, count,
                    info->compared ? keeper->store + stored->previous_offset + offset : NULL,
                    // NOLINTNEXTLINE(clang-analyzer-core.NullPointerArithm): with no store, none are kept
                    at < stored->kept ? keeper->store + stored->offset + offset : NULL);
    }
    summary_finish(summary, info);
    g_ptr_array_add(ops_lock_news(ops)->buffers, info);
    ops_unlock_news(ops);
}

void keeper_add_failures(Keeper *keeper, GBytes *bits)
{
    StoredBuffer *stored = keeper->kept->pdata[keeper->kept->len - 1];
    int64_t size = (int64_t)g_bytes_get_size(bits);
    if (size > keeper->end - keeper->next)
        return;
    memcpy(keeper->store + keeper->next, g_bytes_get_data(bits, NULL), size);
    stored->has_failures = true;
    stored->failures_offset = keeper->next;
    take_room(keeper, size);
}

void keeper_warm_up(guint8 *store)
{
    summary_start_threads();
    // Each page that a run would otherwise be the first to touch costs it a fault.
    for (int half = 0; store && half < 2; half++)
        for (size_t at = 0; at < (size_t)MIN(WARM_BYTES, store_half_bytes()); at += STORE_ALIGNMENT)
            __atomic_fetch_or(store + half * store_half_bytes() + at, 0, __ATOMIC_RELAXED);
}
