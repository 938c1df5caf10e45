// Streams, events and waiting.
#include "runtime/ops/state.h"

Stream *ops_default_stream(Ops *ops)
{
    return &ops->default_stream;
}

Stream *ops_create_stream(Ops *ops, int line, const char *name, bool nonblocking, int priority)
{
    DeviceStream *handle;
    if (ops_settle(ops, line, ops->device->create_stream(ops->device, nonblocking, priority, &handle),
                   "Making a stream"))
        return NULL;
    Stream *stream = g_memdup2(
        &(Stream){g_strdup(name), handle, .nonblocking = nonblocking, .priority = priority}, sizeof *stream);
    order_add_stream(&ops->order, stream);
    g_ptr_array_add(ops->streams, stream);
    return stream;
}

void ops_destroy_stream(Ops *ops, Stream *stream)
{
    bench_drop_tape(ops);
    g_ptr_array_remove_fast(ops->streams, stream);
    ops->device->destroy_stream(ops->device, stream->handle);
    order_remove_stream(&ops->order, stream);
    g_free(stream->name);
    g_free(stream);
}

Event *ops_create_event(Ops *ops, int line, const char *name)
{
    DeviceEvent *handle;
    if (ops_settle(ops, line, ops->device->create_event(ops->device, &handle), "Making an event"))
        return NULL;
    Event *event = g_memdup2(&(Event){g_strdup(name), handle, .clock = clock_new()}, sizeof *event);
    g_hash_table_add(ops->events, event);
    return event;
}

void ops_destroy_event(Ops *ops, Event *event)
{
    g_hash_table_remove(ops->events, event);
    ops->device->destroy_event(ops->device, event->handle);
    g_array_unref(event->clock);
    g_free(event->stream_name);
    g_free(event->name);
    g_free(event);
}

cudaError_t ops_record(Ops *ops, int line, Event *event, Stream *stream)
{
    bench_before_record(ops, line, event, stream);
    ops->is_in_span = true;
    cudaError_t status = ops->device->record(ops->device, event->handle, stream->handle);
    order_advance(&ops->order, stream, &ops->default_stream);
    clock_join(g_array_set_size(event->clock, 0), stream->clock);
    g_free(event->stream_name);
    event->stream_name = g_strdup(stream->name);
    event->line = line;
    event->issued_before = ops->order.history->len;
    return ops_settle(ops, line, status, "This record");
}

cudaError_t ops_wait(Ops *ops, int line, Stream *stream, const Event *event)
{
    if (bench_tape(ops))
        tape_add_wait(bench_tape(ops), event, stream->handle);
    clock_join(stream->clock, event->clock);
    order_advance(&ops->order, stream, &ops->default_stream);
    return ops_settle(ops, line, ops->device->wait(ops->device, stream->handle, event->handle), "This wait");
}

// Once a launch is known to have finished, a later fault is not put down to it.
static cudaError_t after_waiting(Ops *ops, int line, cudaError_t status, const GArray *reached)
{
    if (status == cudaErrorNotReady)
        return status;
    if (status == cudaSuccess) {
        clock_join(ops->order.host, reached);
        g_mutex_lock(&ops->lock);
        timeline_collect(ops);
        ops->printf_calls = reached == ops->order.all ? 0 : ops->printf_calls;
        g_mutex_unlock(&ops->lock);
    }
    return ops_settle(ops, line, status, "Waiting");
}

const GArray *stream_end(Ops *ops, Stream *stream)
{
    // Waiting for the default stream waits for those that it would.
    if (stream == &ops->default_stream)
        order_advance(&ops->order, stream, stream);
    return stream->clock;
}

cudaError_t ops_sync(Ops *ops, int line, Stream *stream)
{
    Device *device = ops->device;
    if (bench_tape(ops))
        tape_add_sync(bench_tape(ops), NULL, stream ? stream->handle : NULL, !stream);
    if (!stream)
        return after_waiting(ops, line, device->sync(device), ops->order.all);
    return after_waiting(ops, line, device->sync_stream(device, stream->handle), stream_end(ops, stream));
}

cudaError_t ops_sync_event(Ops *ops, int line, const Event *event)
{
    if (bench_tape(ops))
        tape_add_sync(bench_tape(ops), event, NULL, false);
    return after_waiting(ops, line, ops->device->sync_event(ops->device, event->handle), event->clock);
}

cudaError_t ops_query(Ops *ops, int line, Stream *stream)
{
    return after_waiting(ops, line, ops->device->query_stream(ops->device, stream->handle),
                         stream_end(ops, stream));
}

cudaError_t ops_query_event(Ops *ops, int line, const Event *event)
{
    cudaError_t status = ops->device->query(ops->device, event->handle);
    return status == cudaErrorNotReady ? status : ops_sync_event(ops, line, event);
}

bool ops_has_waited_for(const Ops *ops, const Event *event)
{
    for (guint stream = 0; stream < event->clock->len; stream++) {
        Issued last = {stream, .number = g_array_index(event->clock, int64_t, stream)};
        if (last.number && !clock_covers(ops->order.host, &last))
            return false;
    }
    return true;
}

bool ops_check_pending(Ops *ops)
{
    const Issued *last = NULL;
    for (guint i = 0; i < ops->order.history->len && ops->operation_count <= MAX_TIMED_OPERATIONS; i++) {
        const Issued *issued = &g_array_index(ops->order.history, Issued, i);
        if (!clock_covers(ops->order.host, issued) && g_str_equal(issued->kind, "launch"))
            last = issued;
    }
    if (last && !ops->fault && !ops->has_unseen_work)
        ops_find(ops, SEVERITY_WARNING, "stream-order", last->line,
                 "The program ends without waiting for %s, so the kernel may never run, what it prints is "
                 "lost, and so "
                 "is any error in it. Call cudaDeviceSynchronize() before the end.",
                 last->label);
    return last;
}
