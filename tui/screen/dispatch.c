// Takes each key, paste and click to the dialog, the editor, a pane or an action.
#include "tui/screen/actions.h"
#include "tui/screen/commands.h"
#include "tui/screen/dialog.h"
#include "tui/screen/panes/pane.h"
#include "tui/screen/tabs.h"

enum { WHEEL_ROWS = 3 };

bool action_is_available(const App *app, const Action *action)
{
    if (action->applies && !action->applies(app))
        return false;
    switch (action->scope) {
    case SCOPE_SCREEN:
    case SCOPE_SOURCE: return !app->dialog;
    case SCOPE_TEXT: return app_editor(app);
    default: return true;
    }
}

void action_perform(App *app, const Action *action, bool shift)
{
    if (action->scope == SCOPE_ALWAYS)
        g_clear_pointer(&app->dialog, dialog_free);
    if (action->scope == SCOPE_SOURCE || (action->scope == SCOPE_TEXT && !app_editor(app)))
        app_focus(app, PANE_SOURCE);
    action->handler(app, action->argument | (shift && action->handler == move_in_focus ? MOTION_EXTENDS : 0));
}

static const Action *action_with_key(const App *app, const char *key)
{
    for (const Action *action = actions; action->name; action++) {
        g_auto(GStrv) keys = g_strsplit(action->keys, " ", -1);
        if (g_strv_contains((const char *const *)keys, key) && action_is_available(app, action))
            return action;
    }
    return NULL;
}

static void handle_key(App *app, const Input *input)
{
    g_autofree char *shifted = g_strconcat("Shift+", input->name, NULL);
    const Action *action = input->shift ? action_with_key(app, shifted) : NULL;
    action = action ? action : action_with_key(app, input->name);
    if (action)
        action_perform(app, action, input->shift);
}

static void handle_character(App *app, const Input *input)
{
    const Pane *pane = pane_with_id(app->focus);
    if (app_editor(app))
        editor_type(app_editor(app), input->name);
    else if (app->dialog)
        dialog_answer(app, input->name);
    else if (!pane->type || !pane->type(app, input->name))
        handle_key(app, input);
}

static void handle_paste(App *app, const Input *input)
{
    g_autoptr(GString) bytes = g_string_sized_new(input->pasted_length);
    for (size_t i = 0; i < input->pasted_length; i++)
        if (input->pasted[i])
            g_string_append_c(bytes, input->pasted[i]);
    if (!app->dialog)
        app_focus(app, PANE_SOURCE);
    if (app_editor(app))
        paste_text(app, bytes->str);
}

// A pane's title counts as part of it.
static PaneId pane_at(const App *app, int x, int y)
{
    for (PaneId id = 0; id < PANE_COUNT; id++) {
        Area area = app->layout.panes[id];
        if (area_is_shown(area) && area_holds((Area){area.x, area.y - 1, area.width, area.height + 1}, x, y))
            return id;
    }
    return PANE_COUNT;
}

static void handle_mouse(App *app, const Input *input)
{
    PaneId id = input->mouse == MOUSE_DRAG ? app->focus : pane_at(app, input->x, input->y);
    if (id == PANE_COUNT)
        return;
    const Pane *pane = pane_with_id(id);
    Input inside = *input;
    inside.x -= app->layout.panes[id].x;
    inside.y -= app->layout.panes[id].y;
    if (input->mouse == MOUSE_WHEEL_UP || input->mouse == MOUSE_WHEEL_DOWN) {
        if (pane->scroll)
            pane->scroll(app, id, input->mouse == MOUSE_WHEEL_UP ? -WHEEL_ROWS : WHEEL_ROWS);
        return;
    }
    app_focus(app,
              id == app->tab && inside.y < 0 && input->mouse == MOUSE_PRESS ? tab_at(app, inside.x) : id);
    if (input->mouse == MOUSE_DOUBLE && inside.y < 0)
        toggle_zoom(app, 0);
    else if (pane->click && (inside.y >= 0 || input->mouse == MOUSE_DRAG))
        pane->click(app, id, &inside);
}

void app_handle_input(App *app, const Input *input)
{
    if (input->kind != INPUT_IGNORED)
        g_clear_pointer(&app->message, g_free);
    switch (input->kind) {
    case INPUT_KEY: handle_key(app, input); break;
    case INPUT_CHARACTER: handle_character(app, input); break;
    case INPUT_PASTE: handle_paste(app, input); break;
    case INPUT_MOUSE: (app->dialog ? dialog_mouse : handle_mouse)(app, input); break;
    case INPUT_IGNORED: break;
    }
    if (app->dialog)
        dialog_notice_typing(app);
}
