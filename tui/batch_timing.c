#include "tui/batch_timing.h"

#include <glib-unix.h>
#include <unistd.h>

#include "tui/batch.h"
#include "tui/printer.h"
#include "tui/view/timing.h"

int batch_bench(const Options *options, const Source *source)
{
    g_autoptr(Client) client = batch_client();
    Request request = request_for(options->request, ACTION_RUN, source, source->text);
    request.bench = request.once = true;
    const Report *report = batch_wait_for(client, &request);
    if (options->json) {
        batch_print_json(report);
        return (int)report->exit_status;
    }
    if (options->markdown) {
        batch_print_post(&request, report);
        return (int)report->exit_status;
    }
    print_title(report, source->name);
    g_autoptr(Sheet) sheet = printer_sheet(true);
    describe_bench(sheet, report, NULL);
    if (!sheet->rows->len && report->ran)
        row_add(sheet_row(sheet, 0), STYLE_FAINT, "Nothing was timed.");
    print_section(device_is_cpu(&report->device) ? "Bench (counts, not a GPU's times)" : "Bench", sheet);
    print_findings(report, source->name);
    return (int)report->exit_status;
}

static void show_progress(void *, const Report *report)
{
    if (report->waiting || !isatty(STDERR_FILENO) || g_strcmp0(g_getenv("TERM"), "dumb") == 0)
        return;
    fputs("\r\033[K", stderr);
    if (report->stage != STAGE_DONE && report->sweep_size)
        fprintf(stderr, "%u of %d points; ^C stops", report->sweep->len, report->sweep_size);
}

// Once: a second interrupt ends warpbox as usual.
static gboolean stop_sweep(void *client)
{
    client_stop(client);
    return G_SOURCE_REMOVE;
}

static void print_csv(const Report *report, const char *name)
{
    g_autofree char *csv = sweep_as_csv(report);
    fputs(csv, stdout);
    print_findings_aside(report, name);
}

int batch_sweep(const Options *options, const Source *source)
{
    g_autoptr(Client) client = batch_client();
    Request request = request_for(options->request, ACTION_SWEEP, source, source->text);
    g_unix_signal_add(SIGINT, stop_sweep, client);
    const Report *report = batch_follow(client, &request, show_progress, NULL);
    if (options->json) {
        batch_print_json(report);
    } else if (options->csv) {
        print_csv(report, source->name);
    } else {
        print_title(report, source->name);
        g_autoptr(Sheet) sheet = printer_sheet(true);
        describe_sweep(sheet, report);
        print_section("Sweep", sheet);
        print_findings(report, source->name);
    }
    return (int)report->exit_status;
}

int batch_listings(const Options *options, const Source *source)
{
    g_autoptr(Client) client = batch_client();
    Request request = request_for(options->request, ACTION_INFO, source, source->text);
    request.once = true;
    const Report *report = batch_wait_for(client, &request);
    if (options->json) {
        batch_print_json(report);
        return (int)report->exit_status;
    }
    print_title(report, source->name);
    g_autoptr(Sheet) sheet = printer_sheet(false);
    describe_listings(sheet, (ListingView){.listings = report->ptx});
    print_section("PTX", sheet);
    describe_listings(sheet, (ListingView){.listings = report->sass});
    print_section("SASS", sheet);
    print_findings(report, source->name);
    return (int)report->exit_status;
}
