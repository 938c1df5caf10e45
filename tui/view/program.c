#include "tui/view/program.h"

#include "runtime/report/wording.h"

static bool succeeded(const ApiCall *call)
{
    return g_str_equal(call->result, "cudaSuccess") || g_str_equal(call->result, "CUDA_SUCCESS");
}

// "Not ready" answers a question, and so does the last error.
static bool failed(const ApiCall *call)
{
    return !succeeded(call) && !g_str_has_suffix(call->name, "LastError") &&
           !g_str_has_suffix(call->result, "NotReady") && !g_str_has_suffix(call->result, "NOT_READY");
}

static void describe_call(Sheet *sheet, const ApiCall *call, int64_t times)
{
    enum { INDENT = 7 };
    sheet->item = call;
    Row *row = sheet_row(sheet, 0);
    row_add(row, STYLE_ERROR, failed(call) ? "✗" : " ");
    if (call->line)
        row_add(row, STYLE_FAINT, "%4d", call->line);
    row_pad(row, INDENT - 1);
    row_add(row, STYLE_CUDA, "%s", call->name);
    g_autofree char *arguments = g_strdup_printf("(%s)", call->arguments ? call->arguments : "");
    sheet_prose(sheet, STYLE_PLAIN, INDENT + 1, arguments);
    sheet_phrase(sheet,
                 succeeded(call) ? STYLE_FAINT
                 : failed(call)  ? STYLE_ERROR
                                 : STYLE_WARNING,
                 "%s", call->result);
    if (times > 1)
        sheet_phrase(sheet, STYLE_FAINT, "(%s times)", grouped(times).text);
    sheet->item = NULL;
}

void describe_calls(Sheet *sheet, const Report *report)
{
    EACH (ApiCall, call, report->calls)
        describe_call(sheet, call, 1);
}

static char *call_key(const ApiCall *call)
{
    return g_strdup_printf("%d %s(%s) %s", call->line, call->name, call->arguments, call->result);
}

void describe_calls_briefly(Sheet *sheet, const Report *report)
{
    enum { MOST_ROWS = 100 };
    g_autoptr(GHashTable) times = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    EACH (ApiCall, call, report->calls) {
        char *key = call_key(call);
        g_hash_table_insert(times, key, (char *)g_hash_table_lookup(times, key) + 1);
    }
    int64_t left = report->calls->len, rows = 0;
    EACH (ApiCall, call, report->calls) {
        g_autofree char *key = call_key(call);
        int count = GPOINTER_TO_INT(g_hash_table_lookup(times, key));
        // Failures have rows of their own to fill, however late they come.
        if (!count || rows >= MOST_ROWS * (1 + failed(call)))
            continue;
        g_hash_table_remove(times, key);
        describe_call(sheet, call, count);
        left -= count;
        rows++;
    }
    if (left)
        row_add(sheet_row(sheet, 0), STYLE_FAINT, "… and %s, which --json lists",
                counted(left, "more call").text);
}

void describe_call_count(Sheet *sheet, const Report *report)
{
    int64_t failures = 0;
    EACH (ApiCall, call, report->calls)
        failures += failed(call);
    row_add(sheet_row(sheet, 0), STYLE_STRONG, "%s", counted(report->calls->len, "CUDA call").text);
    if (failures)
        sheet_phrase(sheet, STYLE_ERROR, "%s failed", grouped(failures).text);
}

void describe_exit(Sheet *sheet, const Report *report)
{
    if (!report->program_ended)
        return;
    sheet_row(sheet, 0);
    g_autofree char *text = g_strdup_printf("%sThe program ended with status %d.",
                                            report->program_status ? "✗ " : "", report->program_status);
    sheet_prose(sheet, report->program_status ? STYLE_ERROR : STYLE_FAINT, 2, text);
}

bool limits_are_superseded(const Report *report, const Limits *limits)
{
    if (report->is_program && !limits->line)
        EACH (Limits, other, report->limits)
            if (other->line && other->kernel == limits->kernel)
                return true;
    return false;
}
