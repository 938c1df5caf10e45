// The buffers of the last two runs, in memory that the engine owns and its workers map, so that results
// outlive a worker and can be compared with the run before. Runs write into the two halves in turn.
#pragma once

#include "runtime/report/request.h"
#include "runtime/source/facts.h"

typedef struct StoredBuffer {
    char *name;
    ElementType type;
    int64_t offset; // in the store
    int64_t count, kept;
    int64_t previous_offset, previous_kept; // of the same buffer in the run before, if it had one
    bool may_be_unwritten;
    bool has_failures;
    int64_t failures_offset; // of a bit for each element, set where the last expect that failed did
} StoredBuffer;
DECLARE_RECORD(StoredBuffer, stored_buffer)

// 2 GiB, or less where the user's limits would not allow that.
int64_t store_half_bytes(void);
// A descriptor, or -1 with errno set. It takes no memory until it is written.
int store_create(void);
// The whole store, or NULL.
guint8 *store_map(int store);
// Gives back the memory of a half past what `buffers` use of it.
void store_trim(int store, int half, const GPtrArray *buffers);

// "x as float" names the bytes of x, read as floats.
#define STORE_VIEW_MARK " as "
// A type that bytes can be read as, or "hex" for elements of that size. NULL for any other name.
ElementType *store_view_type(const char *name, int element_size);
// A copy of the buffer of that name, perhaps as another type; or NULL.
StoredBuffer *store_view(const GPtrArray *buffers, const char *name);
// Sets the page's values and marks.
void store_read_page(const guint8 *store, const GPtrArray *buffers, Page *page);
