#include "runtime/report/wording.h"
#include "tui/view/timing.h"

#include <math.h>

enum { LONGEST_LANE_NAME = 10, WIDEST_TIMELINE = 160, MOST_LANES = 32 };

// Single runs differ by about this much from one to the next.
static const double NOTICEABLE_RATIO = 1.1;

// What one line did, over all its repeats.
typedef struct {
    char *label;
    const char *operation; // NULL for an elapsed
    int line;
    int64_t count, bytes;
    double ms;
    int64_t work; // of a launch that was counted to its end; else 0
} Total;

static void total_free(void *total)
{
    g_free(((Total *)total)->label);
    g_free(total);
}

static Total *total_for(GPtrArray *totals, GHashTable *by_line, int line)
{
    Total *total = g_hash_table_lookup(by_line, GINT_TO_POINTER(line));
    if (!total) {
        total = g_new0(Total, 1);
        total->line = line;
        g_ptr_array_add(totals, total);
        g_hash_table_insert(by_line, GINT_TO_POINTER(line), total);
    }
    total->count++;
    return total;
}

static GPtrArray *totals_by_line(const Report *report)
{
    GPtrArray *totals = g_ptr_array_new_with_free_func(total_free);
    g_autoptr(GHashTable) by_line = g_hash_table_new(NULL, NULL);
    EACH (Elapsed, elapsed, report->elapsed) {
        Total *total = total_for(totals, by_line, elapsed->line);
        if (!total->label)
            total->label = g_strdup_printf("elapsed %s → %s", elapsed->from, elapsed->to);
        total->ms += elapsed->ms;
    }
    EACH (Operation, operation, report->timeline) {
        Total *total = total_for(totals, by_line, operation->line);
        if (!total->label) {
            total->operation = operation->operation;
            total->label = g_str_equal(operation->operation, "launch")
                               ? g_strdup(operation->label)
                               : g_strjoin(" ", operation->operation, operation->label, NULL);
        }
        total->ms += operation->end_ms - operation->start_ms;
        total->bytes += operation->bytes;
    }
    EACH (LaunchCounts, counts, report->counters) {
        Total *total = g_hash_table_lookup(by_line, GINT_TO_POINTER(counts->line));
        if (total && counts->counted_blocks >= counts->blocks && counts->launches == total->count)
            total->work = counts_work(&counts->total);
    }
    return totals;
}

// Lines move as the text is edited, so the n-th with a label is paired with the n-th before. Each queue of
// Total gives them out in that order.
static GHashTable *queues_by_label(const GPtrArray *totals)
{
    GHashTable *queues = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_queue_free);
    EACH (Total, total, totals) {
        if (!g_hash_table_contains(queues, total->label))
            g_hash_table_insert(queues, total->label, g_queue_new());
        g_queue_push_tail(g_hash_table_lookup(queues, total->label), total);
    }
    return queues;
}

static void add_operation_cell(Row *row, const char *operation)
{
    if (g_str_equal(operation, "launch"))
        row_add(row, STYLE_GOOD, "▇");
    else if (g_str_equal(operation, "copy"))
        row_add(row, STYLE_ACCENT, "▒");
    else
        row_add(row, STYLE_KEYWORD, "░");
}

static void describe_change(Sheet *sheet, double ms, double before_ms)
{
    if (ms <= 0 || before_ms <= 0)
        return;
    double ratio = MAX(ms, before_ms) / MIN(ms, before_ms);
    if (ratio < NOTICEABLE_RATIO) {
        sheet_phrase(sheet, STYLE_FAINT, "about as before");
        return;
    }
    sheet_phrase(sheet, ms < before_ms ? STYLE_GOOD : STYLE_WARNING, "%.1f× %s", ratio,
                 ms < before_ms ? "faster" : "slower");
    sheet_phrase(sheet, STYLE_FAINT, "was %s", duration(before_ms).text);
}

// The CPU device's times vary from run to run, and say nothing of a GPU's. Its counts do neither.
static void describe_change_of_work(Sheet *sheet, int64_t work, int64_t before)
{
    if (!work || !before)
        return;
    double ratio = (double)MAX(work, before) / (double)MIN(work, before);
    if (ratio < 1.01)
        sheet_phrase(sheet, STYLE_FAINT, work == before ? "the same work" : "about the same work");
    else
        sheet_phrase(sheet, work < before ? STYLE_GOOD : STYLE_WARNING, "%.2f× %s work", ratio,
                     work < before ? "less" : "more");
}

