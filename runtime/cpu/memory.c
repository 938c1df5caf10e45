#include "runtime/cpu/memory.h"

#include <sys/mman.h>

#include "runtime/cpu/lanes.h"

// A range that Linux leaves alone, so that a host that follows a device pointer crashes.
constexpr Address DEVICE_START = 0x2000'0000'0000;
constexpr Address DEVICE_END = 0x5000'0000'0000;

// The first allocations lie far apart, and later ones as near as lets an overrun be told.
enum { WIDE_SPACING = 64 << 20, WIDELY_SPACED = 4096, NARROW_SPACING = 4 * OVERRUN_REACH };
enum { GRANULE = 512, HUGE_PAGE = 2 << 20 };
enum { FREED_BYTES_KEPT = 256 << 20, FREED_KEPT = 1024 };

Memory memory_open(size_t limit)
{
    return (Memory){.allocations = g_ptr_array_new(), .limit = limit, .device_end = DEVICE_START};
}

static guint count_up_to(const Memory *memory, Address address)
{
    guint low = 0, high = memory->allocations->len;
    while (low < high) {
        guint middle = (low + high) / 2;
        if (((const Allocation *)memory->allocations->pdata[middle])->address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static Allocation *last_up_to(const Memory *memory, Address address)
{
    guint count = count_up_to(memory, address);
    return count ? memory->allocations->pdata[count - 1] : NULL;
}

static bool is_device_address(Address address)
{
    return address >= DEVICE_START && address < DEVICE_END;
}

// Addresses go round, so that a stale pointer stays stale for as long as can be. 0 if there is no room.
static Address next_device_address(Memory *memory, size_t capacity)
{
    u64 spacing = memory->allocations->len < WIDELY_SPACED ? WIDE_SPACING : NARROW_SPACING;
    Address end = memory->device_end;
    for (int laps = 0; laps < 2;) {
        Address address = round_up(end, spacing) + spacing;
        const Allocation *in_the_way = last_up_to(memory, address + capacity + spacing);
        if (address + capacity + spacing > DEVICE_END) {
            end = DEVICE_START;
            laps++;
        } else if (in_the_way && in_the_way->address + in_the_way->capacity > end) {
            end = in_the_way->address + in_the_way->capacity;
        } else {
            memory->device_end = address + capacity;
            return address;
        }
    }
    return 0;
}

// Memory that the host sees keeps the host's other data out of an overrun's reach.
static size_t margin(MemoryKind kind)
{
    return kind == MEMORY_DEVICE ? 0 : OVERRUN_REACH;
}

static Allocation *map_allocation(Memory *memory, MemoryKind kind, size_t capacity)
{
    Address address = kind == MEMORY_DEVICE ? next_device_address(memory, capacity) : 0;
    if (kind == MEMORY_DEVICE && !address)
        return NULL;
    size_t mapped = capacity + 2 * margin(kind);
    uint8_t *start = mmap(NULL, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return NULL;
    madvise(start, mapped, capacity >= HUGE_PAGE ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
    Allocation *allocation = g_new(Allocation, 1);
    *allocation = (Allocation){.host = start + margin(kind), .capacity = capacity, .kind = kind};
    allocation->address = address ? address : (Address)allocation->host;
    g_ptr_array_insert(memory->allocations, (gint)count_up_to(memory, allocation->address), allocation);
    return allocation;
}

static Allocation *take_freed(Memory *memory, GList *link)
{
    Allocation *allocation = link->data;
    g_queue_delete_link(&memory->freed, link);
    memory->freed_bytes -= allocation->capacity;
    allocation->freed = false;
    return allocation;
}

static Allocation *reuse_allocation(Memory *memory, MemoryKind kind, size_t capacity)
{
    for (GList *link = memory->freed.tail; link; link = link->prev) {
        const Allocation *freed = link->data;
        if (freed->kind == kind && freed->capacity >= capacity && freed->capacity / 2 <= capacity)
            return take_freed(memory, link);
    }
    return NULL;
}

Allocation *memory_allocate(Memory *memory, MemoryKind kind, size_t bytes)
{
    if (bytes > memory->limit - memory->used_bytes)
        return NULL;
    size_t capacity = round_up(MAX(bytes, 1), GRANULE);
    Allocation *allocation = memory->quarantines ? NULL : reuse_allocation(memory, kind, capacity);
    if (!allocation)
        allocation = map_allocation(memory, kind, capacity);
    if (!allocation)
        return NULL;
    allocation->bytes = bytes;
    memory->used_bytes += bytes;
    return allocation;
}

static void unmap_oldest_freed(Memory *memory)
{
    Allocation *oldest = take_freed(memory, memory->freed.head);
    munmap(oldest->host - margin(oldest->kind), oldest->capacity + 2 * margin(oldest->kind));
    g_ptr_array_remove_index(memory->allocations, count_up_to(memory, oldest->address) - 1);
    g_free(oldest);
}

void memory_release(Memory *memory, Address address)
{
    Allocation *allocation = last_up_to(memory, address);
    if (!allocation || allocation->address != address || allocation->freed)
        return;
    allocation->freed = true;
    allocation->symbol = NULL;
    memory->used_bytes -= allocation->bytes;
    memory->freed_bytes += allocation->capacity;
    g_queue_push_tail(&memory->freed, allocation);
    while (memory->freed_bytes > FREED_BYTES_KEPT || memory->freed.length > FREED_KEPT)
        unmap_oldest_freed(memory);
}

void memory_adopt(Memory *memory, Address address, size_t bytes)
{
    Allocation adopted = {.address = address,
                          .bytes = bytes,
                          .host = (uint8_t *)address,
                          .capacity = bytes,
                          .kind = MEMORY_PINNED};
    g_ptr_array_insert(memory->allocations, (gint)count_up_to(memory, address),
                       g_memdup2(&adopted, sizeof adopted));
}

void memory_forget(Memory *memory, Address address)
{
    g_free(g_ptr_array_remove_index(memory->allocations, count_up_to(memory, address) - 1));
}

static uint64_t distance(const Allocation *allocation, Address address)
{
    if (!allocation)
        return UINT64_MAX;
    if (address < allocation->address)
        return allocation->address - address;
    return address - allocation->address < allocation->bytes
               ? 0
               : address - allocation->address - allocation->bytes + 1;
}

const Allocation *memory_nearest(const Memory *memory, Address address, uint64_t reach)
{
    guint count = count_up_to(memory, address);
    const Allocation *below = count ? memory->allocations->pdata[count - 1] : NULL;
    const Allocation *above = count < memory->allocations->len ? memory->allocations->pdata[count] : NULL;
    const Allocation *nearest = distance(above, address) < distance(below, address) ? above : below;
    return distance(nearest, address) <= reach ? nearest : NULL;
}

void *memory_on_host(const Memory *memory, Address address, size_t bytes)
{
    if (!is_device_address(address))
        return (void *)address;
    const Allocation *allocation = last_up_to(memory, address);
    if (!allocation || !allocation_holds(allocation, address, bytes))
        return NULL;
    return allocation->host + (address - allocation->address);
}

MemoryKind memory_kind_at(const Memory *memory, Address address)
{
    const Allocation *allocation = memory_nearest(memory, address, 0);
    return allocation ? allocation->kind : MEMORY_PAGEABLE;
}
