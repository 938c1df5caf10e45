// Counts as styled lines: what is wasteful first, then the totals, then a table of the source's lines.
#pragma once

#include "runtime/report/counts.h"
#include "runtime/report/coverage.h"
#include "runtime/report/wording.h"
#include "tui/view/sheet.h"

enum { COUNTS_GUTTER_WIDTH = 16 };

// A row about a line has its LineCounts for an item. With a source, wide tables quote it.
void describe_counts(Sheet *sheet, const LaunchCounts *launch, const char *source);
void describe_counts_in_a_row(Sheet *sheet, const LaunchCounts *launch);
void describe_counts_legend(Sheet *sheet, const Coverage *counted);

// Times run, active lanes and the worst ratio of transactions to the fewest. With no `line` it is blank,
// or on the top row has their headings.
void row_add_gutter_counts(Row *row, const LaunchCounts *launch, const LineCounts *line, bool is_top);
// A few words such as "32-way bank conflict"; empty if the line wastes nothing that matters to its launch.
Words waste_label(const LaunchCounts *launch, const LineCounts *line);

// "sector", "pass" or "address", with a plural that suits the amount.
Words transactions_in_words(TrafficKind kind, double amount);
// Without its indent. Empty if the source is NULL or has no such line.
char *source_line(const char *source, int line);
