// The titles of the panes that take turns in the place of Limits.
#pragma once

#include "tui/screen/app.h"

// The title of the one that shows, among as many of the others' as there is room for.
Row *tabs_title(const App *app);
// The tab whose title is at this column of the pane; elsewhere, the one that shows.
PaneId tab_at(const App *app, int column);
