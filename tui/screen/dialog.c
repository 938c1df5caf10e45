#include "tui/screen/dialog.h"

#include "tui/screen/frame.h"
#include "tui/screen/terminal.h"

enum {
    LIST_BOX_WIDTH = 92,
    QUESTION_BOX_WIDTH = 60,
    MOST_CHOICES_SHOWN = 16,
    NARROW_LIST = 50,
    PREVIEW_WIDTH = 72
};

static void choice_free(void *choice)
{
    g_free(((Choice *)choice)->label);
    g_free(((Choice *)choice)->detail);
    g_free(choice);
}

static Dialog *dialog_open(App *app, DialogPlace place, char *title, DialogAccept accept)
{
    g_clear_pointer(&app->dialog, dialog_free);
    app->dialog = g_new(Dialog, 1);
    *app->dialog = (Dialog){.place = place,
                            .title = title,
                            .accept = accept,
                            .choices = g_ptr_array_new_with_free_func(choice_free)};
    return app->dialog;
}

Dialog *dialog_prompt(App *app, DialogPlace place, const char *title, const char *text, DialogAccept accept)
{
    Dialog *dialog = dialog_open(app, place, g_strdup(title), accept);
    dialog->field = editor_new(text);
    editor_select(dialog->field, 0, strlen(text));
    return dialog;
}

Dialog *dialog_question(App *app, DialogPlace place, DialogAccept accept, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Dialog *dialog = dialog_open(app, place, g_strdup_vprintf(format, arguments), accept);
    va_end(arguments);
    return dialog;
}

Dialog *dialog_list(App *app, const char *title, void (*fill)(App *, Dialog *), DialogAccept accept)
{
    Dialog *dialog = dialog_prompt(app, DIALOG_BOX, title, "", accept);
    dialog->typed = fill;
    fill(app, dialog);
    return dialog;
}

void dialog_add_choice(Dialog *dialog, const char *key, const char *label, const char *detail,
                       const void *value)
{
    Choice choice = {g_strdup(label), g_strdup(detail), key, value};
    g_ptr_array_add(dialog->choices, g_memdup2(&choice, sizeof choice));
}

void dialog_free(Dialog *dialog)
{
    if (dialog->data)
        dialog->free_data(dialog->data);
    g_clear_pointer(&dialog->field, editor_free);
    g_ptr_array_unref(dialog->choices);
    g_free(dialog->title);
    g_free(dialog->prose);
    g_free(dialog);
}

const char *dialog_text(const Dialog *dialog)
{
    return text_bytes(dialog->field->text);
}

bool dialog_matches(const Dialog *dialog, const char *text)
{
    g_auto(GStrv) words = g_strsplit(dialog_text(dialog), " ", -1);
    for (GStrv word = words; *word; word++)
        if (!strcasestr(text, *word))
            return false;
    return true;
}

static const Choice *selected_choice(const Dialog *dialog)
{
    return dialog->choices->len ? dialog->choices->pdata[dialog->selected] : NULL;
}

void dialog_accept(App *app)
{
    Dialog *dialog = g_steal_pointer(&app->dialog);
    dialog->accept(app, dialog, selected_choice(dialog));
    if (app->dialog != dialog)
        dialog_free(dialog);
}

void dialog_complete(App *app)
{
    if (app->dialog->complete && selected_choice(app->dialog))
        app->dialog->complete(app->dialog, selected_choice(app->dialog));
}

static void select_choice(Dialog *dialog, int index)
{
    dialog->selected = MAX(MIN(index, (int)dialog->choices->len - 1), 0);
}

void dialog_move(App *app, Motion motion, bool extend)
{
    Dialog *dialog = app->dialog;
    int rows = motion_rows(motion, MAX(dialog->list.height, 1));
    if (dialog->field && (rows == 0 || motion == MOVE_HOME || motion == MOVE_END))
        editor_move(dialog->field, motion, extend);
    else
        select_choice(dialog, dialog->selected + rows + (motion == MOVE_RIGHT) - (motion == MOVE_LEFT));
}

