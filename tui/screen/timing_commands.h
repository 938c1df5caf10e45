// The actions that time, sweep and compare.
#pragma once

#include "tui/screen/app.h"

void time_now(App *app, int unused);
void ask_sweep(App *app, int unused);
// Both write the point's settings into the text, as one step of the history.
void apply_best(App *app, int unused);
void apply_point(App *app, const SweepPoint *point);
// The run chosen on the History page, or else the newest. Pinning it again lets it go.
void pin_run(App *app, int unused);

// Adds a run that has just ended to the history.
void note_run(App *app);
// The Timings pane's rows, for when there are results.
void describe_compared_timings(const App *app, Sheet *sheet);
