// The whole screen: title bar, panes, key bar and dialog.
#include "runtime/report/wording.h"
#include "tui/screen/actions.h"
#include "tui/screen/commands.h"
#include "tui/screen/dialog.h"
#include "tui/screen/frame.h"
#include "tui/screen/panes/pane.h"
#include "tui/screen/tabs.h"
#include "tui/screen/terminal.h"
#include "tui/view/describe.h"

static void add_activity(const App *app, Row *row)
{
    const Report *report = app->runs->newest;
    bool running = report && report->stage >= STAGE_COMPILED;
    if (report && report->waiting)
        row_add(row, STYLE_WARNING, "waiting for %s",
                *report->waiting ? report->waiting : app->settings->via);
    else
        row_add(row, STYLE_WARNING, !running ? "compiling" : report->is_check ? "checking" : "running");
    if (running && report->activity)
        row_add(row, STYLE_WARNING, " %s", report->activity);
    row_cut(row, terminal_area().width / (report && report->waiting ? 2 : 3));
    if (running && report->progress > 0)
        row_add(row, STYLE_WARNING, " %.0f%%", report->progress * 100);
    row_add(row, STYLE_PLAIN, " · %s stops · ", action_key(stop_running).text);
}

// With less `detail`, the times are left out.
static Row *status_row(const App *app, int detail)
{
    Row *row = row_new();
    const Report *report = app->runs->findings;
    if (app->runs->slow) {
        add_activity(app, row);
    } else if (report && !report->ran && report->exit_status != EXIT_CLEAN) {
        row_add(row, STYLE_ERROR, report->exit_status == EXIT_USAGE ? "does not compile" : "cannot run");
        row_add(row, STYLE_FAINT, " · ");
    } else if (report) {
        if (report->compile_ms > 0 && detail >= 2)
            row_add(row, STYLE_FAINT, "compiled %s · ", duration(report->compile_ms).text);
        if (report->ran && report->run_ms > 0 && detail >= 1)
            row_add(row, STYLE_FAINT, "ran %s%s · ", duration(report->run_ms).text,
                    device_is_cpu(&report->device) ? " CPU" : "");
    }
    if (report && report->is_program && (report->ran || report->exit_status == EXIT_CLEAN)) {
        row_add(row, report->ran ? STYLE_FAINT : STYLE_WARNING, "program: %s runs ",
                action_key(run_now).text);
        return row;
    }
    row_add(row, app->live ? STYLE_GOOD : STYLE_WARNING, app->live ? "live " : "live off ");
    return row;
}

// What does not fit goes whole, the least needed first.
static void add_device(Row *row, DeviceInfo device, int width)
{
    char **extras[] = {&device.model, &device.arch};
    for (size_t dropped = 0;; *extras[dropped++] = NULL) {
        g_autoptr(Row) words = row_new();
        describe_device(words, &device);
        if (row->width + words->width <= width || dropped == G_N_ELEMENTS(extras)) {
            row_append(row, words);
            return;
        }
    }
}

static void draw_title_bar(const App *app, Area bar)
{
    g_autoptr(Row) left = row_new(), name = row_new();
    row_add(left, STYLE_HEADING, " warpbox  ");
    row_add(name, STYLE_STRONG, "%s", app->document->source->name);
    row_cut(name, bar.width / 3);
    row_append(left, name);
    row_add(left, STYLE_WARNING, document_is_modified(app->document) ? " ●  " : "    ");
    g_autoptr(Row) device = row_new(), status = NULL;
    describe_device(device, app->runs->device);
    for (int detail = 2;
         detail >= 0 && (!status || left->width + device->width + 2 + status->width > bar.width); detail--) {
        g_clear_pointer(&status, row_free);
        status = status_row(app, detail);
    }
    add_device(left, *app->runs->device, bar.width - status->width - 2);
    row_cut(left, bar.width - status->width - 2);
    row_pad(left, bar.width - status->width);
    row_append(left, status);
    terminal_draw(bar, 0, left, 0);
}

static void draw_pane(App *app, PaneId id)
{
    Area area = app->layout.panes[id];
    pane_with_id(id)->draw(app, id, area);
    g_autoptr(Row) title = id == app->tab ? tabs_title(app) : pane_title(app, id);
    frame_draw_title(area, title);
}

static void add_hint(Row *row, int width, const char *key, const char *meaning)
{
    if (row->width + text_width(key) + text_width(meaning) + 2 > width)
        return;
    row_add(row, STYLE_HEADING, " %s", key);
    row_add(row, STYLE_PLAIN, " %s ", meaning);
}

static void draw_key_bar(App *app, Area bar)
{
    g_autoptr(Row) row = row_new(), last = row_new();
    if (app->dialog) {
        if (!app->dialog->prose)
            add_hint(row, bar.width, "↑↓", "choose");
        add_hint(row, bar.width, "Enter", app->dialog->prose ? "answer" : "take");
        if (app->dialog->complete)
            add_hint(row, bar.width, "Tab", "complete");
        add_hint(row, bar.width, "Esc", "cancel");
        terminal_draw(bar, 0, row, 0);
        return;
    }
    // The ways to every other action, and out, keep their place however narrow the screen is.
    for (const Action *action = actions; action->name; action++)
        if (action->hint && action->scope == SCOPE_ALWAYS)
            add_hint(last, bar.width, action_first_key(action).text, action->hint);
    int room = bar.width - last->width;
    for (const Hint *hint = pane_with_id(app->focus)->hints; hint && hint->key; hint++)
        add_hint(row, room, hint->key, hint->meaning);
    for (const Action *action = actions; action->name; action++)
        if (action->hint && action->scope != SCOPE_ALWAYS && action_is_available(app, action))
            add_hint(row, room, action_first_key(action).text, action->hint);
    row_pad(row, room);
    row_append(row, last);
    terminal_draw(bar, 0, row, 0);
}

// A long message grows upwards from line `bottom`, as its cause is often at its end.
static void draw_message(const App *app, int width, int bottom)
{
    g_autoptr(Sheet) sheet = sheet_new(width - 1);
    sheet_row(sheet, 1);
    sheet_prose(sheet, app->message_style, 1, app->message);
    int height = MIN((int)sheet->rows->len, bottom + 1);
    Area area = {0, bottom + 1 - height, width, height};
    terminal_blank(area);
    for (int y = 0; y < height; y++)
        terminal_draw(area, y, sheet->rows->pdata[y], 0);
}

void app_paint(App *app)
{
    Area screen = terminal_area(), bar = {0, screen.height - 1, screen.width, 1};
    app->layout = app_layout(app);
    terminal_begin_frame();
    draw_title_bar(app, (Area){0, 0, screen.width, 1});
    frame_draw(app->layout.panes, PANE_COUNT, (int)app->focus);
    for (PaneId id = 0; id < PANE_COUNT; id++)
        if (area_is_shown(app->layout.panes[id]))
            draw_pane(app, id);
    bool bar_is_taken = app->dialog && app->dialog->place != DIALOG_BOX;
    if (app->dialog)
        dialog_draw(app->dialog, bar);
    if (app->message)
        draw_message(app, screen.width, bar.y - bar_is_taken);
    else if (!bar_is_taken)
        draw_key_bar(app, bar);
    terminal_end_frame();
}