void dialog_answer(App *app, const char *character)
{
    for (guint i = 0; i < app->dialog->choices->len; i++) {
        if (g_ascii_strcasecmp(((Choice *)app->dialog->choices->pdata[i])->key, character) == 0) {
            app->dialog->selected = (int)i;
            dialog_accept(app);
            return;
        }
    }
}

void dialog_mouse(App *app, const Input *mouse)
{
    Dialog *dialog = app->dialog;
    int index = dialog->top + mouse->y - dialog->list.y;
    if (mouse->mouse == MOUSE_WHEEL_UP || mouse->mouse == MOUSE_WHEEL_DOWN) {
        dialog_move(app, mouse->mouse == MOUSE_WHEEL_UP ? MOVE_UP : MOVE_DOWN, false);
    } else if (mouse->mouse == MOUSE_PRESS && !area_holds(dialog->list, mouse->x, mouse->y)) {
        g_clear_pointer(&app->dialog, dialog_free);
    } else if (mouse->mouse == MOUSE_PRESS && index < (int)dialog->choices->len) {
        dialog->selected = index;
        dialog_accept(app);
    }
}

void dialog_notice_typing(App *app)
{
    Dialog *dialog = app->dialog;
    if (!dialog->typed || dialog->typed_state == text_state(dialog->field->text))
        return;
    dialog->typed_state = text_state(dialog->field->text);
    dialog->selected = 0;
    g_ptr_array_set_size(dialog->choices, 0);
    dialog->typed(app, dialog);
}

int dialog_add_field(const Dialog *dialog, Row *row)
{
    const Editor *field = dialog->field;
    if (dialog->is_secret) {
        int cursor = row->width;
        row_add(row, STYLE_FAINT, "  (what you type does not show)");
        return cursor;
    }
    const char *bytes = dialog_text(dialog);
    size_t from = editor_from(field), to = editor_to(field);
    row_add_text(row, STYLE_PLAIN, bytes, from);
    int start = row->width;
    row_add_text(row, STYLE_SELECTED, bytes + from, to - from);
    int cursor = field->cursor == from ? start : row->width;
    row_add(row, STYLE_PLAIN, "%s", bytes + to);
    return cursor;
}

static void draw_field(const Dialog *dialog, Area area, Row *row)
{
    int cursor = dialog_add_field(dialog, row), skip = MAX(cursor - area.width + 1, 0);
    terminal_draw(area, 0, row, skip);
    terminal_show_cursor(area.x + cursor - skip, area.y);
}

static void draw_in_bar(const Dialog *dialog, Area bar)
{
    g_autoptr(Row) row = row_new();
    row_add(row, dialog->place == DIALOG_IN_PANE ? STYLE_PLAIN : STYLE_HEADING, " %s ", dialog->title);
    if (dialog->place == DIALOG_IN_BAR && dialog->field) {
        draw_field(dialog, bar, row);
        return;
    }
    EACH (Choice, choice, dialog->choices) {
        row_add(row, STYLE_STRONG, " %s ", choice->key);
        row_add(row, choice == selected_choice(dialog) ? STYLE_UNDERLINED : STYLE_PLAIN, "%s", choice->label);
        row_add(row, STYLE_PLAIN, " ");
    }
    terminal_draw(bar, 0, row, 0);
}

static void draw_choices(Dialog *dialog)
{
    Area list = dialog->list;
    int label_width = 0;
    EACH (Choice, choice, dialog->choices)
        label_width = MAX(label_width, MIN(text_width(choice->label), list.width / 2));
    dialog->top = CLAMP(dialog->top, dialog->selected - list.height + 1, dialog->selected);
    for (int y = 0; y < list.height && dialog->top + y < (int)dialog->choices->len; y++) {
        const Choice *choice = dialog->choices->pdata[dialog->top + y];
        int flag = dialog->top + y == dialog->selected ? STYLE_SELECTED : 0;
        g_autoptr(Row) row = row_new();
        if (!dialog->field)
            row_add(row, STYLE_ACCENT | flag, " %1s ", choice->key);
        row_add(row, flag, " %s%*s", choice->label, MAX(label_width - text_width(choice->label), 0), "");
        row_add(row, STYLE_FAINT | flag, "  %s",
                choice->detail && list.width > NARROW_LIST ? choice->detail : "");
        const char *key = dialog->field && choice->key ? choice->key : "";
        int key_width = (int)strcspn(key, " "), room = list.width - key_width - 2;
        row_cut(row, room);
        row_add(row, STYLE_ACCENT | flag, "%*s %.*s ", MAX(room - row->width, 0), "", key_width, key);
        terminal_draw(list, y, row, 0);
    }
    frame_draw_more(list, dialog->top > 0, dialog->top + list.height < (int)dialog->choices->len);
}

