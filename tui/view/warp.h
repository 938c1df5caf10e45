// One step of one warp, as a teacher would draw it: the 32 lanes, and the sectors or banks that they reach.
#pragma once

#include "runtime/count/cost.h"
#include "runtime/report/trace.h"
#include "tui/view/sheet.h"

// Which warp it is.
void describe_warp_heading(Sheet *sheet, const WarpTrace *trace);
// The drawings shrink towards `height` rows in all. A table of the lanes follows them. `quote` is the
// text of the line, or NULL.
void describe_warp_step(Sheet *sheet, const WarpTrace *trace, guint index, const char *quote, int height);
void describe_warp_step_in_a_row(Sheet *sheet, const WarpStep *step);

// The parts of the above, in warp_drawings.c.

// `addresses` is room for the request to point to.
MemoryRequest access_request(const WarpAccess *access, uint64_t addresses[WARP_SIZE]);
int64_t access_element(const WarpAccess *access, int lane);
// A row of the 32 lanes under their numbers: those that ran the step, that wait, and that have exited.
void draw_lanes(Sheet *sheet, const WarpStep *step);
// Each of these takes at most `rows`, but always shows something.
void draw_sectors(Sheet *sheet, const WarpAccess *access, int rows);
void draw_banks(Sheet *sheet, const WarpAccess *access, int rows);
void draw_lane_table(Sheet *sheet, const WarpStep *step);
