#include "tui/trace.h"

#include "tui/files/draft.h"
#include "tui/view/describe.h"

static json_t *naming(const char *what, int track, const char *name)
{
    return json_pack("{sssssisis{ss}}", "ph", "M", "name", what, "pid", 1, "tid", track, "args", "name",
                     name);
}

bool trace_write(const Report *report, const char *path, GError **error)
{
    json_t *events = json_array();
    g_autofree char *device =
        g_strconcat(report->device.name ? report->device.name : "",
                    device_is_cpu(&report->device) ? " (CPU time, not a GPU's)" : "", NULL);
    json_array_append_new(events, naming("process_name", 0, device));
    g_autoptr(GHashTable) tracks = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (Operation, operation, report->timeline) {
        int track = GPOINTER_TO_INT(g_hash_table_lookup(tracks, operation->stream));
        if (!track) {
            track = (int)g_hash_table_size(tracks) + 1;
            g_hash_table_insert(tracks, operation->stream, GINT_TO_POINTER(track));
            json_array_append_new(events, naming("thread_name", track, operation->stream));
        }
        json_t *details = json_pack("{si}", "line", operation->line);
        if (operation->bytes)
            json_object_set_new(details, "bytes", json_integer(operation->bytes));
        json_array_append_new(
            events, json_pack("{sssssssisisfsfso}", "ph", "X", "name", operation->label, "cat",
                              operation->operation, "pid", 1, "tid", track, "ts", operation->start_ms * 1000,
                              "dur", (operation->end_ms - operation->start_ms) * 1000, "args", details));
    }
    json_auto_t *trace = json_pack("{soss}", "traceEvents", events, "displayTimeUnit", "ns");
    g_autofree char *text = json_dumps(trace, JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(12));
    return file_replace(path, text, error);
}
