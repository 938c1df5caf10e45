// What the Launch form holds and does. Its pane only draws it.
#pragma once

#include "tui/editor/form.h"
#include "tui/screen/app.h"

// The launch line that is chosen, or NULL, and how many there are. From app->plan as it stands.
const Step *launch_chosen(const App *app, int *count);
// The limits of that line, or else the first, in the report shown; NULL if there are none.
const Limits *launch_limits(const App *app);
// Of FormField. With several launch lines, the first is FORM_LINE.
GArray *launch_fields(const App *app);

void launch_select_next(App *app, int direction);
void launch_step_selected(App *app, int direction, bool doubling);
void launch_step_block(App *app, int direction);
// Opens the selected field for typing. Returns false if there is none.
bool launch_edit_selected(App *app);
// Does nothing if the line makes no launch.
void launch_choose_line(App *app, int line);
void launch_follow_cursor(App *app);

// The text is the only state, so --block and the like, and --set of a let, become edits of it once it has
// the lines that they are about.
void launch_absorb_overrides(App *app);
void launch_drop_overrides(Request *settings);
