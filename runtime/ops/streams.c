// Streams, events and waiting.
#include "runtime/ops/state.h"

const Stream *ops_default_stream(const Ops *ops)
{
    return &ops->default_stream;
}

Stream *ops_create_stream(Ops *ops, int line, const char *name, bool nonblocking)
{
    DeviceStream *handle;
    if (ops_settle(ops, line, ops->device->create_stream(ops->device, nonblocking, 0, &handle),
                   "Making a stream"))
        return NULL;
    Stream *stream = g_memdup2(&(Stream){g_strdup(name), handle}, sizeof *stream);
    g_ptr_array_add(ops->streams, stream);
    return stream;
}

Event *ops_create_event(Ops *ops, int line, const char *name)
{
    DeviceEvent *handle;
    if (ops_settle(ops, line, ops->device->create_event(ops->device, &handle), "Making an event"))
        return NULL;
    Event *event = g_memdup2(&(Event){g_strdup(name), handle}, sizeof *event);
    g_ptr_array_add(ops->events, event);
    return event;
}

cudaError_t ops_record(Ops *ops, int line, const Event *event, const Stream *stream)
{
    return ops_settle(ops, line, ops->device->record(ops->device, event->handle, stream->handle),
                      "This record");
}

cudaError_t ops_wait(Ops *ops, int line, const Stream *stream, const Event *event)
{
    return ops_settle(ops, line, ops->device->wait(ops->device, stream->handle, event->handle), "This wait");
}

// Once a launch is known to have finished, a later fault is not put down to it.
static cudaError_t after_waiting(Ops *ops, int line, cudaError_t status)
{
    if (status == cudaSuccess) {
        g_mutex_lock(&ops->lock);
        timeline_collect(ops);
        g_mutex_unlock(&ops->lock);
    }
    return ops_settle(ops, line, status, "Waiting");
}

cudaError_t ops_elapsed(Ops *ops, int line, const Event *from, const Event *to)
{
    Device *device = ops->device;
    double ms = 0;
    cudaError_t status = device->sync_event(device, from->handle);
    if (status == cudaSuccess)
        status = device->sync_event(device, to->handle);
    if (status == cudaSuccess)
        status = device->elapsed(device, from->handle, to->handle, &ms);
    if (after_waiting(ops, line, status) != cudaSuccess)
        return status;
    Elapsed *elapsed = elapsed_new();
    *elapsed = (Elapsed){line, ms, g_strdup(from->name), g_strdup(to->name)};
    g_ptr_array_add(ops_lock_news(ops)->elapsed, elapsed);
    ops_unlock_news(ops);
    return cudaSuccess;
}

cudaError_t ops_sync(Ops *ops, int line, const Stream *stream)
{
    Device *device = ops->device;
    return after_waiting(ops, line,
                         stream ? device->sync_stream(device, stream->handle) : device->sync(device));
}
