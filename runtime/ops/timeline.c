// Each operation lies between two events on its own stream, so timing adds no ordering between streams.
#include "runtime/ops/state.h"
#include "runtime/ops/status.h"
#include "runtime/report/wording.h"

// One message for a long run would take ten times the memory of the report, in each process on its way.
enum { OPERATIONS_PER_MESSAGE = 256 };

enum { MOST_LAPSED_HOLDS = 3 };

Operation *timeline_operation(int line, const char *kind, const char *label, const Stream *stream,
                              int64_t bytes)
{
    Operation *operation = operation_new();
    *operation = (Operation){.line = line,
                             .operation = g_strdup(kind),
                             .label = g_strdup(label),
                             .stream = g_strdup(stream->name),
                             .bytes = bytes};
    return operation;
}

static DeviceEvent *take_event(Ops *ops)
{
    DeviceEvent *event = NULL;
    if (ops->idle_events->len)
        return g_ptr_array_steal_index_fast(ops->idle_events, ops->idle_events->len - 1);
    return ops->device->create_event(ops->device, &event) == cudaSuccess ? event : NULL;
}

static void timed_free(Ops *ops, Timed *timed)
{
    if (timed->start && timed->start != ops->origin)
        g_ptr_array_add(ops->idle_events, timed->start);
    if (timed->end)
        g_ptr_array_add(ops->idle_events, timed->end);
    operation_free(timed->operation);
    launch_free(timed->launch);
    g_free(timed);
}

// A hold takes a microsecond or two, which must not get into a time that the user takes.
static bool may_hold(const Ops *ops)
{
    return ops->device->empty_pair_ms > 0 && !ops->is_in_span && ops->lapsed_holds < MOST_LAPSED_HOLDS;
}

Timed *timeline_begin(Ops *ops, Operation *operation, Launch *launch, Stream *stream)
{
    if (ops->operation_count == MAX_TIMED_OPERATIONS)
        ops_find(ops, SEVERITY_NOTE, "limit", operation->line,
                 "Only the first %s operations are timed and listed. The rest still run.",
                 grouped(MAX_TIMED_OPERATIONS).text);
    Timed *timed = g_new(Timed, 1);
    *timed = (Timed){.operation = operation, .launch = launch};
    g_mutex_lock(&ops->lock);
    bool is_refused = launch && launch->status;
    timed->place = is_refused ? -1 : order_issue(&ops->order, stream, &ops->default_stream, operation);
    if (ops->operation_count++ < MAX_TIMED_OPERATIONS) {
        timed->start = take_event(ops);
        timed->end = take_event(ops);
    }
    if (timed->start && timed->end) {
        ops->origin = ops->origin ? ops->origin : timed->start;
        g_queue_push_tail(&ops->in_flight, timed);
    } else {
        timed_free(ops, g_steal_pointer(&timed));
    }
    g_mutex_unlock(&ops->lock);
    if (timed && launch && !is_refused && may_hold(ops)) {
        timed->is_held = true;
        ops->lapsed_holds += ops->device->hold(ops->device, stream->handle) ? 0 : MOST_LAPSED_HOLDS;
    }
    if (timed)
        ops->device->record(ops->device, timed->start, stream->handle);
    return timed;
}

void timeline_end(Ops *ops, Timed *timed, const Stream *stream, cudaError_t status)
{
    if (!timed)
        return;
    ops->device->record(ops->device, timed->end, stream->handle);
    if (timed->is_held) {
        timed->is_held = ops->device->let_go(ops->device) && may_hold(ops);
        ops->lapsed_holds += !timed->is_held;
    }
    g_mutex_lock(&ops->lock);
    // After a fault the launch may be the cause, so it stays in flight to be named.
    if (status != cudaSuccess && !status_is_fault(status)) {
        g_clear_pointer(&timed->operation->operation, g_free);
        if (timed->launch && !timed->launch->status)
            timed->launch->status = g_strdup(status_name(status));
    }
    timed->is_queued = true;
    ops->progress = 0;
    g_mutex_unlock(&ops->lock);
}

void timeline_collect(Ops *ops)
{
    Device *device = ops->device;
    for (Timed *timed; (timed = g_queue_peek_head(&ops->in_flight)) && timed->is_queued;) {
        Operation *operation = timed->operation;
        double ms = 0;
        if (operation->operation) {
            if (device->query(device, timed->end) != cudaSuccess)
                return;
            device->elapsed(device, ops->origin, timed->start, &operation->start_ms);
            device->elapsed(device, timed->start, timed->end, &ms);
            ms = timed->is_held ? less_empty_pair(ms, device->empty_pair_ms) : ms;
            operation->start_ms = MAX(operation->start_ms, 0);
            operation->end_ms = operation->start_ms + ms;
            if (timed->place >= 0)
                g_array_index(ops->order.history, Issued, timed->place).ms = MAX(ms, 1e-6);
            g_ptr_array_add(ops->news->timeline, g_steal_pointer(&timed->operation));
        }
        if (timed->launch) {
            timed->launch->ms = ms;
            if (!timed->launch->status)
                timed->launch->status = g_strdup(status_name(cudaSuccess));
            g_ptr_array_add(ops->news->launches, g_steal_pointer(&timed->launch));
        }
        timed_free(ops, g_queue_pop_head(&ops->in_flight));
        if (ops->news->timeline->len >= OPERATIONS_PER_MESSAGE)
            news_send(ops);
    }
}

void timeline_abandon(Ops *ops)
{
    for (Timed *timed; (timed = g_queue_pop_head(&ops->in_flight)); timed_free(ops, timed)) {
        if (!timed->launch)
            continue;
        if (!timed->launch->status)
            timed->launch->status = g_strdup(status_name(ops->fault));
        g_ptr_array_add(ops->news->launches, g_steal_pointer(&timed->launch));
    }
}
