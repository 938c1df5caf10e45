// Every operation of a run goes through here, whatever asks for it and whichever device does it. Each is
// checked, explained if it fails, and put on the timeline. `line` is always the user's line that asks.
// One thread at a time may call in.
#pragma once

#include "runtime/compile/launch_check.h"
#include "runtime/ops/device.h"

enum { MAX_TIMED_OPERATIONS = 200000, SCRATCH_BYTES = 8 << 20 };

typedef struct Ops Ops;

typedef struct {
    char *name;
    int line, freed_line; // the second is 0 while it lives
    MemoryKind kind;
    Address address;
    size_t bytes, element_bytes;
    bool is_borrowed; // a module's variable or registered host memory, which ops neither guards nor frees
    // Something has written it, or could have. Only a program's buffers begin without this.
    bool may_be_written;
    uint32_t guard; // the word that its guard zones hold; 0 if it has none
    size_t guard_before, guard_after;
    int64_t guards_seen_at; // the launch count when they were last found whole
    GArray *launches;       // of LaunchShape: one for each line whose arguments pointed into it since then
    void *user_data;
} Allocation;

typedef struct {
    Allocation *allocation; // NULL for host memory that CUDA knows nothing of; `offset` is then the address
    int64_t offset;         // bytes; it may well lie outside
} Pointer;

// `rows` of `bytes` each. With one row the pitches do not matter.
typedef struct {
    int64_t bytes, rows, to_pitch, from_pitch;
} Extent;

typedef struct {
    char *name;
    DeviceStream *handle;
    bool nonblocking;
    int priority;
    guint index;   // its place in every clock
    GArray *clock; // see order.h
} Stream;

typedef struct {
    char *name;
    DeviceEvent *handle;
    // Of its last record:
    int line;
    char *stream_name;
    guint issued_before; // operations
    GArray *clock;
} Event;

typedef struct {
    LaunchShape shape;
    DeviceKernel *kernel;
    Stream *stream;
    void **arguments;
} LaunchRequest;

// Gets each part of the report as it is ready, on either of two threads but never on both at once.
typedef void (*NewsSender)(const Report *news, void *data);

Ops *ops_begin(Device *device, NewsSender send, void *data);
// Sends what news is left. Nothing but ops_free may follow.
void ops_finish(Ops *ops);
// Gives all memory, streams and events back to the device.
void ops_free(Ops *ops);

Device *ops_device(const Ops *ops);
// The fault that ended the run, or cudaSuccess.
cudaError_t ops_fault(const Ops *ops);
// For a run in which something writes memory and orders work behind ops' back, such as cuBLAS.
void ops_allow_unseen_work(Ops *ops);
// The news that is not yet sent, to add to. Nothing else in ops may be called until it is unlocked.
Report *ops_lock_news(Ops *ops);
void ops_unlock_news(Ops *ops);
void ops_send_news(Ops *ops);
// Adds findings, less those that a repeat has given before, and empties the list.
void ops_report(Ops *ops, GPtrArray *findings);

G_GNUC_PRINTF(6, 7)
void ops_find_related(Ops *ops, const char *severity, const char *kind, int line, int related_line,
                      const char *format, ...);
#define ops_find(ops, severity, kind, line, ...) ops_find_related(ops, severity, kind, line, 0, __VA_ARGS__)
// Counts repeats too, so it tells whether a call was explained.
int64_t ops_finding_count(const Ops *ops);
// Says what a run is busy with when no operation is in flight. `what` must outlast the run.
void ops_doing(Ops *ops, int line, const char *what);
// A program's own code is about to run, or has called in again.
void ops_host_runs(Ops *ops, bool runs);
// Passes a device's status through: a fault ends the run, and each failure gets a finding.
cudaError_t ops_settle(Ops *ops, int line, cudaError_t status, const char *what);

// NULL, with a finding, if there is no room.
Allocation *ops_allocate(Ops *ops, int line, MemoryKind kind, size_t bytes, const char *name,
                         size_t element_bytes);
Allocation *ops_borrow(Ops *ops, int line, Address address, size_t bytes, const char *name,
                       size_t element_bytes);
