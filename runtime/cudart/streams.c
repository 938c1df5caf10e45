// Streams and events. Their handles are the device's own, so NVIDIA's libraries can be given them.
#include "runtime/cudart/sites.h"
#include "runtime/cudart/state.h"

enum { HIGHEST_PRIORITY = -5 };

static thread_local cudaStream_t per_thread_stream;

static cudaError_t add_stream(cudaStream_t *handle, const char *name, bool nonblocking, int priority)
{
    Stream *stream = ops_create_stream(program.ops, program.line, name, nonblocking, priority);
    if (!stream)
        return cudaErrorMemoryAllocation;
    g_hash_table_insert(program.streams, stream->handle, stream);
    return GIVE(handle, (cudaStream_t)stream->handle);
}

cudaError_t stream_create(cudaStream_t *handle, unsigned flags, int priority)
{
    g_autofree char *name = sites_new_name(program.line, "stream");
    return !handle || flags > cudaStreamNonBlocking
               ? cudaErrorInvalidValue
               : add_stream(handle, name, flags, CLAMP(priority, HIGHEST_PRIORITY, 0));
}

cudaError_t stream_find(const cudaStream_t *handle, Stream **stream)
{
    if (handle && *handle == cudaStreamPerThread &&
        !g_hash_table_contains(program.streams, per_thread_stream))
        add_stream(&per_thread_stream, "per-thread", false, 0);
    *stream = !handle ? NULL
              : !*handle || *handle == cudaStreamLegacy
                  ? ops_default_stream(program.ops)
                  : g_hash_table_lookup(program.streams,
                                        *handle == cudaStreamPerThread ? per_thread_stream : *handle);
    if (*stream || !handle)
        return cudaSuccess;
    return REFUSE(cudaErrorInvalidResourceHandle, "api",
                  "This call is given a stream that was never made, or has been destroyed. Make it with "
                  "cudaStreamCreate first.");
}

const char *stream_name(cudaStream_t handle)
{
    const Stream *stream = g_hash_table_lookup(program.streams, handle);
    return stream                                  ? stream->name
           : !handle || handle == cudaStreamLegacy ? "default"
           : handle == cudaStreamPerThread         ? "per-thread"
                                                   : "stream";
}

static cudaError_t stream_destroy(cudaStream_t handle)
{
    Stream *stream = g_hash_table_lookup(program.streams, handle);
    if (!stream)
        return cudaErrorInvalidResourceHandle;
    g_hash_table_remove(program.streams, handle);
    ops_destroy_stream(program.ops, stream);
    return cudaSuccess;
}

cudaError_t stream_wait(cudaStream_t handle, bool only_ask)
{
    Stream *stream;
    cudaError_t status = stream_find(&handle, &stream);
    return status ? status : (only_ask ? ops_query : ops_sync)(program.ops, program.line, stream);
}

cudaError_t stream_call(cudaStream_t handle, cudaHostFn_t function, void *data)
{
    Stream *stream;
    cudaError_t status = function ? stream_find(&handle, &stream) : cudaErrorInvalidValue;
    return status ? status : program.device->call_host(program.device, stream->handle, function, data);
}

static cudaError_t event_find(cudaEvent_t handle, ProgramEvent **event)
{
    if ((*event = g_hash_table_lookup(program.events, handle)))
        return cudaSuccess;
    return REFUSE(cudaErrorInvalidResourceHandle, "api",
                  "This call is given an event that was never made, or has been destroyed. Make it with "
                  "cudaEventCreate first.");
}

const char *event_name(cudaEvent_t handle)
{
    const ProgramEvent *event = g_hash_table_lookup(program.events, handle);
    return event ? event->event->name : "event";
}

cudaError_t event_create(cudaEvent_t *handle, unsigned flags)
{
    if (!handle || flags > (cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess))
        return cudaErrorInvalidValue;
    g_autofree char *name = sites_new_name(program.line, "event");
    ProgramEvent made = {ops_create_event(program.ops, program.line, name),
                         .is_timed = !(flags & cudaEventDisableTiming)};
    if (!made.event)
        return cudaErrorMemoryAllocation;
    g_hash_table_insert(program.events, made.event->handle, g_memdup2(&made, sizeof made));
    return GIVE(handle, (cudaEvent_t)made.event->handle);
}

