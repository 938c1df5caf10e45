#include "runtime/cpu/heap.h"

#include "runtime/cpu/lanes.h"

enum { HEAP_ALIGN = 16 };

static int compare_offsets(const void *a, const void *b)
{
    return (a > b) - (a < b);
}

void heap_prepare(Heap *heap, Memory *memory)
{
    if (!heap->space)
        heap->space = memory_allocate(memory, MEMORY_DEVICE, heap->bytes);
    if (!heap->taken)
        heap->taken = g_tree_new(compare_offsets);
}

static bool find_gap(Heap *heap, size_t from, size_t bytes)
{
    GTreeNode *next = g_tree_lower_bound(heap->taken, GSIZE_TO_POINTER(from));
    for (; next && GPOINTER_TO_SIZE(g_tree_node_key(next)) - from < bytes; next = g_tree_node_next(next))
        from = GPOINTER_TO_SIZE(g_tree_node_key(next)) + GPOINTER_TO_SIZE(g_tree_node_value(next));
    if (heap->bytes - from < bytes)
        return false;
    heap->cursor = from;
    return true;
}

Address heap_allocate(Heap *heap, size_t bytes)
{
    if (!heap->space || bytes > heap->bytes)
        return 0;
    bytes = round_up(MAX(bytes, 1), HEAP_ALIGN);
    Address address = 0;
    g_mutex_lock(&heap->lock);
    bool may_fit = !heap->refused || bytes < heap->refused;
    if (may_fit && (find_gap(heap, heap->cursor, bytes) || find_gap(heap, 0, bytes))) {
        g_tree_insert(heap->taken, GSIZE_TO_POINTER(heap->cursor), GSIZE_TO_POINTER(bytes));
        address = heap->space->address + heap->cursor;
        heap->cursor += bytes;
    } else if (may_fit) {
        heap->refused = bytes;
    }
    g_mutex_unlock(&heap->lock);
    return address;
}

bool heap_release(Heap *heap, Address address)
{
    g_mutex_lock(&heap->lock);
    bool known = heap->space && g_tree_remove(heap->taken, GSIZE_TO_POINTER(address - heap->space->address));
    heap->refused = 0;
    g_mutex_unlock(&heap->lock);
    return known;
}
