#include "runtime/results/keep.h"

#include <unistd.h>

#include "runtime/report/wording.h"
#include "runtime/results/summary.h"

enum { STORE_ALIGNMENT = 4096, WARM_BYTES = 16 << 20 };

Keeper keeper_start(guint8 *store, int half, const GPtrArray *previous, GPtrArray *kept)
{
    // Two runs are kept, and both together may have a quarter of the host's memory.
    int64_t room = store ? MIN(STORE_HALF_BYTES, sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 8) : 0;
    return (Keeper){store, half * STORE_HALF_BYTES, half * STORE_HALF_BYTES + room, previous, kept};
}

static void take_room(Keeper *keeper, int64_t bytes)
{
    keeper->next += (bytes + STORE_ALIGNMENT - 1) / STORE_ALIGNMENT * STORE_ALIGNMENT;
}

static StoredBuffer *reserve(Keeper *keeper, const Allocation *allocation, const ElementType *type)
{
    StoredBuffer *stored = stored_buffer_new();
    json_auto_t *wire = record_to_wire(&element_type_type, type);
    record_merge(&element_type_type, &stored->type, wire);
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
    // Through pinned memory, which a GPU fills several times faster than the store.
    int64_t chunk = MAX(SCRATCH_BYTES / type->size / 4, 1) * 4;
    Address staging = ops_scratch(ops, allocation->line, MEMORY_PINNED, chunk * type->size);
    for (int64_t at = 0, count; staging && at < stored->count; at += count) {
        count = MIN(chunk, (at < stored->kept ? stored->kept : stored->count) - at);
        size_t offset = at * type->size;
        if (!ops_own_copy(ops, allocation->line, staging, allocation->address + offset, count * type->size))
            break;
        summary_add(summary, (guint8 *)staging, count,
                    info->compared ? keeper->store + stored->previous_offset + offset : NULL,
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
        for (size_t at = 0; at < WARM_BYTES; at += STORE_ALIGNMENT)
            __atomic_fetch_or(store + half * STORE_HALF_BYTES + at, 0, __ATOMIC_RELAXED);
}
