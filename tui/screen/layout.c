#include "tui/screen/layout.h"

#include <glib.h>

enum {
    NARROWEST_BESIDE = 100, // for Limits to stand beside the source
    NARROWEST_ABREAST = 66, // for Results, Errors and Timings to stand side by side
    LOWEST_ABREAST = 18,
    NARROWEST_COLUMN = 30, // for all six, one above the other
    LOWEST_COLUMN = 28,
};

// Each takes a part off `rest`, and the line of frame between them.
static Area take_bottom(Area *rest, int height)
{
    rest->height -= height + 1;
    return (Area){rest->x, rest->y + rest->height + 1, rest->width, height};
}

static Area take_right(Area *rest, int width)
{
    rest->width -= width + 1;
    return (Area){rest->x + rest->width + 1, rest->y, width, rest->height};
}

static void place_reports(Area *panes, Area *rest)
{
    if (rest->width + 2 < NARROWEST_ABREAST) {
        int height = rest->height / 7;
        for (int pane = PANE_TIMINGS; pane >= PANE_RESULTS; pane--)
            panes[pane] = take_bottom(rest, height);
        return;
    }
    Area row = take_bottom(rest, CLAMP(rest->height * 3 / 10, 4, 18));
    int width = row.width;
    panes[PANE_TIMINGS] = take_right(&row, width * 30 / 100);
    panes[PANE_ERRORS] = take_right(&row, width * 35 / 100);
    panes[PANE_RESULTS] = row;
}

Layout layout_for(int width, int height, PaneId focus, PaneId tab, bool zoomed)
{
    Layout layout = {};
    Area *panes = layout.panes, rest = {1, 2, width - 2, height - 4};
    bool all_fit = (width >= NARROWEST_ABREAST && height >= LOWEST_ABREAST) ||
                   (width >= NARROWEST_COLUMN && height >= LOWEST_COLUMN);
    if (zoomed || focus >= FIRST_PAGE || !all_fit) {
        panes[focus] = area_is_shown(rest) ? rest : (Area){};
        return layout;
    }
    if (focus >= TILED_PANES && width < NARROWEST_BESIDE) {
        // These tabs are read together with the source, and need more than a strip.
        panes[focus] = take_bottom(&rest, rest.height * 7 / 10);
        panes[PANE_SOURCE] = rest;
        return layout;
    }
    place_reports(panes, &rest);
    panes[PANE_LAUNCH] = take_bottom(&rest, 1);
    if (width >= NARROWEST_BESIDE) {
        panes[tab] = take_right(&rest, CLAMP(width - 78, 40, 56));
    } else {
        // Code needs the width, so the tab is a strip under it, which opens when it has the focus.
        int strip = rest.height >= 26 ? 7 : 1;
        panes[tab] = take_bottom(&rest, focus == tab ? MIN(rest.height - 2, 15) : strip);
    }
    panes[PANE_SOURCE] = rest;
    return layout;
}

Layout layout_for_presenting(int width, int height, PaneId focus, PaneId companion)
{
    enum { SOURCE_WIDTH = 76, NARROWEST_COMPANION = 30 };
    if (width < NARROWEST_COLUMN || height < LOWEST_ABREAST)
        return layout_for(width, height, focus, companion, true);
    Layout layout = {};
    Area rest = {1, 2, width - 2, height - 4};
    if (companion == PANE_LAUNCH)
        layout.panes[companion] = take_bottom(&rest, 1);
    else if (rest.width > SOURCE_WIDTH + NARROWEST_COMPANION)
        layout.panes[companion] = take_right(&rest, MIN(rest.width - SOURCE_WIDTH - 1, rest.width / 2));
    else
        layout.panes[companion] = take_bottom(&rest, rest.height * 2 / 5);
    layout.panes[PANE_SOURCE] = rest;
    return layout;
}
