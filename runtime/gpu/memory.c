#include "runtime/gpu/memory.h"

#include "runtime/gpu/driver.h"

enum { POOL_BYTES = 256 << 20, POOL_BLOCKS = 64 };

typedef struct {
    Address address;
    MemoryKind kind;
    size_t bytes;
} Block;

static GHashTable *in_use; // of Block, by address
static GQueue pool;        // of Block, newest first
static size_t pooled_bytes;

static void shrink_pool(size_t bytes, guint blocks)
{
    while (pooled_bytes > bytes || pool.length > blocks) {
        g_autofree Block *block = g_queue_pop_tail(&pool);
        pooled_bytes -= block->bytes;
        if (block->kind == MEMORY_PINNED)
            driver.cuMemFreeHost((void *)block->address);
        else
            driver.cuMemFree(block->address);
    }
}

static Block *take_pooled(MemoryKind kind, size_t bytes)
{
    for (GList *link = pool.head; link; link = link->next) {
        Block *block = link->data;
        if (block->kind == kind && block->bytes == bytes) {
            g_queue_delete_link(&pool, link);
            pooled_bytes -= bytes;
            return block;
        }
    }
    return NULL;
}

static CUresult allocate_new(Block *block)
{
    CUdeviceptr address = 0;
    void *host = NULL;
    CUresult status;
    switch (block->kind) {
    case MEMORY_PINNED: status = driver.cuMemHostAlloc(&host, block->bytes, CU_MEMHOSTALLOC_DEVICEMAP); break;
    case MEMORY_MANAGED:
        status = driver.cuMemAllocManaged(&address, block->bytes, CU_MEM_ATTACH_GLOBAL);
        break;
    default: status = driver.cuMemAlloc(&address, block->bytes);
    }
    block->address = host ? (Address)host : address;
    return status;
}

cudaError_t gpu_allocate(Device *, MemoryKind kind, size_t bytes, Address *address)
{
    if (!in_use)
        in_use = g_hash_table_new(g_int64_hash, g_int64_equal);
    Block *block = take_pooled(kind, bytes);
    if (!block) {
        Block wanted = {.kind = kind, .bytes = bytes};
        CUresult status = allocate_new(&wanted);
        if (status == CUDA_ERROR_OUT_OF_MEMORY && pool.length) {
            shrink_pool(0, 0);
            status = allocate_new(&wanted);
        }
        if (status != CUDA_SUCCESS)
            return runtime_status(status);
        block = g_memdup2(&wanted, sizeof wanted);
    }
    g_hash_table_insert(in_use, &block->address, block);
    *address = block->address;
    return cudaSuccess;
}

void gpu_release(Device *, MemoryKind, Address address)
{
    Block *block = g_hash_table_lookup(in_use, &address);
    g_hash_table_remove(in_use, &address);
    // cuMemFree would wait for work that uses the block, so its next owner must not meet any.
    driver.cuCtxSynchronize();
    if (block->bytes > POOL_BYTES)
        g_queue_push_tail(&pool, block);
    else
        g_queue_push_head(&pool, block);
    pooled_bytes += block->bytes;
    shrink_pool(POOL_BYTES, POOL_BLOCKS);
}
