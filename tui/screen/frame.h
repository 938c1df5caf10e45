// The lines around panes and boxes, and what is written on them.
#pragma once

#include "tui/screen/layout.h"
#include "tui/view/sheet.h"

// Around each area that is shown, joined where they meet. The one at index `bright` stands out.
void frame_draw(const Area *areas, int count, int bright);
void frame_draw_title(Area area, Row *title);
// Arrows on the right edge, where there is more to scroll to.
void frame_draw_more(Area area, bool above, bool below);