static void describe_total(Sheet *sheet, const Total *total, const Total *before, bool on_cpu)
{
    Row *row = sheet_row(sheet, 0);
    if (total->operation) {
        add_operation_cell(row, total->operation);
        row_add(row, STYLE_PLAIN, " ");
    }
    sheet_prose(sheet, STYLE_PLAIN, 2, total->label);
    double each = total->ms / (double)total->count;
    const char *whose = on_cpu ? " CPU" : "";
    sheet_phrase(sheet, STYLE_STRONG, "%s%s", duration(each).text, whose);
    if (total->count > 1)
        sheet_phrase(sheet, STYLE_PLAIN, "×%s = %s%s", grouped(total->count).text, duration(total->ms).text,
                     whose);
    if (total->bytes && total->ms > 0 && !on_cpu)
        sheet_phrase(sheet, STYLE_PLAIN, "%.1f GB/s", (double)total->bytes / total->ms / 1e6);
    if (before && on_cpu)
        describe_change_of_work(sheet, total->work / total->count, before->work / before->count);
    else if (before)
        describe_change(sheet, each, before->ms / (double)before->count);
}

typedef struct {
    GPtrArray *streams; // names, in the order of first use
    double start, end;
    int name_width, columns;
} Timeline;

static void describe_lane(Sheet *sheet, const Report *report, const Timeline *timeline, const char *stream)
{
    const char *cells[WIDEST_TIMELINE] = {};
    double span = timeline->end - timeline->start, scale = span > 0 ? timeline->columns / span : 0;
    EACH (Operation, operation, report->timeline) {
        if (g_strcmp0(operation->stream, stream) != 0)
            continue;
        // Rounded, so that operations which only follow each other never seem to overlap.
        int first = MIN((int)lround((operation->start_ms - timeline->start) * scale), timeline->columns - 1);
        int end = MIN((int)lround((operation->end_ms - timeline->start) * scale), timeline->columns);
        for (int column = MAX(first, 0); column < MAX(end, first + 1); column++)
            if (!cells[column] || g_str_equal(operation->operation, "launch"))
                cells[column] = operation->operation;
    }
    Row *row = sheet_row(sheet, 0);
    row_add(row, STYLE_PLAIN, "%s", stream);
    row_cut(row, timeline->name_width);
    row_pad(row, timeline->name_width);
    row_add(row, STYLE_FAINT, "▕");
    for (int column = 0; column < timeline->columns; column++) {
        if (cells[column])
            add_operation_cell(row, cells[column]);
        else
            row_add(row, STYLE_FAINT, " ");
    }
}

static void describe_timeline(Sheet *sheet, const Report *report)
{
    g_autoptr(GPtrArray) streams = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    Timeline timeline = {.streams = streams, .start = INFINITY, .end = -INFINITY};
    EACH (Operation, operation, report->timeline) {
        timeline.start = MIN(timeline.start, operation->start_ms);
        timeline.end = MAX(timeline.end, operation->end_ms);
        if (operation->stream && g_hash_table_add(seen, operation->stream)) {
            g_ptr_array_add(streams, operation->stream);
            timeline.name_width = MAX(timeline.name_width, text_width(operation->stream));
        }
    }
    timeline.name_width = MIN(timeline.name_width, LONGEST_LANE_NAME);
    timeline.columns = MIN(sheet->width - timeline.name_width - 1, WIDEST_TIMELINE);
    if (!streams->len || timeline.columns < 1)
        return;
    for (guint i = 0; i < MIN(streams->len, MOST_LANES); i++)
        describe_lane(sheet, report, &timeline, streams->pdata[i]);
    if (streams->len > MOST_LANES)
        row_add(sheet_row(sheet, 0), STYLE_FAINT, "… %u more streams", streams->len - MOST_LANES);

    g_autofree char *span = g_strconcat(duration(timeline.end - timeline.start).text,
                                        device_is_cpu(&report->device) ? " CPU time" : "", NULL);
    int right = timeline.name_width + 1 + timeline.columns - text_width(span);
    Row *axis = sheet_row(sheet, 0);
    if (right > timeline.name_width + 2)
        row_add(axis, STYLE_FAINT, "%*s0", timeline.name_width + 1, "");
    row_pad(axis, right);
    row_add(axis, STYLE_FAINT, "%s", span);
}

void describe_timings(Sheet *sheet, const Report *report, const Report *before)
{
    describe_timeline(sheet, report);
    g_autoptr(GPtrArray) totals = totals_by_line(report);
    bool comparable = before && g_strcmp0(before->device.kind, report->device.kind) == 0;
    g_autoptr(GPtrArray) earlier = comparable ? totals_by_line(before) : g_ptr_array_new();
    g_autoptr(GHashTable) queues = queues_by_label(earlier);
    EACH (Total, total, totals) {
        GQueue *alike = g_hash_table_lookup(queues, total->label);
        describe_total(sheet, total, alike ? g_queue_pop_head(alike) : NULL, device_is_cpu(&report->device));
    }
}
