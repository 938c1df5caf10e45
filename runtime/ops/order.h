// What CUDA's rules say has happened before what, whatever the timing of this run. A clock holds, for each
// stream, how many of its operations are known to have finished by some point.
#pragma once

#include "runtime/ops/ops.h"

// An operation, as the order knows it.
typedef struct {
    guint stream;
    int64_t number; // in its stream, from 1
    int line;
    const char *kind; // as Operation.operation
    const char *label, *stream_name;
    double ms; // once it has been collected
} Issued;

typedef struct {
    GArray *host;     // what the host has waited for
    GArray *blocking; // all that was issued to streams that the default one waits for
    GArray *all;
    GArray *history;      // of Issued: the first MAX_TIMED_OPERATIONS
    GArray *free_indexes; // of destroyed streams
    GStringChunk *names;
} Order;

Order order_new(void);
void order_clear(Order *order);
void order_add_stream(Order *order, Stream *stream);
void order_remove_stream(Order *order, Stream *stream);

// Moves the stream past all that its next operation must wait for.
void order_advance(Order *order, Stream *stream, const Stream *default_stream);
// Advances, and counts an operation. Returns its place in the history, or -1 past the end of that.
int order_issue(Order *order, Stream *stream, const Stream *default_stream, const Operation *operation);

GArray *clock_new(void);
void clock_join(GArray *into, const GArray *other);
bool clock_covers(const GArray *clock, const Issued *operation);
