// Allocations, and finding the one that an address is in.
#include <inttypes.h>
#include <unistd.h>

#include "runtime/ops/state.h"
#include "runtime/report/wording.h"
#include "runtime/results/poison.h"

enum { FREED_REMEMBERED = 256 };

// A program that makes thousands of small buffers must not run out of memory through their guards.
enum { FULLY_GUARDED = 1000, GUARD_BEFORE = 4 << 10, GUARD_AFTER = 64 << 10, SMALL_GUARD = 512 };

Allocation *ops_borrow(Ops *ops, int line, Address address, size_t bytes, const char *name,
                       size_t element_bytes)
{
    Allocation *allocation = g_new(Allocation, 1);
    *allocation = (Allocation){.name = g_strdup(name),
                               .line = line,
                               .address = address,
                               .bytes = bytes,
                               .element_bytes = element_bytes,
                               .is_borrowed = true,
                               .may_be_written = true,
                               .guards_seen_at = ops->launch_count,
                               .launches = g_array_new(FALSE, FALSE, sizeof(LaunchShape))};
    g_tree_insert(ops->allocations, (void *)address, allocation);
    return allocation;
}

static bool in_host_memory(const Ops *ops, MemoryKind kind)
{
    return kind == MEMORY_PINNED || kind == MEMORY_PAGEABLE || ops->device->checks_accesses;
}

Allocation *ops_allocate(Ops *ops, int line, MemoryKind kind, size_t bytes, const char *name,
                         size_t element_bytes)
{
    Device *device = ops->device;
    bool on_host = in_host_memory(ops, kind), guarded = !device->checks_accesses && kind != MEMORY_PAGEABLE;
    bool is_one_of_few = g_tree_nnodes(ops->allocations) < FULLY_GUARDED;
    size_t before = !guarded        ? 0
                    : is_one_of_few ? GUARD_BEFORE
                                    : SMALL_GUARD,
           after = !guarded        ? 0
                   : is_one_of_few ? GUARD_AFTER
                                   : SMALL_GUARD;
    // Linux grants more than it has, and then kills whichever process it likes.
    int64_t room =
        on_host ? sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 2 : device->architecture->memory;
    int64_t *held = &ops->bytes_held[on_host];
    Address address = 0;
    cudaError_t status = cudaErrorMemoryAllocation;
    if (bytes <= (size_t)MAX(room - *held, 0) && kind == MEMORY_PAGEABLE)
        status = (address = (Address)g_try_malloc(bytes)) ? cudaSuccess : status;
    else if (bytes <= (size_t)MAX(room - *held, 0))
        status = device->allocate(device, kind, before + bytes + after, &address);

    if (status == cudaErrorMemoryAllocation && bytes > INT64_MAX)
        ops_find(ops, SEVERITY_ERROR, "out-of-memory", line,
                 "The size of %s is %s bytes, taken as unsigned. Look for an int that overflowed.", name,
                 grouped((int64_t)bytes).text);
    else if (status == cudaErrorMemoryAllocation)
        ops_find(ops, SEVERITY_ERROR, "out-of-memory", line,
                 "There is no room for the %s of %s. %s %s%s, and earlier buffers take %s. Make it smaller.",
                 byte_size((int64_t)bytes).text, name,
                 on_host ? "Buffers may have half of the host's memory, which is" : "The GPU has",
                 byte_size(room).text, on_host ? "" : ", shared with whatever else runs on it",
                 byte_size(*held).text);
    if (status == cudaErrorMemoryAllocation || ops_settle(ops, line, status, "Allocating") != cudaSuccess)
        return NULL;
    *held += (int64_t)bytes;
    Allocation *allocation = ops_borrow(ops, line, address + before, bytes, name, element_bytes);
    allocation->kind = kind;
    allocation->is_borrowed = false;
    allocation->guard_before = before;
    allocation->guard_after = after;
    if (guarded)
        guards_set(ops, allocation);
    return allocation;
}

static void allocation_free(Allocation *allocation)
{
    g_array_unref(allocation->launches);
    g_free(allocation->name);
    g_free(allocation);
}

