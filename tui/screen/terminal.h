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
// Draws the row from its column `skip` on, on line `y` of the area, which it does not leave. A glyph
// with no code leaves its cell as it is.
void terminal_draw(Area area, int y, const Row *row, int skip);
// The first of the glyphs, with those after it that combine with it.
void terminal_draw_cell(int x, int y, const Glyph *glyphs, guint count);
// The colour is one of 256. Where there are fewer, the shade stands for it.
typedef struct {
    short colour;
    char shade;
} Pixel;
void terminal_draw_pixels(int x, int y, Pixel upper, Pixel lower);
void terminal_blank(Area area);
// The cursor is hidden unless this is called for the frame.
void terminal_show_cursor(int x, int y);
void terminal_end_frame(void);

// Offers the text to the clipboard of the machine that the user sits at. False if it is too long.
bool terminal_copy(const char *text);