static cudaError_t event_destroy(cudaEvent_t handle)
{
    ProgramEvent *event;
    cudaError_t status = event_find(handle, &event);
    if (status == cudaSuccess)
        ops_destroy_event(program.ops, event->event);
    g_hash_table_remove(program.events, handle);
    return status;
}

cudaError_t event_record(cudaEvent_t handle, cudaStream_t stream_handle)
{
    ProgramEvent *event;
    Stream *stream;
    cudaError_t status = event_find(handle, &event);
    if (status || (status = stream_find(&stream_handle, &stream)))
        return status;
    event->is_recorded = true;
    return ops_record(program.ops, program.line, event->event, stream);
}

cudaError_t stream_wait_event(cudaStream_t handle, cudaEvent_t event_handle)
{
    ProgramEvent *event;
    Stream *stream;
    cudaError_t status = event_find(event_handle, &event);
    if (status || (status = stream_find(&handle, &stream)))
        return status;
    return ops_wait(program.ops, program.line, stream, event->event);
}

cudaError_t event_wait(cudaEvent_t handle, bool only_ask)
{
    ProgramEvent *event;
    cudaError_t status = event_find(handle, &event);
    return status ? status
                  : (only_ask ? ops_query_event : ops_sync_event)(program.ops, program.line, event->event);
}

cudaError_t event_elapsed(float *ms, cudaEvent_t from, cudaEvent_t to)
{
    ProgramEvent *events[2];
    cudaError_t status = ms ? event_find(from, &events[0]) : cudaErrorInvalidValue;
    if (status || (status = event_find(to, &events[1])))
        return status;
    for (size_t i = 0; i < G_N_ELEMENTS(events); i++) {
        const char *name = events[i]->event->name;
        if (!events[i]->is_recorded)
            return REFUSE(cudaErrorInvalidResourceHandle, "timing",
                          "No time is given: %s has never been recorded. Call cudaEventRecord on it first.",
                          name);
        if (!events[i]->is_timed)
            return REFUSE(cudaErrorInvalidResourceHandle, "timing",
                          "No time is given: %s was made with cudaEventDisableTiming.", name);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(events); i++) {
        const Event *event = events[i]->event;
        bool is_waited_for = ops_has_waited_for(program.ops, event);
        status = program.device->query(program.device, event->handle);
        if (status == cudaErrorNotReady)
            return REFUSE(status, "timing",
                          "No time is given (cudaErrorNotReady): the device has not reached %s yet. Call "
                          "cudaEventSynchronize(%s) first.",
                          event->name, event->name);
        if (!is_waited_for)
            ops_find(program.ops, SEVERITY_WARNING, "timing", program.line,
                     "Nothing waits for %s, so on a GPU this may fail with "
                     "cudaErrorNotReady and give no time. Call cudaEventSynchronize(%s) first.",
                     event->name, event->name);
    }
    double measured = 0;
    status = ops_elapsed(program.ops, program.line, events[0]->event, events[1]->event, &measured);
    return status ? status : GIVE(ms, (float)measured);
}

cudaError_t stream_destroy_call(CallKind kind, const char *call, cudaStream_t handle)
{
    g_autofree char *name = NULL;
    CALL_AS(kind, call, (name = g_strdup(stream_name(handle)), stream_destroy(handle)), "t", name);
}

cudaError_t event_destroy_call(CallKind kind, const char *call, cudaEvent_t handle)
{
    g_autofree char *name = NULL;
    CALL_AS(kind, call, (name = g_strdup(event_name(handle)), event_destroy(handle)), "t", name);
}

void streams_reset(void)
{
    g_autoptr(GList) streams = g_hash_table_get_keys(program.streams);
    g_autoptr(GList) events = g_hash_table_get_keys(program.events);
    for (GList *link = streams; link; link = link->next)
        stream_destroy(link->data);
    for (GList *link = events; link; link = link->next)
        event_destroy(link->data);
}

