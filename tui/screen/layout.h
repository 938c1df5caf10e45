// Where the panes go: a pure function of the terminal's size and the focus.
#pragma once

typedef enum {
    PANE_SOURCE,
    PANE_LIMITS,
    PANE_LAUNCH,
    PANE_RESULTS,
    PANE_ERRORS,
    PANE_TIMINGS,
    TILED_PANES,
    // Tabs, which take turns with Limits in its place, lie between TILED_PANES and FIRST_PAGE.
    PANE_COUNTERS = TILED_PANES,
    PANE_WARP,
    PANE_PTX,
    PANE_SASS,
    PANE_SWEEP,
    FIRST_PAGE,
    // Pages, which only ever fill the screen.
    PANE_VALUES = FIRST_PAGE,
    PANE_PICTURE,
    PANE_OUTPUT,
    PANE_STANDARD_ERROR,
    PANE_CALLS,
    PANE_HISTORY,
    PANE_HELP,
    PANE_COUNT,
} PaneId;

typedef struct {
    int x, y, width, height;
} Area;

// The insides of the panes. Each has a frame around it, shared with its neighbours; together they fill
// the screen but for the title bar above and the key bar below. A hidden pane has no area.
typedef struct {
    Area panes[PANE_COUNT];
} Layout;

// `tab` is the one in the place of Limits, which must be the focus if that is a tab.
Layout layout_for(int width, int height, PaneId focus, PaneId tab, bool zoomed);
// For a projector: the source and one other pane, one of which has the focus.
Layout layout_for_presenting(int width, int height, PaneId focus, PaneId companion);

static inline bool pane_is_tab(PaneId pane)
{
    return pane == PANE_LIMITS || (pane >= TILED_PANES && pane < FIRST_PAGE);
}

static inline bool area_is_shown(Area area)
{
    return area.width > 0 && area.height > 0;
}

static inline bool area_holds(Area area, int x, int y)
{
    return x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height;
}

static inline Area area_with_frame(Area area)
{
    return (Area){area.x - 1, area.y - 1, area.width + 2, area.height + 2};
}
