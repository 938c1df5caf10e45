#include "runtime/ops/order.h"

GArray *clock_new(void)
{
    return g_array_new(FALSE, TRUE, sizeof(int64_t));
}

static int64_t *count_of(GArray *clock, guint stream)
{
    return &g_array_index(g_array_set_size(clock, MAX(clock->len, stream + 1)), int64_t, stream);
}

void clock_join(GArray *into, const GArray *other)
{
    g_array_set_size(into, MAX(into->len, other->len));
    for (guint i = 0; i < other->len; i++)
        g_array_index(into, int64_t, i) =
            MAX(g_array_index(into, int64_t, i), g_array_index(other, int64_t, i));
}

bool clock_covers(const GArray *clock, const Issued *operation)
{
    return operation->stream < clock->len &&
           g_array_index(clock, int64_t, operation->stream) >= operation->number;
}

Order order_new(void)
{
    return (Order){clock_new(),
                   clock_new(),
                   clock_new(),
                   g_array_new(FALSE, FALSE, sizeof(Issued)),
                   g_array_new(FALSE, FALSE, sizeof(guint)),
                   g_string_chunk_new(1024)};
}

void order_clear(Order *order)
{
    g_array_unref(order->host);
    g_array_unref(order->blocking);
    g_array_unref(order->all);
    g_array_unref(order->history);
    g_array_unref(order->free_indexes);
    g_string_chunk_free(order->names);
}

// A destroyed stream's place is taken again once its work is known to be done, so that clocks stay short.
void order_add_stream(Order *order, Stream *stream)
{
    stream->clock = clock_new();
    stream->index = order->all->len;
    for (guint i = 0; i < order->free_indexes->len; i++) {
        guint index = g_array_index(order->free_indexes, guint, i);
        if (*count_of(order->host, index) == *count_of(order->all, index)) {
            stream->index = index;
            g_array_remove_index_fast(order->free_indexes, i);
            break;
        }
    }
    count_of(order->all, stream->index);
}

void order_remove_stream(Order *order, Stream *stream)
{
    g_array_append_val(order->free_indexes, stream->index);
    g_array_unref(stream->clock);
}

void order_advance(Order *order, Stream *stream, const Stream *default_stream)
{
    clock_join(stream->clock, order->host);
    if (stream->nonblocking)
        return;
    clock_join(stream->clock, stream == default_stream ? order->blocking : default_stream->clock);
    clock_join(order->blocking, stream->clock);
}

int order_issue(Order *order, Stream *stream, const Stream *default_stream, const Operation *operation)
{
    order_advance(order, stream, default_stream);
    int64_t number = *count_of(stream->clock, stream->index) = ++*count_of(order->all, stream->index);
    if (!stream->nonblocking)
        *count_of(order->blocking, stream->index) = number;
    if (order->history->len == MAX_TIMED_OPERATIONS)
        return -1;
    Issued issued = {stream->index,
                     number,
                     operation->line,
                     g_string_chunk_insert_const(order->names, operation->operation),
                     g_string_chunk_insert_const(order->names, operation->label),
                     g_string_chunk_insert_const(order->names, stream->name),
                     0};
    return (int)g_array_append_val(order->history, issued)->len - 1;
}
