#include "tui/screen/tabs.h"

#include "tui/screen/panes/pane.h"

enum { TAB_COUNT = 1 + FIRST_PAGE - TILED_PANES };

static PaneId tab_numbered(int number)
{
    return number ? TILED_PANES + number - 1 : PANE_LIMITS;
}

static Row *tab_title(const App *app, int number)
{
    PaneId id = tab_numbered(number);
    if (id == app->tab)
        return pane_title(app, id);
    Row *title = row_new();
    row_add(title, STYLE_FAINT, " %s ", pane_with_id(id)->title);
    return title;
}

// Fills `owners` with each column's tab. Tabs before the one that shows give way to it.
static Row *titles(const App *app, GArray *owners)
{
    int room = app->layout.panes[app->tab].width;
    for (int first = 0;; first++) {
        Row *row = row_new();
        bool has_shown = false;
        g_array_set_size(owners, 0);
        for (int number = first; number < TAB_COUNT; number++) {
            g_autoptr(Row) title = tab_title(app, number);
            PaneId id = tab_numbered(number);
            if (row->width + title->width > room && (number > first || id != app->tab))
                break;
            has_shown |= id == app->tab;
            row_append(row, title);
            while ((int)owners->len < row->width)
                g_array_append_val(owners, id);
        }
        if (has_shown)
            return row;
        row_free(row);
    }
}

Row *tabs_title(const App *app)
{
    g_autoptr(GArray) owners = g_array_new(FALSE, FALSE, sizeof(PaneId));
    return titles(app, owners);
}

PaneId tab_at(const App *app, int column)
{
    g_autoptr(GArray) owners = g_array_new(FALSE, FALSE, sizeof(PaneId));
    row_free(titles(app, owners));
    return (guint)column < owners->len ? g_array_index(owners, PaneId, column) : app->tab;
}
