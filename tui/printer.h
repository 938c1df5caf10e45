// Reports as text on standard output.
#pragma once

#include "runtime/report/report.h"
#include "tui/files/source.h"
#include "tui/view/sheet.h"

// To the terminal's width, or with rows that are never broken.
Sheet *printer_sheet(bool fitted);
void print_sheet(const Sheet *sheet);
// Unless the sheet is empty, which it is afterwards.
void print_section(const char *heading, Sheet *sheet);
void print_title(const Report *report, const char *name);
void print_findings(const Report *report, const char *name);
// To standard error, for where standard output is another program's input.
void print_findings_aside(const Report *report, const char *name);

// A run's report, whose output is printed as it comes. All but `source` starts as zero.
typedef struct {
    const Source *source;
    bool has_begun;
    guint limits;          // how many are printed
    size_t output, errors; // the same, in bytes
    const char *heading;   // of the stream that was printed last
    bool is_in_a_line;
} Printer;

void print_so_far(Printer *printer, const Report *report);
void print_rest(Printer *printer, const Report *report);
