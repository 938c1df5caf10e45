// What the files of ops share. Nothing outside runtime/ops/ includes this.
#pragma once

#include "runtime/ops/ops.h"

// An operation between its two timing events.
typedef struct {
    Operation *operation;
    Launch *launch; // NULL for a copy or memset
    DeviceEvent *start, *end;
    bool is_queued; // both events are recorded
} Timed;

struct Ops {
    Device *device;
    cudaError_t fault;
    GPtrArray *allocations, *streams, *events;
    Stream default_stream;
    DeviceStream *own_stream;
    Allocation scratch[2]; // by MemoryKind: device and pinned
    GHashTable *reported;  // findings so far, by kind and line

    // The launch that the CPU device is in.
    IncidentScene scene;
    bool scene_is_own, saw_fatal_incident;
    LaunchShape last_launch;

    // A second thread sends the news and watches long waits. The lock covers all below.
    GMutex lock;
    GCond wake;
    GThread *ticker;
    bool is_finishing;
    NewsSender send;
    void *send_data;
    Report *news;
    GQueue in_flight; // of Timed, in the order of issue
    GPtrArray *idle_events;
    DeviceEvent *origin;
    int64_t operation_count;
    const char *doing;
    int doing_line;
    double progress;
};

// Passes a device's status through: a fault ends the run, and each failure gets a finding.
cudaError_t ops_settle(Ops *ops, int line, cudaError_t status, const char *what);
void ops_observe(Ops *ops);

// Returns NULL past MAX_TIMED_OPERATIONS. It takes the operation and the launch.
Timed *timeline_begin(Ops *ops, Operation *operation, Launch *launch, const Stream *stream);
void timeline_end(Ops *ops, Timed *timed, const Stream *stream, cudaError_t status);
Operation *timeline_operation(int line, const char *kind, const char *label, const Stream *stream,
                              int64_t bytes);
// These two need the lock. The first moves what has finished into the news.
void timeline_collect(Ops *ops);
void timeline_abandon(Ops *ops);

enum { GUARD_BEFORE = 4 << 10, GUARD_AFTER = 64 << 10 };
void guards_set(Ops *ops, Allocation *allocation);
void allocation_release(Ops *ops, Allocation *allocation);
