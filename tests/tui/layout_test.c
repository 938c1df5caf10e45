#include "tests/support/test.h"
#include "tui/screen/layout.h"

// Each pane with the frame to its left and above it: these tile the screen exactly.
static void assert_tiles(const Layout *layout, int width, int height)
{
    int covered = 0;
    for (const Area *pane = layout->panes; pane < layout->panes + PANE_COUNT; pane++) {
        if (!area_is_shown(*pane))
            continue;
        covered += (pane->width + 1) * (pane->height + 1);
        g_assert_true(pane->x >= 1 && pane->x + pane->width <= width - 1);
        g_assert_true(pane->y >= 2 && pane->y + pane->height <= height - 2);
        for (const Area *other = layout->panes; other < pane; other++)
            g_assert_true(!area_is_shown(*other) || other->x + other->width < pane->x ||
                          pane->x + pane->width < other->x || other->y + other->height < pane->y ||
                          pane->y + pane->height < other->y);
    }
    g_assert_cmpint(covered, ==, width > 2 && height > 4 ? (width - 1) * (height - 3) : 0);
}

TEST(layout_tiles, "/layout/fills-every-size-and-always-shows-the-focus")
{
    for (int width = 0; width <= 260; width++) {
        for (int height = 0; height <= 90; height++) {
            for (int state = 0; state < 2 * PANE_COUNT; state++) {
                PaneId focus = state / 2;
                bool zoomed = state % 2,
                     all_show = width >= 80 && height >= 24 && !zoomed && focus < TILED_PANES;
                Layout layout =
                    layout_for(width, height, focus, pane_is_tab(focus) ? focus : PANE_LIMITS, zoomed);
                assert_tiles(&layout, width, height);
                g_assert_cmpint(area_is_shown(layout.panes[focus]), ==, width > 2 && height > 4);
                for (PaneId pane = 0; all_show && pane < TILED_PANES; pane++)
                    g_assert_true(area_is_shown(layout.panes[pane]));
            }
        }
    }
}
