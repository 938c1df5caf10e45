// Which counts and which step of a warp the screen shows, and the actions that change that. Both follow the
// cursor, so stepping moves the cursor.
#pragma once

#include "tui/screen/app.h"

// The launch that has this line or is made on it; of several, the form's. NULL if nothing was counted.
const LaunchCounts *counts_near(const App *app, int line);
const LaunchCounts *counts_at_cursor(const App *app);
// Whether the counts are of the text as it stands, so that their lines are its lines.
bool counts_are_current(const App *app);

typedef struct {
    const Tracing *tracing; // NULL until there is one
    const WarpTrace *trace; // NULL if it has none of the launch
    int step;               // an index, or -1 if the warp ran nothing of the cursor's line
} WarpPlace;

WarpPlace warp_place(const App *app);
// The line of the step that shows, or 0.
int warp_line(const App *app);
bool warp_is_shown(const App *app);
void warp_step(App *app, int steps);
void warp_visit(App *app, int direction);
void warp_change(App *app, int direction);
void warp_change_block(App *app, int direction);
void warp_change_launch(App *app, int unused);
void warp_ask(App *app, int unused);
