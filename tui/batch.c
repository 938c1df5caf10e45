#include "tui/batch.h"

#include "runtime/report/wording.h"
#include "tui/files/saver.h"
#include "tui/trace.h"
#include "tui/view/counters.h"
#include "tui/view/describe.h"
#include "tui/view/markdown.h"
#include "tui/view/program.h"

#include <sys/ioctl.h>
#include <unistd.h>

enum { WIDEST_REPORT = 100, UNBROKEN = 1 << 20 };

static int report_width(void)
{
    struct winsize size;
    bool known = ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
    return known ? MIN(size.ws_col, WIDEST_REPORT) : WIDEST_REPORT;
}

Sheet *batch_sheet(bool fitted)
{
    return sheet_new(fitted ? report_width() : UNBROKEN);
}

void batch_print_sheet(const Sheet *sheet)
{
    bool coloured = isatty(STDOUT_FILENO) && colour_is_wanted() && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    sheet_print(sheet, stdout, coloured);
}

static void print_heading(const char *heading)
{
    g_autoptr(Sheet) sheet = sheet_new(UNBROKEN);
    sheet_row(sheet, 0);
    row_add(sheet_row(sheet, 0), STYLE_HEADING, "%s", heading);
    batch_print_sheet(sheet);
}

void batch_print_section(const char *heading, Sheet *sheet)
{
    if (sheet->rows->len) {
        print_heading(heading);
        batch_print_sheet(sheet);
    }
    g_ptr_array_set_size(sheet->rows, 0);
}

// Tabs and newlines pass, and a file or a pipe gets UTF-8 in any locale, so that scripts get the text whole.
static void print_output(const char *heading, const GString *output)
{
    if (!output->len)
        return;
    print_heading(heading);
    g_autoptr(GString) shown = g_string_sized_new(output->len + 1);
    text_append_visible(shown, output->str, output->len, isatty(STDOUT_FILENO));
    printf("%s%s", shown->str, g_str_has_suffix(shown->str, "\n") ? "" : "\n");
}

void batch_print_title(const Report *report, const char *name)
{
    g_autoptr(Sheet) sheet = sheet_new(UNBROKEN);
    Row *row = sheet_row(sheet, 0);
    row_add(row, STYLE_STRONG, "%s%s", name, report->device.kind ? "  " : "");
    describe_device(row, &report->device);
    batch_print_sheet(sheet);
}

static void describe_all_limits(Sheet *sheet, const Report *report)
{
    EACH (Limits, limits, report->limits) {
        if (limits_are_superseded(report, limits))
            continue;
        if (sheet->rows->len)
            sheet_row(sheet, 0);
        describe_launch_line(sheet, limits);
        describe_limits(sheet, report, limits, 1);
    }
}

static void describe_all_counts(Sheet *sheet, const Report *report, const char *source)
{
    EACH (LaunchCounts, launch, report->counters) {
        describe_counts(sheet, launch, source);
        sheet_row(sheet, 0);
    }
    if (report->counters->len || report->counted.reason)
        describe_counts_legend(sheet, &report->counted);
}

static void print_report(const Report *report, const Source *source)
{
    const char *name = source->name;
    batch_print_title(report, name);
    g_autoptr(Sheet) sheet = sheet_new(report_width());
    // Plan lines are for copying and findings for editors and grep, so neither is broken to fit.
    g_autoptr(Sheet) unbroken = sheet_new(UNBROKEN);
    if (report->offer) {
        sheet_row(unbroken, 0);
        sheet_prose(unbroken, STYLE_PLAN, 0, report->offer);
        batch_print_section(report->ran ? "The file has no plan, so this one ran"
                                        : "The file has no plan; this one would run it",
                            unbroken);
    }
    if (!report->is_check)
        describe_all_limits(sheet, report);
    batch_print_section("Limits", sheet);
    print_output("Output", report->output);
    print_output("Standard error", report->errors);
    describe_calls_briefly(sheet, report);
    describe_exit(sheet, report);
    batch_print_section("Calls", sheet);
    describe_buffers(sheet, report);
    batch_print_section("Results", sheet);
    if (!report->is_check)
        describe_timings(sheet, report, NULL);
    batch_print_section(device_is_cpu(&report->device) ? "Timings (CPU time, not a GPU's)" : "Timings",
                        sheet);
    describe_all_counts(sheet, report, source->text);
    batch_print_section("Counters", sheet);
    describe_findings(unbroken, report->findings, name);
    batch_print_section("Findings", unbroken);
    describe_coverage(unbroken, report);
    batch_print_section("Check", unbroken);
}

// Findings go to standard error, so that the program can be sent to a file.
static void print_exported(const Report *report, const char *name)
{
    g_autoptr(Sheet) sheet = sheet_new(UNBROKEN);
    describe_findings(sheet, report->findings, name);
    sheet_print(sheet, stderr, false);
    if (!report->exported || report->exit_status > EXIT_FINDING)
        return;
    g_autoptr(GString) shown = g_string_new(NULL);
    text_append_visible(shown, report->exported, strlen(report->exported), true);
    fputs(isatty(STDOUT_FILENO) ? shown->str : report->exported, stdout);
}

static void print_post(const Request *request, const Report *report)
{
    g_autofree char *post = markdown_post(request, report);
    fputs(post, stdout);
}

void batch_print_json(const Report *report)
{
    g_autofree char *text = report_to_json_text(report);
    puts(text);
}

static const Report *finished;