typedef struct {
    cudaStream_t stream;
    cudaStreamCallback_t function;
    void *data;
} Callback;

static void call_back(void *data)
{
    g_autofree Callback *callback = data;
    callback->function(callback->stream, cudaSuccess, callback->data);
}

static cudaError_t describe_stream(cudaStream_t handle, unsigned *flags, int *priority)
{
    Stream *stream;
    cudaError_t status = stream_find(&handle, &stream);
    return status ? status : flags ? GIVE(flags, stream->nonblocking) : GIVE(priority, stream->priority);
}

cudaError_t cudaStreamCreate(cudaStream_t *pStream)
{
    CALL(stream_create(pStream, 0, 0), "S", pStream);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *pStream, unsigned flags)
{
    CALL(stream_create(pStream, flags, 0), "Si", pStream, flags);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *pStream, unsigned flags, int priority)
{
    CALL(stream_create(pStream, flags, priority), "Sii", pStream, flags, priority);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *leastPriority, int *greatestPriority)
{
    CALL(((void)GIVE(leastPriority, 0), (void)GIVE(greatestPriority, HIGHEST_PRIORITY), cudaSuccess), "");
}

cudaError_t cudaStreamGetFlags(cudaStream_t hStream, unsigned *flags)
{
    CALL(describe_stream(hStream, flags, NULL), "s", hStream);
}

cudaError_t cudaStreamGetPriority(cudaStream_t hStream, int *priority)
{
    CALL(describe_stream(hStream, NULL, priority), "s", hStream);
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, enum cudaStreamCaptureStatus *pCaptureStatus)
{
    CALL(GIVE(pCaptureStatus, cudaStreamCaptureStatusNone), "s", stream);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    return stream_destroy_call(RUNTIME_CALL, __func__, stream);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    CALL(stream_wait(stream, false), "s", stream);
}

cudaError_t cudaStreamQuery(cudaStream_t stream)
{
    CALL(stream_wait(stream, true), "s", stream);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags)
{
    CALL(stream_wait_event(stream, event), "sei", stream, event, flags);
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t fn, void *userData)
{
    CALL(stream_call(stream, fn, userData), "s", stream);
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void *userData,
                                  unsigned flags)
{
    CALL(flags || !callback
             ? cudaErrorInvalidValue
             : stream_call(stream, call_back,
                           g_memdup2(&(Callback){stream, callback, userData}, sizeof(Callback))),
         "s", stream);
}

cudaError_t cudaEventCreate(cudaEvent_t *event)
{
    CALL(event_create(event, 0), "E", event);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags)
{
    CALL(event_create(event, flags), "Ei", event, flags);
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    return event_destroy_call(RUNTIME_CALL, __func__, event);
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    CALL(event_record(event, stream), "es", event, stream);
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags)
{
    CALL(event_record(event, stream), "esi", event, stream, flags);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    CALL(event_wait(event, false), "e", event);
}

cudaError_t cudaEventQuery(cudaEvent_t event)
{
    CALL(event_wait(event, true), "e", event);
}

cudaError_t cudaEventElapsedTime(float *ms, cudaEvent_t start, cudaEvent_t end)
{
    CALL(event_elapsed(ms, start, end), "fee", ms, start, end);
}

// A stream's attributes are hints about the cache and about waiting, which change no result.
static cudaError_t stream_hint(cudaStream_t handle)
{
    Stream *stream;
    ops_find(program.ops, SEVERITY_NOTE, "api", program.line,
             "warpbox does not pass a stream's attributes on, so its times are those without them.");
    return stream_find(&handle, &stream);
}

cudaError_t cudaStreamSetAttribute(cudaStream_t hStream, cudaStreamAttrID attr,
                                   const cudaStreamAttrValue *value)
{
    CALL(value ? stream_hint(hStream) : cudaErrorInvalidValue, "si", hStream, attr);
}
