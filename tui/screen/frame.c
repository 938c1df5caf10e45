#include "tui/screen/frame.h"

#include "tui/screen/terminal.h"

enum { LEFT = 1, RIGHT = 2, UP = 4, DOWN = 8 };

// The directions in which the area's frame leaves this cell.
static int arms_at(Area area, int x, int y)
{
    if (!area_is_shown(area) || !area_holds(area_with_frame(area), x, y))
        return 0;
    int left = area.x - 1, right = area.x + area.width, top = area.y - 1, bottom = area.y + area.height;
    return (y == top || y == bottom ? (x > left ? LEFT : 0) | (x < right ? RIGHT : 0) : 0) |
           (x == left || x == right ? (y > top ? UP : 0) | (y < bottom ? DOWN : 0) : 0);
}

static void draw_cell(int x, int y, Style style, gunichar character)
{
    Glyph glyph = glyph_for(character);
    glyph.style = style;
    terminal_draw_cell(x, y, &glyph, 1);
}

void frame_draw(const Area *areas, int count, int bright)
{
    static const wchar_t joints[] = L" ───│┘└┴│┐┌┬│┤├┼";
    Area shown[count];
    int shown_count = 0;
    for (int i = 0; i < count; i++)
        if (area_is_shown(areas[i]))
            shown[shown_count++] = areas[i];
    for (int i = 0; i < shown_count; i++) {
        Area frame = area_with_frame(shown[i]);
        for (int y = frame.y; y < frame.y + frame.height; y++) {
            bool whole_row = y == frame.y || y == frame.y + frame.height - 1;
            for (int x = frame.x; x < frame.x + frame.width; x += whole_row ? 1 : frame.width - 1) {
                int arms = 0;
                for (int k = 0; k < shown_count; k++)
                    arms |= arms_at(shown[k], x, y);
                draw_cell(x, y, arms_at(areas[bright], x, y) ? STYLE_ACCENT : STYLE_FAINT, joints[arms]);
            }
        }
    }
}

void frame_draw_title(Area area, Row *title)
{
    row_cut(title, area.width);
    terminal_draw((Area){area.x, area.y - 1, area.width, 1}, 0, title, 0);
}

void frame_draw_more(Area area, bool above, bool below)
{
    if (above)
        draw_cell(area.x + area.width, area.y, STYLE_STRONG, L'↑');
    if (below)
        draw_cell(area.x + area.width, area.y + area.height - 1, STYLE_STRONG, L'↓');
}
