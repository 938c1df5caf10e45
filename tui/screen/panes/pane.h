// What the screen needs of a pane. Only `title`, `draw` and `move` must be there.
#pragma once

#include "tui/screen/app.h"
#include "tui/screen/input.h"

typedef struct {
    const char *key, *meaning;
} Hint;

typedef struct {
    const char *title;
    const Hint *hints;                            // for the key bar; ended by one with no key
    void (*annotate)(const App *app, Row *title); // adds to the title
    void (*draw)(App *app, PaneId id, Area area);
    void (*move)(App *app, PaneId id, Motion motion);       // the source's motions go to its editor instead
    void (*scroll)(App *app, PaneId id, int rows);          // the mouse wheel
    void (*click)(App *app, PaneId id, const Input *mouse); // with x and y inside the area
    void (*enter)(App *app);
    bool (*type)(App *app, const char *character);  // returns false to leave it to the action table
    void (*describe)(const App *app, Sheet *sheet); // the rows of a LIST_PANE
} Pane;

extern const Pane source_pane, limits_pane, launch_pane, results_pane, errors_pane, timings_pane, values_pane,
    picture_pane, output_pane, standard_error_pane, calls_pane, help_pane, ptx_pane, sass_pane, sweep_pane,
    history_pane, counters_pane, warp_pane;

const Pane *pane_with_id(PaneId id);
Row *pane_title(const App *app, PaneId id);
void pane_annotate_stale(const App *app, const Report *report, Row *title);
void pane_annotate_results(const App *app, Row *title);
extern const Hint page_hints[];
// The area less the margin that text keeps from the frame.
Area pane_text_area(Area area);

// A pane that shows a sheet. It scrolls, and rows with the same item are selected together.
// View.top counts rows, and View.selected items.
#define LIST_PANE .draw = list_draw, .move = list_move, .scroll = list_scroll, .click = list_click
void list_draw(App *app, PaneId id, Area area);
void list_move(App *app, PaneId id, Motion motion);
void list_scroll(App *app, PaneId id, int rows);
void list_click(App *app, PaneId id, const Input *mouse);
const void *list_selected_item(App *app, PaneId id);

void values_show(App *app, const BufferInfo *buffer);
void values_ask_element(App *app);
// Appends the row of output that begins at `offset`, and returns where the next begins.
size_t output_add_row(const GString *output, size_t offset, Row *row, int width);