static void draw_list_field(const Dialog *dialog, Area box, int y)
{
    g_autoptr(Row) title = row_new(), line = row_new();
    row_add(title, STYLE_HEADING, " %s ", dialog->title);
    frame_draw_title(box, title);
    row_add(line, STYLE_HEADING, " › ");
    draw_field(dialog, (Area){box.x, box.y + y, box.width, 1}, line);
}

// The preview stands beside the list where there is room, and else under it.
static void draw_with_preview(Dialog *dialog)
{
    Area screen = terminal_area(), whole = {1, 2, screen.width - 2, screen.height - 4};
    Area list = whole, preview = whole;
    if (whole.width < 4 || whole.height < 2)
        return;
    if (whole.width > PREVIEW_WIDTH + NARROW_LIST * 2 / 3) {
        list.width = whole.width - PREVIEW_WIDTH - 1;
        preview = (Area){list.x + list.width + 1, whole.y, PREVIEW_WIDTH, whole.height};
    } else {
        list.height = MAX(whole.height / 3 + 1, 2);
        preview = (Area){whole.x, whole.y + list.height + 1, whole.width, whole.height - list.height - 1};
    }
    terminal_blank(area_with_frame(whole));
    frame_draw((Area[]){list, preview}, 2, 0);
    g_autoptr(Sheet) sheet = sheet_new(preview.width);
    if (selected_choice(dialog))
        dialog->preview(selected_choice(dialog), sheet, preview.height);
    else
        row_add(sheet_row(sheet, 1), STYLE_FAINT, "Nothing has all of those words.");
    for (guint y = 0; y < sheet->rows->len; y++)
        terminal_draw(preview, (int)y, sheet->rows->pdata[y], 0);
    draw_list_field(dialog, list, 0);
    dialog->list = (Area){list.x, list.y + 1, list.width, list.height - 1};
    draw_choices(dialog);
}

static void draw_box(Dialog *dialog)
{
    Area screen = terminal_area();
    int width = MIN(screen.width - 4, dialog->field ? LIST_BOX_WIDTH : QUESTION_BOX_WIDTH);
    if (width < 4)
        return;
    g_autoptr(Sheet) heading = sheet_new(width - 1);
    sheet_row(heading, 1);
    if (!dialog->field || dialog->prose) {
        sheet_prose(heading, STYLE_STRONG, 1, dialog->field ? dialog->prose : dialog->title);
        sheet_row(heading, 0);
    }
    int above = (int)heading->rows->len;
    int wanted = MIN((int)dialog->choices->len, MOST_CHOICES_SHOWN);
    int height = MAX(MIN(above + wanted, screen.height - 6), above + !dialog->prose);
    Area box = {(screen.width - width) / 2, MAX((screen.height - MOST_CHOICES_SHOWN) / 2, 1), width, height};
    terminal_blank(box);
    frame_draw(&box, 1, 0);
    for (int y = 0; y < above; y++)
        terminal_draw(box, y, heading->rows->pdata[y], 0);
    if (dialog->field)
        draw_list_field(dialog, box, above - 1);
    dialog->list = (Area){box.x, box.y + above, width, height - above};
    if (!dialog->prose)
        draw_choices(dialog);
}

void dialog_draw(Dialog *dialog, Area bar)
{
    if (dialog->preview)
        draw_with_preview(dialog);
    else if (dialog->place == DIALOG_BOX)
        draw_box(dialog);
    else
        draw_in_bar(dialog, bar);
}
