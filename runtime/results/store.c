#include "runtime/results/store.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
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
    FIELD(StoredBuffer, has_failures, BOOL),
    FIELD(StoredBuffer, failures_offset, INT64),
    FIELD(StoredBuffer, may_be_unwritten, BOOL))
// clang-format on

int64_t store_half_bytes(void)
{
    static int64_t bytes = -1; // kept, as a program may change its limits
    struct rlimit file, addresses;
    if (bytes < 0 && getrlimit(RLIMIT_FSIZE, &file) == 0 && getrlimit(RLIMIT_AS, &addresses) == 0)
        bytes = (int64_t)MIN(MIN(file.rlim_cur / 2, addresses.rlim_cur / 8), (rlim_t)2 << 30) /
                getpagesize() * getpagesize();
    return bytes;
}

int store_create(void)
{
    int store = memfd_create("warpbox-results", MFD_CLOEXEC);
    return store >= 0 && ftruncate(store, 2 * store_half_bytes()) == 0 ? store : -1;
}

guint8 *store_map(int store)
{
    void *mapped =
        mmap(NULL, 2 * store_half_bytes(), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE, store, 0);
    return mapped == MAP_FAILED ? NULL : mapped;
}

void store_trim(int store, int half, const GPtrArray *buffers)
{
    int64_t used_to = half * store_half_bytes(), end = used_to + store_half_bytes();
    EACH (StoredBuffer, buffer, buffers) {
        used_to = MAX(used_to, buffer->offset + buffer->kept * buffer->type.size);
        if (buffer->has_failures)
            used_to = MAX(used_to, buffer->failures_offset + (buffer->count + 63) / 64 * 8);
    }
    if (used_to < end)
        fallocate(store, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, used_to, end - used_to);
}

ElementType *store_view_type(const char *name, int element_size)
{
    const struct {
        const char *name;
        int size, count;
        ScalarKind kind;
    } others[] = {
        {"hex", MIN(element_size & -element_size, element_size == 8 ? 8 : 4), 1, SCALAR_OPAQUE},
        {"half", 2, 1, SCALAR_HALF},
        {"bfloat16", 2, 1, SCALAR_BFLOAT},
        {"signed char", 1, 1, SCALAR_SIGNED},
        {"uchar3", 1, 3, SCALAR_UNSIGNED},
        {"uchar4", 1, 4, SCALAR_UNSIGNED},
        {"float2", 4, 2, SCALAR_REAL},
        {"float3", 4, 3, SCALAR_REAL},
        {"float4", 4, 4, SCALAR_REAL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        if (!g_str_equal(others[i].name, name) || others[i].size < 1)
            continue;
        ElementType *type = element_type_new();
        type->size = others[i].size * others[i].count;
        for (int k = 0; k < others[i].count; k++)
            element_type_add(type, others[i].count > 1 ? (char[]){'.', "xyzw"[k & 3], 0} : "",
                             k * others[i].size, others[i].size, others[i].kind);
        return type;
    }
    return element_type_built_in(name);
}

StoredBuffer *store_view(const GPtrArray *buffers, const char *name)
{
    g_auto(GStrv) words = g_strsplit(name && *name ? name : " ", STORE_VIEW_MARK, 2);
    EACH (StoredBuffer, buffer, buffers) {
        if (g_strcmp0(buffer->name, name) == 0)
            return record_copy(&stored_buffer_type, buffer);
        g_autoptr(ElementType) type = words[1] && g_str_equal(buffer->name, words[0])
                                          ? store_view_type(words[1], buffer->type.size)
                                          : NULL;
        if (!type)
            continue;
        StoredBuffer view = {.type = *type,
                             .offset = buffer->offset,
                             .kept = buffer->kept * buffer->type.size / type->size,
                             .previous_offset = buffer->previous_offset,
                             .previous_kept = buffer->previous_kept * buffer->type.size / type->size,
                             .may_be_unwritten = buffer->may_be_unwritten};
        return record_copy(&stored_buffer_type, &view);
    }
    return NULL;
}

void store_read_page(const guint8 *store, const GPtrArray *buffers, Page *page)
{
    g_autoptr(StoredBuffer) buffer = store_view(buffers, page->buffer);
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
