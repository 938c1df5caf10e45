#include "runtime/ops/state.h"

void ops_watch(Ops *ops, Watcher watcher)
{
    ops->watcher = watcher;
}

const Order *ops_order(const Ops *ops)
{
    return &ops->order;
}

void watcher_tell(Ops *ops, const Stream *stream, Deed deed)
{
    if (!ops->watcher.issued)
        return;
    Issued issued = {stream->index,
                     g_array_index(stream->clock, int64_t, stream->index),
                     deed.line,
                     deed.kind,
                     g_string_chunk_insert_const(ops->order.names, deed.label),
                     g_string_chunk_insert_const(ops->order.names, stream->name),
                     0};
    ops->watcher.issued(ops->watcher.data, &issued, stream, &deed);
}

void ops_mark_unwritten(Ops *ops, const Allocation *allocation)
{
    if (ops->watcher.unwritten)
        ops->watcher.unwritten(ops->watcher.data, allocation);
}

void ops_host_runs(Ops *ops, bool runs)
{
    if (ops->watcher.host_runs)
        ops->watcher.host_runs(ops->watcher.data, runs);
}
