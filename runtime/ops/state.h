// What the files of ops share. Nothing outside runtime/ops/ includes this.
#pragma once

#include "runtime/ops/bench.h"
#include "runtime/ops/watcher.h"

// An operation between its two timing events.
typedef struct {
    Operation *operation;
    Launch *launch; // NULL for a copy or memset
    DeviceEvent *start, *end;
    bool is_queued; // both events are recorded
    bool is_held;   // its stream waited until they were
    int place;      // in the order's history
} Timed;

struct Ops {
    Device *device;
    cudaError_t fault;
    bool has_unseen_work, may_lose_lines;
    double printf_calls;    // the most since the host last waited for all
    bool may_hide_pointers; // a kernel was given memory that the host can write, and so any pointer
    GTree *allocations;     // by address
    GQueue freed;           // of Allocation, the last freed first
    int64_t bytes_held[2];  // on the GPU, and on the host
    int64_t launch_count, elapsed_count, finding_count;
    GPtrArray *streams;
    GHashTable *events;
    Order order;
    Watcher watcher;
    Stream default_stream;
    DeviceStream *own_stream;
    cudaError_t prefetched;
    Allocation scratch[2]; // by MemoryKind: device and pinned
    GHashTable *reported;  // findings so far, by kind and line
    Bench *bench;          // NULL unless the run is benched
    bool is_in_span;       // an event has been recorded, and no time read since
    int lapsed_holds;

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

void ops_observe(Ops *ops);
// Tells the watcher of the operation that has just been issued to the stream.
void watcher_tell(Ops *ops, const Stream *stream, Deed deed);

// Returns NULL past MAX_TIMED_OPERATIONS. It takes the operation and the launch.
Timed *timeline_begin(Ops *ops, Operation *operation, Launch *launch, Stream *stream);
void timeline_end(Ops *ops, Timed *timed, const Stream *stream, cudaError_t status);
Operation *timeline_operation(int line, const char *kind, const char *label, const Stream *stream,
                              int64_t bytes);
// These three need the lock. The second moves what has finished into the news.
void news_send(Ops *ops);
void timeline_collect(Ops *ops);
void timeline_abandon(Ops *ops);

void guards_set(Ops *ops, Allocation *allocation);
void guards_check(Ops *ops, Allocation *allocation);
bool ops_has_reported(Ops *ops, const char *kind, int line);
// The live one that holds the address or ends at it, or NULL.
Allocation *allocation_at(const Ops *ops, Address address);
void memory_end(Ops *ops);
// What the host knows to have finished once it has waited for the stream.
const GArray *stream_end(Ops *ops, Stream *stream);
