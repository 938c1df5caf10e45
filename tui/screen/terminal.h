// The terminal, through ncurses: taking it over, drawing rows, and giving it back on every way out.
#pragma once

#include "tui/screen/layout.h"
#include "tui/view/sheet.h"

// Whether there is one to draw on and read keys from. If `stdin_used`, keys come from /dev/tty.
bool terminal_is_there(bool stdin_used);
bool terminal_open(void);
void terminal_close(void);
void terminal_follow_resize(void);
Area terminal_area(void);

void terminal_begin_frame(void);
// Draws the row from its column `skip` on, on line `y` of the area, which it does not leave.
void terminal_draw(Area area, int y, const Row *row, int skip);
void terminal_blank(Area area);
// The cursor is hidden unless this is called for the frame.
void terminal_show_cursor(int x, int y);
void terminal_end_frame(void);

// Offers the text to the clipboard of the machine that the user sits at.
void terminal_copy(const char *text);
