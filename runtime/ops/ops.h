// Every operation of a run goes through here, whatever asks for it and whichever device does it. Each is
// checked, explained if it fails, and put on the timeline. `line` is always the user's line that asks.
#pragma once

#include "runtime/compile/launch_check.h"
#include "runtime/ops/device.h"

enum { MAX_TIMED_OPERATIONS = 200000, SCRATCH_BYTES = 4 << 20 };

typedef struct Ops Ops;

typedef struct {
    char *name;
    int line;
    MemoryKind kind;
    Address address;
    size_t bytes, element_bytes;
    bool is_borrowed; // a module's variable, which ops neither guards nor frees
    uint32_t guard;   // the word that its guard zones hold; 0 if it has none
    GArray *launches; // of LaunchShape: one for each line whose arguments pointed into it
} Allocation;

typedef struct {
    Allocation *allocation;
    int64_t offset; // bytes; it may well lie outside
} Pointer;

typedef struct {
    char *name;
    DeviceStream *handle;
} Stream;

typedef struct {
    char *name;
    DeviceEvent *handle;
} Event;

typedef struct {
    LaunchShape shape;
    DeviceKernel *kernel;
    const Stream *stream;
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
// The news that is not yet sent, to add to. Nothing else in ops may be called until it is unlocked.
Report *ops_lock_news(Ops *ops);
void ops_unlock_news(Ops *ops);
// Adds findings, less those that a repeat has given before, and empties the list.
void ops_report(Ops *ops, GPtrArray *findings);
G_GNUC_PRINTF(5, 6)
void ops_find(Ops *ops, const char *severity, const char *kind, int line, const char *format, ...);
// Says what a run is busy with when no operation is in flight. `what` must outlast the run.
void ops_doing(Ops *ops, int line, const char *what);

// NULL, with a finding, if there is no room.
Allocation *ops_allocate(Ops *ops, int line, MemoryKind kind, size_t bytes, const char *name,
                         size_t element_bytes);
Allocation *ops_borrow(Ops *ops, int line, Address address, size_t bytes, const char *name,
                       size_t element_bytes);
// Marks it as never written.
void ops_poison(Ops *ops, const Allocation *allocation);
// Without a stream these wait as cudaMemcpy and cudaMemset do.
cudaError_t ops_copy(Ops *ops, int line, Pointer to, Pointer from, int64_t bytes, const Stream *stream);
cudaError_t ops_memset(Ops *ops, int line, Pointer to, int64_t value, int64_t bytes, const Stream *stream);
cudaError_t ops_launch(Ops *ops, const LaunchRequest *request);
// Reports writes just outside any buffer since the last check. All work must have finished.
void ops_check_guards(Ops *ops);

const Stream *ops_default_stream(const Ops *ops);
// NULL, with a finding, if the device refuses.
Stream *ops_create_stream(Ops *ops, int line, const char *name, bool nonblocking);
Event *ops_create_event(Ops *ops, int line, const char *name);
cudaError_t ops_record(Ops *ops, int line, const Event *event, const Stream *stream);
cudaError_t ops_wait(Ops *ops, int line, const Stream *stream, const Event *event);
// Waits for both events, and reports the time between them.
cudaError_t ops_elapsed(Ops *ops, int line, const Event *from, const Event *to);
// With no stream, for the whole device.
cudaError_t ops_sync(Ops *ops, int line, const Stream *stream);

// warpbox's own work goes on a stream that orders with no other, and stays off the timeline. Each of these
// has finished when it returns, and a failure has been reported on `line`.
bool ops_own_copy(Ops *ops, int line, Address to, Address from, size_t bytes);
bool ops_own_fill(Ops *ops, int line, Address to, size_t bytes, uint32_t word);
bool ops_own_launch(Ops *ops, int line, DeviceKernel *kernel, int64_t blocks, int threads, void **arguments);
// At least `bytes` of pinned or device memory, until the next call for that kind; 0 if there is no room.
Address ops_scratch(Ops *ops, int line, MemoryKind kind, size_t bytes);
