// The Launch form: its fields in one row, or one to a row when zoomed. View.selected counts fields, and
// View.left and View.top how far it has scrolled.
#include "tui/screen/actions.h"
#include "tui/screen/commands.h"
#include "tui/screen/dialog.h"
#include "tui/screen/frame.h"
#include "tui/screen/launch.h"
#include "tui/screen/panes/pane.h"
#include "tui/screen/terminal.h"

enum { LABEL_WIDTH = 12 };

// What an expression came to, in the report shown; empty if that is unknown.
static Words worked_out(const App *app, FormField field)
{
    const Limits *limits = launch_limits(app);
    Words value = {};
    if (!limits || runs_is_stale(app->runs, app->runs->limits))
        return value;
    // Those may be another launch's, where the program never came to this one.
    if (app->runs->limits->is_program && limits->line != field.step->line)
        return value;
    if (field.part == FORM_LET) {
        EACH (LetValue, let, app->runs->limits->lets)
            if (g_strcmp0(let->name, form_label(field)) == 0 && let->value)
                g_strlcpy(value.text, let->value, sizeof value.text);
    } else if (limits->line && (field.part == FORM_GRID || field.part == FORM_BLOCK)) {
        value = dim3_shape(field.part == FORM_GRID ? limits->grid : limits->block);
    } else if (limits->line && field.part == FORM_SHARED) {
        value = byte_size(limits->shared);
    }
    return value;
}

// Returns the column of the cursor if the field is being typed in, else -1.
static int add_field(const App *app, Row *row, FormField field, bool selected, bool listed)
{
    int style = selected && app->focus == PANE_LAUNCH ? STYLE_SELECTED : STYLE_STRONG, cursor = -1, count;
    if (listed || field.part > FORM_KERNEL)
        row_add(row, STYLE_PLAIN, "%-*s ", listed ? LABEL_WIDTH : 0, form_label(field));
    if (field.part == FORM_LINE) {
        launch_chosen(app, &count);
        row_add(row, style, "%d of %d", MIN(app->launch + 1, count), count);
        return cursor;
    }
    row_add(row, STYLE_FAINT, "[");
    if (selected && app->dialog && app->dialog->place == DIALOG_IN_PANE)
        cursor = dialog_add_field(app->dialog, row);
    else
        row_add(row, style, "%s", form_value(field));
    row_add(row, STYLE_FAINT, "]");
    Words value = worked_out(app, field);
    if (*value.text && !form_is_literal(form_value(field)))
        row_add(row, STYLE_FAINT, " = %s", value.text);
    return cursor;
}

static void draw_without_fields(const App *app, Area area)
{
    g_autoptr(Row) row = row_new();
    if (has_offer(app)) {
        row_add(row, STYLE_PLAIN, "No plan yet: ");
        row_add(row, STYLE_HEADING, "%s", action_key(insert_offer).text);
        row_add(row, STYLE_PLAIN, " inserts the one on offer, and ");
        row_add(row, STYLE_HEADING, "%s", action_key(run_now).text);
        row_add(row, STYLE_PLAIN, " just runs it.");
    } else if (app->runs->findings && app->runs->findings->is_program) {
        row_add(row, STYLE_FAINT, "This file has no <<<...>>> launch.");
    } else if (app->plan->findings->len) {
        row_add(row, STYLE_FAINT, "A plan line has a mistake.");
    } else {
        row_add(row, STYLE_FAINT, "No launch line yet, such as  //@ launch kernel<<<4, 256>>>(x)");
    }
    terminal_draw(area, 0, row, 0);
}

static void draw_listed(App *app, Area area, const GArray *fields)
{
    View *view = &app->views[PANE_LAUNCH];
    view->top = CLAMP(view->top, view->selected - area.height + 1, view->selected);
    for (int y = 0, i = (int)view->top; y < area.height && i < (int)fields->len; y++, i++) {
        g_autoptr(Row) row = row_new();
        int cursor = add_field(app, row, g_array_index(fields, FormField, i), i == view->selected, true);
        int skip = MAX(cursor - area.width + 1, 0);
        terminal_draw(area, y, row, skip);
        if (cursor >= 0)
            terminal_show_cursor(area.x + cursor - skip, area.y + y);
    }
}

