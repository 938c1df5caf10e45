#include "tui/batch.h"

#include "tui/files/saver.h"
#include "tui/printer.h"
#include "tui/trace.h"
#include "tui/view/markdown.h"

#include <unistd.h>

// Findings go to standard error, so that the program can be sent to a file.
static void print_exported(const Report *report, const char *name)
{
    print_findings_aside(report, name);
    if (!report->exported || report->exit_status > EXIT_FINDING)
        return;
    g_autoptr(GString) shown = g_string_new(NULL);
    text_append_visible(shown, report->exported, strlen(report->exported), true);
    fputs(isatty(STDOUT_FILENO) ? shown->str : report->exported, stdout);
}

void batch_print_post(const Request *request, const Report *report)
{
    g_autofree char *post = markdown_post(request, report);
    fputs(post, stdout);
}

void batch_print_json(const Report *report)
{
    g_autofree char *text = report_to_json_text(report);
    puts(text);
}

static void print_aside(const char *prefix, const char *text)
{
    g_autoptr(Sheet) sheet = printer_sheet(false);
    row_add(sheet_row(sheet, 0), STYLE_PLAIN, "%s%s", prefix, text);
    sheet_print(sheet, stderr, false);
}

static const Report *news;

static void take_news(void *, const Report *report)
{
    static char *said;
    if (report->waiting && *report->waiting && g_strcmp0(said, report->waiting) != 0) {
        print_aside("", report->waiting);
        g_free(said);
        said = g_strdup(report->waiting);
    }
    news = report;
}

static struct {
    Saver *saver;
    GError *error;
    bool is_over;
} saving;

static void go_on_saving(void *, const Message *answer)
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
    return client_new((ClientHandlers){.report = take_news, .answer = go_on_saving});
}

const Report *batch_follow(Client *client, const Request *request, BatchProgress progress, void *data)
{
    client_submit(client, request);
    for (news = NULL; !news || news->stage != STAGE_DONE;) {
        news = NULL;
        g_main_context_iteration(NULL, TRUE);
        if (news && progress)
            progress(data, news);
        // No one is reading any more, as after `| head`.
        if (news && ferror(stdout))
            client_stop(client);
    }
    return news;
}

const Report *batch_wait_for(Client *client, const Request *request)
{
    return batch_follow(client, request, NULL, NULL);
}

static void print_progress(void *printer, const Report *report)
{
    print_so_far(printer, report);
}

int batch_report(const Options *options, RequestAction action, const Source *source)
{
    g_autoptr(Client) client = batch_client();
    Request request = request_for(options->request, action, source, source->text);
    request.once = !options->saves; // or no buffer would be kept
    Printer printer = {.source = source};
    batch_follow(client, &request, options->json || options->markdown ? NULL : print_progress, &printer);
    g_autoptr(Report) report = client_take_report(client);
    for (GStrv order = options->saves; order && *order && report->ran; order++)
        save_buffer(client, report, *order);
    g_autoptr(GError) error = NULL;
    if (options->trace && report->ran && !trace_write(report, options->trace, &error))
        print_aside("warpbox: cannot write the trace: ", error->message);
    if (options->json)
        batch_print_json(report);
    else if (action == ACTION_EXPORT)
        print_exported(report, source->name);
    else if (options->markdown)
        batch_print_post(&request, report);
    else
        print_rest(&printer, report);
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
    g_autoptr(Sheet) sheet = printer_sheet(false);
    EACH (Snippet, snippet, snippets()) {
        row_add(sheet_row(sheet, 0), STYLE_STRONG, "%-*s", widest, snippet->name);
        row_add(sheet_last(sheet), STYLE_FAINT, "  %-*s", widest_group, snippet->group);
        row_add(sheet_last(sheet), STYLE_PLAIN, "  %s", snippet->summary);
    }
    print_sheet(sheet);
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
        print_aside("warpbox: ", cause);
        if (options->mistake)
            print_aside("", "See warpbox --help.");
    }
    return EXIT_USAGE;
}
