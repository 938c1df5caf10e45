#include "tui/marking.h"

#include "runtime/report/wording.h"
#include "tui/batch.h"
#include "tui/printer.h"
#include "tui/view/describe.h"

static Report *report_on(Client *client, const Options *options, const char *file)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Source) source = source_open(file, &error);
    if (!source)
        return batch_refusal(error->message);
    Request request = request_for(options->request, options_action(options), source, source->text);
    batch_wait_for(client, &request);
    return client_take_report(client);
}

static const char *verdict_of(const Report *report)
{
    if (report->exit_status == EXIT_CLEAN && coverage_is(&report->check, COVERAGE_PARTIAL))
        return "partial";
    return report->exit_status == EXIT_CLEAN ? "passed" : report->ran ? "failed" : "not run";
}

// The first error, or else the first warning.
static const Finding *chief_finding(const Report *report)
{
    const Finding *warning = NULL;
    EACH (Finding, finding, report->findings) {
        if (finding_is_error(finding))
            return finding;
        if (!warning && finding_style(finding) == STYLE_WARNING)
            warning = finding;
    }
    return warning;
}

static void print_line(const Report *report, const char *file, int widest)
{
    g_autoptr(Sheet) sheet = printer_sheet(false);
    Row *row = sheet_row(sheet, 0);
    row_add(row, STYLE_STRONG, "%s", file);
    row_pad(row, widest + 2);
    row_add(row, report->exit_status == EXIT_CLEAN ? STYLE_GOOD : STYLE_ERROR, "%-7s", verdict_of(report));
    int passed = 0;
    EACH (Expectation, expectation, report->expects)
        passed += expectation->passed;
    if (report->expects->len)
        row_add(row, STYLE_PLAIN, "  %d of %s", passed, counted(report->expects->len, "expect").text);
    else if (report->exit_status == EXIT_CLEAN)
        row_add(row, STYLE_WARNING, "  no expects");
    const Finding *finding = chief_finding(report);
    if (finding && finding->line)
        row_add(row, finding_style(finding), "  line %d:", finding->line);
    if (finding)
        row_add(row, STYLE_PLAIN, "%s %.*s", finding->line ? "" : " ", (int)strcspn(finding->message, "\n"),
                finding->message);
    print_sheet(sheet);
    fflush(stdout);
}

static json_t *summary_of(const Report *report, const char *file)
{
    g_autofree char *name = g_utf8_make_valid(file, -1);
    json_auto_t *whole = record_to_json(&report_type, report);
    return json_pack("{sssssisO*sO*}", "file", name, "verdict", verdict_of(report), "exit_status",
                     report->exit_status, "expects", json_object_get(whole, "expects"), "findings",
                     json_object_get(whole, "findings"));
}

int marking_main(const Options *options)
{
    g_autoptr(Client) client = batch_client();
    json_auto_t *summaries = json_array();
    int widest = 0, status = EXIT_CLEAN;
    for (char **file = options->files; *file; file++)
        widest = MAX(widest, text_width(*file));
    for (char **file = options->files; *file; file++) {
        g_autoptr(Report) report = report_on(client, options, *file);
        status = MAX(status, (int)report->exit_status);
        if (options->json)
            json_array_append_new(summaries, summary_of(report, *file));
        else
            print_line(report, *file, widest);
    }
    if (options->json)
        batch_print_object("files", json_incref(summaries));
    return status;
}