static void keep_if_done(void *unused G_GNUC_UNUSED, const Report *report)
{
    static char *said;
    if (report->waiting && *report->waiting && g_strcmp0(said, report->waiting) != 0) {
        g_autoptr(Sheet) sheet = sheet_new(UNBROKEN);
        row_add(sheet_row(sheet, 0), STYLE_PLAIN, "%s", report->waiting);
        sheet_print(sheet, stderr, false);
        g_free(said);
        said = g_strdup(report->waiting);
    }
    if (report->stage == STAGE_DONE)
        finished = report;
}

static struct {
    Saver *saver;
    GError *error;
    bool is_over;
} saving;

static void go_on_saving(void *unused G_GNUC_UNUSED, const Message *answer)
{
    saving.is_over = saving.is_over || !answer;
    if (saving.saver && saver_take(saving.saver, answer, &saving.error)) {
        saving.is_over = true;
        g_clear_pointer(&saving.saver, saver_free);
    }
}

// `order` is BUFFER=FILE. What goes wrong joins the report.
static void save_buffer(Client *client, Report *report, const char *order)
{
    g_auto(GStrv) sides = g_strsplit(order, "=", 2);
    const BufferInfo *buffer = NULL;
    EACH (BufferInfo, candidate, report->buffers)
        buffer = g_str_equal(candidate->name, sides[0]) ? candidate : buffer;
    saving.is_over = false;
    saving.saver = buffer ? saver_start(client, buffer, sides[1], &saving.error) : NULL;
    while (saving.saver && !saving.is_over)
        g_main_context_iteration(NULL, TRUE);
    if (buffer && saving.is_over && !saving.saver && !saving.error)
        return;
    if (saving.error)
        finding_add(report->findings, SEVERITY_ERROR, "file", 0, "--save %s.", saving.error->message);
    else
        finding_add(report->findings, SEVERITY_ERROR, "file", 0, "--save %s: the run left no buffer %s.",
                    order, sides[0]);
    report->exit_status = MAX(report->exit_status, EXIT_FINDING);
    g_clear_pointer(&saving.saver, saver_free);
    g_clear_error(&saving.error);
}

Client *batch_client(void)
{
    return client_new((ClientHandlers){.report = keep_if_done, .answer = go_on_saving});
}

const Report *batch_wait_for(Client *client, const Request *request)
{
    finished = NULL;
    client_submit(client, request);
    while (!finished)
        g_main_context_iteration(NULL, TRUE);
    return finished;
}

int batch_report(const Options *options, RequestAction action, const Source *source)
{
    g_autoptr(Client) client = batch_client();
    Request request = request_for(options->request, action, source, source->text);
    request.once = !options->saves; // or no buffer would be kept
    batch_wait_for(client, &request);
    g_autoptr(Report) report = client_take_report(client);
    for (GStrv order = options->saves; order && *order && report->ran; order++)
        save_buffer(client, report, *order);
    g_autoptr(GError) error = NULL;
    if (options->trace && report->ran && !trace_write(report, options->trace, &error))
        fprintf(stderr, "warpbox: cannot write the trace: %s\n", error->message);
    if (options->json)
        batch_print_json(report);
    else if (action == ACTION_EXPORT)
        print_exported(report, source->name);
    else if (options->markdown)
        print_post(&request, report);
    else
        print_report(report, source);
    return error ? EXIT_USAGE : (int)report->exit_status;
}

void batch_print_object(const char *name, json_t *value)
{
    json_auto_t *object = json_pack("{siso}", "format", REPORT_FORMAT, name, value);
    json_dumpf(object, stdout, JSON_ENSURE_ASCII);
    putchar('\n');
}

int batch_list(const Options *options)
{
    if (options->json) {
        json_t *list = json_array();
        EACH (Snippet, snippet, snippets())
            json_array_append_new(list, json_pack("{ssssss}", "name", snippet->name, "summary",
                                                  snippet->summary, "group", snippet->group));
        batch_print_object("snippets", list);
        return EXIT_CLEAN;
    }
    int widest = 0, widest_group = 0;
    EACH (Snippet, snippet, snippets()) {
        widest = MAX(widest, text_width(snippet->name));
        widest_group = MAX(widest_group, text_width(snippet->group));
    }
    g_autoptr(Sheet) sheet = sheet_new(UNBROKEN);
    EACH (Snippet, snippet, snippets()) {
        row_add(sheet_row(sheet, 0), STYLE_STRONG, "%-*s", widest, snippet->name);
        row_add(sheet_last(sheet), STYLE_FAINT, "  %-*s", widest_group, snippet->group);
        row_add(sheet_last(sheet), STYLE_PLAIN, "  %s", snippet->summary);
    }
    batch_print_sheet(sheet);
    return EXIT_CLEAN;
}

Report *batch_refusal(const char *cause)
{
    Report *report = report_new();
    report->format = REPORT_FORMAT;
    report->exit_status = EXIT_USAGE;
    finding_add(report->findings, SEVERITY_ERROR, "usage", 0, "%s", cause);
    return report;
}

int batch_refuse(const Options *options, const char *cause)
{
    if (options->json) {
        g_autoptr(Report) report = batch_refusal(cause);
        batch_print_json(report);
    } else {
        g_autoptr(Sheet) sheet = sheet_new(UNBROKEN);
        row_add(sheet_row(sheet, 0), STYLE_PLAIN, "warpbox: %s", cause);
        if (options->mistake)
            row_add(sheet_row(sheet, 0), STYLE_PLAIN, "See warpbox --help.");
        sheet_print(sheet, stderr, false);
    }
    return EXIT_USAGE;
}
