// What ops tells a checker of a run, besides what the device's probe does.
#pragma once

#include "runtime/ops/order.h"

// An operation that is about to be carried out.
typedef struct {
    int line;
    const char *kind, *label; // as in Operation
    bool is_launch;
    Pointer to, from; // a side that is no memory, such as a memset's source, is all zeros
    Extent extent;
    bool is_async, host_waits;
} Deed;

// Any hook may be NULL.
typedef struct {
    void *data;
    void (*unwritten)(void *data, const Allocation *allocation);
    void (*released)(void *data, const Allocation *allocation);
    // The stream's clock covers the operation itself, and all that it is ordered after.
    void (*issued)(void *data, const Issued *issued, const Stream *stream, const Deed *deed);
    void (*launched)(void *data); // the CPU device has run a launch that was issued
    void (*host_runs)(void *data, bool runs);
} Watcher;

void ops_watch(Ops *ops, Watcher watcher);
const Order *ops_order(const Ops *ops);
