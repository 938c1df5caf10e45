// A run's beginning and end, and the news that streams out between them.
#include <stdio.h>

#include "runtime/ops/state.h"

enum { TICK_MICROSECONDS = 40000, LIKE_FINDINGS_KEPT = 3 };

void news_send(Ops *ops)
{
    fflush(stdout); // the driver prints for kernels through this process's stdio
    ops->send(ops->news, ops->send_data);
    report_free(ops->news);
    ops->news = report_new();
}

static void describe_activity(Ops *ops)
{
    const Timed *oldest = g_queue_peek_head(&ops->in_flight);
    ops->news->activity =
        oldest && !oldest->launch
            ? g_strdup_printf("%s %s", oldest->operation->operation, oldest->operation->label)
            : g_strdup(oldest ? oldest->operation->label : ops->doing);
    ops->news->activity_line = oldest ? oldest->operation->line : ops->doing_line;
    ops->news->progress = ops->progress;
}

static void *tick(void *data)
{
    Ops *ops = data;
    g_mutex_lock(&ops->lock);
    for (int64_t seen = 0; !ops->is_finishing; seen = ops->operation_count) {
        if (g_cond_wait_until(&ops->wake, &ops->lock, g_get_monotonic_time() + TICK_MICROSECONDS))
            continue;
        // While the run is still issuing work, asking the driver would slow it and show in its timeline.
        if (ops->operation_count == seen || seen == 0)
            timeline_collect(ops);
        describe_activity(ops);
        news_send(ops);
    }
    g_mutex_unlock(&ops->lock);
    return NULL;
}

static int by_address(const void *a, const void *b)
{
    return ((Address)a > (Address)b) - ((Address)a < (Address)b);
}

Ops *ops_begin(Device *device, NewsSender send, void *data)
{
    Ops *ops = g_new(Ops, 1);
    *ops = (Ops){.device = device,
                 .allocations = g_tree_new(by_address),
                 .order = order_new(),
                 .streams = g_ptr_array_new(),
                 .events = g_hash_table_new(NULL, NULL),
                 .default_stream.name = "default",
                 .reported = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                 .send = send,
                 .send_data = data,
                 .news = report_new(),
                 .idle_events = g_ptr_array_new()};
    g_mutex_init(&ops->lock);
    g_cond_init(&ops->wake);
    order_add_stream(&ops->order, &ops->default_stream);
    ops_observe(ops);
    ops_settle(ops, 0, device->create_stream(device, true, 0, &ops->own_stream), "Making a stream");
    if (device->hold && device->empty_pair_ms == 0)
        device->empty_pair_ms = empty_pair_ms(device, ops->own_stream);
    ops->ticker = g_thread_new("news", tick, ops);
    return ops;
}

void ops_finish(Ops *ops)
{
    g_mutex_lock(&ops->lock);
    ops->is_finishing = true;
    g_cond_signal(&ops->wake);
    timeline_collect(ops);
    timeline_abandon(ops);
    bench_finish(ops);
    news_send(ops);
    g_mutex_unlock(&ops->lock);
}

void ops_free(Ops *ops)
{
    Device *device = ops->device;
    g_thread_join(ops->ticker);
    g_clear_pointer(&ops->bench, bench_free);
    for (size_t i = 0; i < G_N_ELEMENTS(ops->scratch); i++)
        if (ops->scratch[i].address)
            device->release(device, ops->scratch[i].kind, ops->scratch[i].address);
    memory_end(ops);
    while (ops->streams->len)
        ops_destroy_stream(ops, ops->streams->pdata[0]);
    g_autofree Event **events = (Event **)g_hash_table_get_keys_as_array(ops->events, NULL);
    for (Event **event = events; *event; event++)
        ops_destroy_event(ops, *event);
    if (ops->origin)
        g_ptr_array_add(ops->idle_events, ops->origin);
    EACH (DeviceEvent, event, ops->idle_events)
        device->destroy_event(device, event);
    if (ops->own_stream)
        device->destroy_stream(device, ops->own_stream);
    order_remove_stream(&ops->order, &ops->default_stream);
    order_clear(&ops->order);
    g_ptr_array_unref(ops->streams);
    g_hash_table_unref(ops->events);
    g_ptr_array_unref(ops->idle_events);
    g_hash_table_unref(ops->reported);
    report_free(ops->news);
    g_cond_clear(&ops->wake);
    g_mutex_clear(&ops->lock);
    g_free(ops);
}

Device *ops_device(const Ops *ops)
{
    return ops->device;
}

cudaError_t ops_fault(const Ops *ops)
{
    return ops->fault;
}

void ops_allow_unseen_work(Ops *ops)
{
    ops->has_unseen_work = true;
}

int64_t ops_finding_count(const Ops *ops)
{
    return ops->finding_count;
}

void ops_send_news(Ops *ops)
{
    g_mutex_lock(&ops->lock);
    news_send(ops);
    g_mutex_unlock(&ops->lock);
}

Report *ops_lock_news(Ops *ops)
{
    g_mutex_lock(&ops->lock);
    return ops->news;
}

void ops_unlock_news(Ops *ops)
{
    g_mutex_unlock(&ops->lock);
}

static char *place_key(const char *kind, int line)
{
    return g_strdup_printf("%s %d", kind, line);
}

bool ops_has_reported(Ops *ops, const char *kind, int line)
{
    g_autofree char *place = place_key(kind, line);
    [[maybe_unused]] g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&ops->lock);
    return g_hash_table_contains(ops->reported, place);
}

void ops_report(Ops *ops, GPtrArray *findings)
{
    Report *news = ops_lock_news(ops);
    ops->finding_count += findings->len;
    while (findings->len) {
        g_autoptr(Finding) finding = g_ptr_array_steal_index(findings, 0);
        char *place = place_key(finding->kind, finding->line);
        char *whole = g_strconcat(place, " ", finding->message, NULL);
        int alike = GPOINTER_TO_INT(g_hash_table_lookup(ops->reported, place));
        if (alike == LIKE_FINDINGS_KEPT || g_hash_table_contains(ops->reported, whole)) {
            g_free(place);
            g_free(whole);
            continue;
        }
        g_hash_table_add(ops->reported, whole);
        g_hash_table_insert(ops->reported, place, GINT_TO_POINTER(alike + 1));
        g_ptr_array_add(news->findings, g_steal_pointer(&finding));
    }
    ops_unlock_news(ops);
}

void ops_find_related(Ops *ops, const char *severity, const char *kind, int line, int related_line,
                      const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(GPtrArray) findings = findings_new();
    finding_relate(finding_add(findings, severity, kind, line, "%s", message), related_line);
    ops_report(ops, findings);
}

void ops_doing(Ops *ops, int line, const char *what)
{
    g_mutex_lock(&ops->lock);
    ops->doing = what;
    ops->doing_line = line;
    g_mutex_unlock(&ops->lock);
}
