// Bench, sweeps, comparisons and machine code as styled lines, in the manner of describe.h.
#pragma once

#include "runtime/report/wording.h"
#include "tui/view/describe.h"

// To four figures, but no finer than events can tell: "2.37 µs", "241.3 µs", "2.342 ms".
Words fine_duration(double ms);

// `before` is the bench to compare with, or NULL.
void describe_bench(Sheet *sheet, const Report *report, const Report *before);
// Registers, spills, occupancy and results, where they differ.
void describe_changes(Sheet *sheet, const Report *report, const Report *before);

// The best point, then a row for each. The rows of a point have it as their item.
void describe_sweep(Sheet *sheet, const Report *report);
char *sweep_as_csv(const Report *report);

typedef struct {
    const GPtrArray *listings;
    const GPtrArray *before; // to show the difference from; NULL for none
    int line;                // of the source, whose code is marked; 0 for none
} ListingView;

// Returns the first row that is marked, or -1.
int describe_listings(Sheet *sheet, ListingView view);
