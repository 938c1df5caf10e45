// A buffer's least, greatest and mean value, its plot, and what is NaN, unwritten or changed.
#pragma once

#include "runtime/report/report.h"
#include "runtime/source/facts.h"

typedef struct Summary Summary;

// The first summary does this if nothing has.
void summary_start_threads(void);

// `may_be_unwritten` is false for a buffer that was filled, in which the poison word is just a number.
Summary *summary_new(const ElementType *type, int64_t count, bool may_be_unwritten);
// Takes the elements in order, a multiple of 4 at a time until the last. They are compared with
// `previous` and, while they are in the cache, copied to `copy`. Either may be NULL.
void summary_add(Summary *summary, const guint8 *elements, int64_t count, const guint8 *previous,
                 guint8 *copy);
// Sets the figures of `info`, and frees the summary.
void summary_finish(Summary *summary, BufferInfo *info);