// The fields close up where that makes them all fit.
static int gap_between(const App *app, const GArray *fields)
{
    enum { ROOMY_GAP = 2 };
    g_autoptr(Row) row = row_new();
    for (guint i = 0; i < fields->len; i++)
        add_field(app, row, g_array_index(fields, FormField, i), false, false);
    int room = pane_text_area(app->layout.panes[PANE_LAUNCH]).width - row->width;
    int gaps = (int)fields->len - 1;
    return room >= gaps && room < ROOMY_GAP * gaps ? 1 : ROOMY_GAP;
}

static void draw_in_a_row(App *app, Area area, const GArray *fields)
{
    View *view = &app->views[PANE_LAUNCH];
    g_autoptr(Row) row = row_new();
    int cursor = -1, selected_end = 0, gap = gap_between(app, fields);
    for (int i = 0; i < (int)fields->len; i++) {
        row_pad(row, i ? row->width + gap : 0);
        int column = add_field(app, row, g_array_index(fields, FormField, i), i == view->selected, false);
        if (i == view->selected) {
            cursor = column;
            selected_end = column >= 0 ? column + 2 : row->width;
        }
    }
    view->left = app->focus == PANE_LAUNCH ? MAX(selected_end - area.width, 0) : 0;
    row_cut(row, view->left + area.width + (view->left > 0));
    terminal_draw(area, 0, row, view->left);
    if (cursor >= 0)
        terminal_show_cursor(area.x + cursor - view->left, area.y);
}

static void draw_form(App *app, PaneId id, Area area)
{
    g_autoptr(GArray) fields = launch_fields(app);
    if (!fields->len) {
        draw_without_fields(app, pane_text_area(area));
        return;
    }
    app->views[id].selected = MIN(app->views[id].selected, (int)fields->len - 1);
    (area.height > 1 ? draw_listed : draw_in_a_row)(app, pane_text_area(area), fields);
}

static void move_in_form(App *app, PaneId id, Motion motion)
{
    switch (motion) {
    case MOVE_UP:
    case MOVE_DOWN:
    case MOVE_PAGE_UP:
    case MOVE_PAGE_DOWN:
        launch_step_selected(app, -motion_rows(motion, 1),
                             motion == MOVE_PAGE_UP || motion == MOVE_PAGE_DOWN);
        break;
    case MOVE_LEFT:
    case MOVE_WORD_LEFT: launch_select_next(app, -1); break;
    case MOVE_RIGHT:
    case MOVE_WORD_RIGHT: launch_select_next(app, 1); break;
    default: app->views[id].selected = MAX(motion_rows(motion, 1), 0);
    }
}

static void enter_field(App *app)
{
    if (has_offer(app))
        insert_offer(app, 0);
    else if (!launch_edit_selected(app))
        launch_step_selected(app, -1, false);
}

// `z` is left to zoom.
static bool type_in_field(App *app, const char *character)
{
    if (!g_ascii_isalnum(*character) || *character == 'z' || !launch_edit_selected(app))
        return false;
    editor_type(app->dialog->field, character);
    return true;
}

static void click_form(App *app, PaneId id, const Input *mouse)
{
    View *view = &app->views[id];
    g_autoptr(GArray) fields = launch_fields(app);
    g_autoptr(Row) row = row_new();
    if (app->layout.panes[id].height > 1) {
        view->selected = MAX((int)view->top + mouse->y, 0);
    } else {
        int gap = gap_between(app, fields);
        for (int i = 0; i < (int)fields->len && row->width <= view->left + mouse->x; i++) {
            add_field(app, row, g_array_index(fields, FormField, i), false, false);
            row_pad(row, row->width + gap);
            view->selected = i;
        }
    }
    if (mouse->mouse == MOUSE_DOUBLE)
        enter_field(app);
}

const Pane launch_pane = {
    "Launch",
    (const Hint[]){{"←→", "field"}, {"↑↓", "step"}, {"Enter", "type"}, {"Esc", "back"}, {0}},
    .draw = draw_form,
    .move = move_in_form,
    .click = click_form,
    .enter = enter_field,
    .type = type_in_field};