// All work must have finished. It is remembered for a while, so that a later use can be named.
void ops_release(Ops *ops, int line, Allocation *allocation);
// In the allocation that holds the address or ends at it; failing that, in the last freed one that did.
Pointer ops_pointer(const Ops *ops, Address address);
// Those that live, by address. The caller frees the array.
GPtrArray *ops_allocations(const Ops *ops);
// Says that nothing has written it, and that only operations and kernels will.
void ops_mark_unwritten(Ops *ops, const Allocation *allocation);
// The same, and fills it with poison.
void ops_poison(Ops *ops, const Allocation *allocation);
// "y", "y + 100", "NULL" or "0x7f3a..."
char *pointer_name(Pointer pointer);

// Without a stream these wait as cudaMemcpy and cudaMemset do.
cudaError_t ops_copy(Ops *ops, int line, Pointer to, Pointer from, Extent extent, Stream *stream);
cudaError_t ops_copy_array(Ops *ops, int line, ArrayCopy copy, const char *array_name, Stream *stream);
// `width` is that of the value: 1, or 4 for the Driver API's words.
cudaError_t ops_memset(Ops *ops, int line, Pointer to, int64_t value, int width, Extent extent,
                       Stream *stream);
cudaError_t ops_launch(Ops *ops, const LaunchRequest *request);
// Reports writes just outside any buffer since the last check. All work must have finished.
void ops_check_guards(Ops *ops);

Stream *ops_default_stream(Ops *ops);
// NULL, with a finding, if the device refuses.
Stream *ops_create_stream(Ops *ops, int line, const char *name, bool nonblocking, int priority);
Event *ops_create_event(Ops *ops, int line, const char *name);
void ops_destroy_stream(Ops *ops, Stream *stream);
void ops_destroy_event(Ops *ops, Event *event);
cudaError_t ops_record(Ops *ops, int line, Event *event, Stream *stream);
cudaError_t ops_wait(Ops *ops, int line, Stream *stream, const Event *event);
// Both events must have been reached. Reports the time, and what is doubtful about it.
cudaError_t ops_elapsed(Ops *ops, int line, const Event *from, const Event *to, double *ms);
// With no stream, for the whole device.
cudaError_t ops_sync(Ops *ops, int line, Stream *stream);
cudaError_t ops_sync_event(Ops *ops, int line, const Event *event);
// As the two before, but cudaErrorNotReady in place of waiting.
cudaError_t ops_query(Ops *ops, int line, Stream *stream);
cudaError_t ops_query_event(Ops *ops, int line, const Event *event);
// Whether the program has made sure that the event has been reached.
bool ops_has_waited_for(const Ops *ops, const Event *event);
// Reports work that the host has not waited for, and returns whether there is any.
bool ops_check_pending(Ops *ops);

// warpbox's own work goes on a stream that orders with no other, and stays off the timeline. Each of these
// has finished when it returns, and a failure has been reported on `line`.
bool ops_own_copy(Ops *ops, int line, Address to, Address from, size_t bytes);
bool ops_own_fill(Ops *ops, int line, Address to, size_t bytes, uint32_t word);
bool ops_own_launch(Ops *ops, int line, DeviceKernel *kernel, int64_t blocks, int threads, void **arguments);
// ops_own_copy in two steps.
void ops_own_prefetch(Ops *ops, Address to, Address from, size_t bytes);
bool ops_own_wait(Ops *ops, int line);
// At least `bytes` of pinned or device memory, until the next call for that kind; 0 if there is no room.
Address ops_scratch(Ops *ops, int line, MemoryKind kind, size_t bytes);

static inline Extent one_row(int64_t bytes)
{
    return (Extent){.bytes = bytes, .rows = 1};
}

static inline Address pointer_address(Pointer pointer)
{
    return (pointer.allocation ? pointer.allocation->address : 0) + pointer.offset;
}

static inline MemoryKind pointer_kind(Pointer pointer)
{
    return pointer.allocation ? pointer.allocation->kind : MEMORY_PAGEABLE;
}