static void give_back(Ops *ops, const Allocation *allocation)
{
    g_tree_remove(ops->allocations, (void *)allocation->address);
    if (allocation->is_borrowed)
        return;
    ops->bytes_held[in_host_memory(ops, allocation->kind)] -= (int64_t)allocation->bytes;
    if (allocation->kind == MEMORY_PAGEABLE)
        g_free((void *)allocation->address);
    else
        ops->device->release(ops->device, allocation->kind, allocation->address - allocation->guard_before);
}

void ops_release(Ops *ops, int line, Allocation *allocation)
{
    bench_drop_tape(ops);
    guards_check(ops, allocation);
    if (ops->watcher.released)
        ops->watcher.released(ops->watcher.data, allocation);
    give_back(ops, allocation);
    // Host addresses soon belong to something else, by right.
    if (allocation->is_borrowed || allocation->kind != MEMORY_DEVICE) {
        allocation_free(allocation);
        return;
    }
    allocation->freed_line = line ? line : -1;
    g_queue_push_head(&ops->freed, allocation);
    if (ops->freed.length > FREED_REMEMBERED)
        allocation_free(g_queue_pop_tail(&ops->freed));
}

void memory_end(Ops *ops)
{
    g_autoptr(GPtrArray) allocations = ops_allocations(ops);
    EACH (Allocation, allocation, allocations) {
        give_back(ops, allocation);
        allocation_free(allocation);
    }
    g_queue_clear_full(&ops->freed, (GDestroyNotify)allocation_free);
    g_tree_unref(ops->allocations);
}

Allocation *allocation_at(const Ops *ops, Address address)
{
    GTreeNode *above = g_tree_upper_bound(ops->allocations, (void *)address);
    GTreeNode *node = above ? g_tree_node_previous(above) : g_tree_node_last(ops->allocations);
    Allocation *allocation = node ? g_tree_node_value(node) : NULL;
    // What follows registered host memory is other host memory.
    bool owns_its_end = allocation && !(allocation->is_borrowed && allocation->kind == MEMORY_PINNED);
    return allocation && address - allocation->address < allocation->bytes + owns_its_end ? allocation : NULL;
}

Pointer ops_pointer(const Ops *ops, Address address)
{
    Allocation *allocation = allocation_at(ops, address);
    for (const GList *link = ops->freed.head; !allocation && link; link = link->next)
        if (address - ((Allocation *)link->data)->address < ((Allocation *)link->data)->bytes)
            allocation = link->data;
    return (Pointer){allocation, (int64_t)(address - (allocation ? allocation->address : 0))};
}

GPtrArray *ops_allocations(const Ops *ops)
{
    GPtrArray *allocations = g_ptr_array_new();
    for (GTreeNode *node = g_tree_node_first(ops->allocations); node; node = g_tree_node_next(node))
        g_ptr_array_add(allocations, g_tree_node_value(node));
    return allocations;
}

void ops_poison(Ops *ops, const Allocation *allocation)
{
    ops_mark_unwritten(ops, allocation);
    if (allocation->kind == MEMORY_DEVICE) {
        ops_own_fill(ops, allocation->line, allocation->address, allocation->bytes, POISON);
        return;
    }
    const uint32_t word = POISON;
    for (size_t at = 0; at < allocation->bytes / 4; at++)
        ((uint32_t *)allocation->address)[at] = word;
    memcpy((char *)allocation->address + allocation->bytes / 4 * 4, &word, allocation->bytes % 4);
}

char *pointer_name(Pointer pointer)
{
    const Allocation *allocation = pointer.allocation;
    if (!allocation)
        return pointer.offset ? g_strdup_printf("0x%" PRIx64, pointer.offset) : g_strdup("NULL");
    if (!pointer.offset)
        return g_strdup(allocation->name);
    bool in_bytes = allocation->element_bytes == 1 || pointer.offset % (int64_t)allocation->element_bytes;
    int64_t count = in_bytes ? pointer.offset : pointer.offset / (int64_t)allocation->element_bytes;
    return g_strdup_printf("%s %c %" PRId64 "%s", allocation->name, count < 0 ? '-' : '+', ABS(count),
                           in_bytes ? " bytes" : "");
}
