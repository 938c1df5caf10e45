#include "runtime/results/store.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtime/results/values.h"

enum { MAX_PAGE_ELEMENTS = 16384 };

// clang-format off
DEFINE_RECORD(StoredBuffer, stored_buffer,
    FIELD(StoredBuffer, name, TEXT),
    FIELD(StoredBuffer, type, RECORD, .record = &element_type_type),
    FIELD(StoredBuffer, offset, INT64),
    FIELD(StoredBuffer, count, INT64),
    FIELD(StoredBuffer, kept, INT64),
    FIELD(StoredBuffer, previous_offset, INT64),
    FIELD(StoredBuffer, previous_kept, INT64),
    FIELD(StoredBuffer, may_be_unwritten, BOOL))
// clang-format on

int store_create(void)
{
    int store = memfd_create("warpbox-results", MFD_CLOEXEC);
    return store >= 0 && ftruncate(store, 2 * STORE_HALF_BYTES) == 0 ? store : -1;
}

guint8 *store_map(int store)
{
    void *mapped =
        mmap(NULL, 2 * STORE_HALF_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE, store, 0);
    return mapped == MAP_FAILED ? NULL : mapped;
}

void store_trim(int store, int half, const GPtrArray *buffers)
{
    int64_t used_to = half * STORE_HALF_BYTES, end = used_to + STORE_HALF_BYTES;
    EACH (StoredBuffer, buffer, buffers)
        used_to = MAX(used_to, buffer->offset + buffer->kept * buffer->type.size);
    if (used_to < end)
        fallocate(store, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, used_to, end - used_to);
}

void store_read_page(const guint8 *store, const GPtrArray *buffers, Page *page)
{
    const StoredBuffer *buffer = NULL;
    EACH (StoredBuffer, candidate, buffers)
        if (g_strcmp0(candidate->name, page->buffer) == 0)
            buffer = candidate;
    int64_t available = buffer && store && page->first >= 0 ? buffer->kept - page->first : 0;
    page->count = (int)CLAMP(MIN(available, page->count), 0, MAX_PAGE_ELEMENTS);
    page->values = g_new0(char *, page->count + 1);
    page->marks = g_strnfill(page->count, MARK_PLAIN);
    for (int i = 0; buffer && i < page->count; i++) {
        const guint8 *elements = store + buffer->offset;
        size_t size = buffer->type.size, offset = (page->first + i) * size;
        if (buffer->may_be_unwritten &&
            element_is_unwritten(&buffer->type, elements, buffer->kept * size, offset))
            page->marks[i] = MARK_UNWRITTEN;
        else if (page->first + i < buffer->previous_kept &&
                 memcmp(elements + offset, store + buffer->previous_offset + offset, size) != 0)
            page->marks[i] = MARK_CHANGED;
        page->values[i] = page->marks[i] == MARK_UNWRITTEN ? g_strdup(UNWRITTEN_TEXT)
                                                           : element_text(&buffer->type, elements + offset);
    }
}
