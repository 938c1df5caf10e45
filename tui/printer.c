#include "tui/printer.h"

#include "tui/view/counters.h"
#include "tui/view/describe.h"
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

Sheet *printer_sheet(bool fitted)
{
    return sheet_new(fitted ? report_width() : UNBROKEN);
}

void print_sheet(const Sheet *sheet)
{
    bool coloured = isatty(STDOUT_FILENO) && colour_is_wanted() && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    sheet_print(sheet, stdout, coloured);
}

static void print_heading(const char *heading)
{
    g_autoptr(Sheet) sheet = sheet_new(UNBROKEN);
    sheet_row(sheet, 0);
    row_add(sheet_row(sheet, 0), STYLE_HEADING, "%s", heading);
    print_sheet(sheet);
}

void print_section(const char *heading, Sheet *sheet)
{
    if (sheet->rows->len) {
        print_heading(heading);
        print_sheet(sheet);
    }
    g_ptr_array_set_size(sheet->rows, 0);
}

void print_title(const Report *report, const char *name)
{
    g_autoptr(Sheet) sheet = sheet_new(UNBROKEN);
    Row *row = sheet_row(sheet, 0);
    row_add(row, STYLE_STRONG, "%s%s", name, report->device.kind ? "  " : "");
    describe_device(row, &report->device);
    print_sheet(sheet);
}

// Findings are for editors and grep, so they are not broken to fit.
void print_findings(const Report *report, const char *name)
{
    g_autoptr(Sheet) sheet = sheet_new(UNBROKEN);
    describe_findings(sheet, report->findings, name);
    print_section("Findings", sheet);
}

void print_findings_aside(const Report *report, const char *name)
{
    g_autoptr(Sheet) sheet = sheet_new(UNBROKEN);
    describe_findings(sheet, report->findings, name);
    sheet_print(sheet, stderr, false);
}

static void print_limits(Printer *printer, const Report *report)
{
    g_autoptr(Sheet) sheet = printer_sheet(true);
    for (; !report->is_check && printer->limits < report->limits->len; printer->limits++) {
        const Limits *limits = report->limits->pdata[printer->limits];
        if (limits_are_superseded(report, limits))
            continue;
        if (sheet->rows->len)
            sheet_row(sheet, 0);
        describe_launch_line(sheet, limits);
        describe_limits(sheet, report, limits, 1);
    }
    print_section("Limits", sheet);
}

// A program's limits come after its output, as they are those of the launches that it goes on to make.
static void print_beginning(Printer *printer, const Report *report)
{
    if (printer->has_begun)
        return;
    printer->has_begun = true;
    print_title(report, printer->source->name);
    g_autoptr(Sheet) offer = sheet_new(UNBROKEN);
    if (report->offer)
        sheet_paragraph(offer, STYLE_PLAN, "%s", report->offer);
    print_section(report->ran ? "The file has no plan, so this one ran"
                              : "The file has no plan; this one would run it",
                  offer);
    if (!report->is_program)
        print_limits(printer, report);
}

static void end_line(Printer *printer)
{
    if (printer->is_in_a_line)
        putchar('\n');
    printer->is_in_a_line = false;
}

// Tabs and newlines pass, and a file or a pipe gets UTF-8 in any locale, so that scripts get the text whole.
static void print_stream(Printer *printer, const Report *report, const GString *text, size_t *printed)
{
    // A carriage return shows only if no newline follows it.
    size_t end = text->len - (report->stage != STAGE_DONE && text->len && text->str[text->len - 1] == '\r');
    if (end <= *printed)
        return;
    print_beginning(printer, report);
    const char *heading = text == report->output ? "Output" : "Standard error";
    if (g_strcmp0(heading, printer->heading) != 0) {
        end_line(printer);
        print_heading(printer->heading = heading);
    }
    g_autoptr(GString) shown = g_string_sized_new(end - *printed + 1);
    text_append_visible(shown, text->str + *printed, end - *printed, isatty(STDOUT_FILENO));
    fputs(shown->str, stdout);
    fflush(stdout);
    printer->is_in_a_line = text->str[end - 1] != '\n';
    *printed = end;
}

// In a file or a pipe each stream stays in one piece.
void print_so_far(Printer *printer, const Report *report)
{
    print_stream(printer, report, report->output, &printer->output);
    if (isatty(STDOUT_FILENO) || report->stage == STAGE_DONE)
        print_stream(printer, report, report->errors, &printer->errors);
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

void print_rest(Printer *printer, const Report *report)
{
    print_beginning(printer, report);
    print_so_far(printer, report);
    end_line(printer);
    print_limits(printer, report);
    g_autoptr(Sheet) sheet = printer_sheet(true), unbroken = printer_sheet(false);
    describe_calls_briefly(sheet, report);
    describe_exit(sheet, report);
    print_section("Calls", sheet);
    describe_buffers(sheet, report);
    print_section("Results", sheet);
    if (!report->is_check)
        describe_timings(sheet, report, NULL);
    print_section(device_is_cpu(&report->device) ? "Timings (CPU time, not a GPU's)" : "Timings", sheet);
    describe_all_counts(sheet, report, printer->source->text);
    print_section("Counters", sheet);
    print_findings(report, printer->source->name);
    describe_coverage(unbroken, report);
    print_section("Check", unbroken);
}
