// Editing, finding and replacing.
#include "tui/screen/actions.h"
#include "tui/screen/commands.h"
#include "tui/screen/dialog.h"
#include "tui/screen/panes/pane.h"
#include "tui/screen/terminal.h"

void erase_text(App *app, int motion)
{
    editor_erase(app_editor(app), motion);
}

// From any pane, as the Launch form's edits are the source's.
void travel_history(App *app, int direction)
{
    Editor *editor = app->dialog ? app->dialog->field : app_source(app);
    if (editor && !(direction < 0 ? editor_undo : editor_redo)(editor))
        app_say(app, STYLE_PLAIN, "Nothing to %s.", direction < 0 ? "undo" : "redo");
}

void copy_text(App *app, int cut)
{
    Editor *editor = app_editor(app);
    // A password never reaches a clipboard, and at a prompt the key that copies also means "stop".
    if (app->dialog && (app->dialog->is_secret || (!cut && !editor_has_selection(editor)))) {
        if (!cut)
            go_back(app, 0);
        return;
    }
    g_free(app->clipboard);
    app->clipboard = editor_copy(editor);
    terminal_copy(app->clipboard);
    if (cut)
        editor_cut(editor);
    else if (!editor_has_selection(editor))
        app_say(app, STYLE_PLAIN, "Copied the line. %s quits.", action_key(quit).text);
}

static void refuse_growth(App *app, const char *deed)
{
    app_say(app, STYLE_ERROR, "Not %s: a source may be %s at most.", deed, byte_size(MAX_SOURCE_BYTES).text);
}

void paste_text(App *app, const char *bytes)
{
    Editor *editor = app_editor(app);
    g_autofree char *first_line = g_strndup(bytes, strcspn(bytes, "\r\n"));
    size_t kept = text_length(editor->text) - (editor_to(editor) - editor_from(editor));
    if (kept + strlen(bytes) > MAX_SOURCE_BYTES)
        refuse_growth(app, "pasted");
    else
        editor_paste(editor, app->dialog ? first_line : bytes);
}

void paste_clipboard(App *app, int)
{
    if (app->clipboard)
        paste_text(app, app->clipboard);
    else
        app_say(app, STYLE_PLAIN,
                "Nothing was copied here. For other programs' text, use the terminal's paste.");
}

void select_all(App *app, int)
{
    editor_select(app_editor(app), 0, text_length(app_editor(app)->text));
}

void start_selecting(App *app, int)
{
    Editor *editor = app_editor(app);
    editor_place(editor, editor->cursor, false);
    editor->marking = true;
    app_say(app, STYLE_PLAIN, "Move to select.");
}

void toggle_comment(App *app, int)
{
    editor_toggle_comment(app_source(app));
}

void duplicate_lines(App *app, int)
{
    editor_duplicate_lines(app_source(app));
}

void jump_to_bracket(App *app, int)
{
    if (!editor_jump_to_bracket(app_source(app)))
        app_say(app, STYLE_PLAIN, "The cursor is not at a bracket that has a partner.");
}

static void go_to_typed_line(App *app, Dialog *dialog, const Choice *)
{
    char *rest;
    gint64 line = g_ascii_strtoll(dialog_text(dialog), &rest, 10);
    gint64 column = *rest == ':' ? g_ascii_strtoll(rest + 1, &rest, 10) : 0;
    if (line > 0 && !*rest) {
        app_go_to(app, (int)MIN(line, G_MAXINT), (int)CLAMP(column, 0, G_MAXINT));
        return;
    }
    app_say(app, STYLE_ERROR, "Type a line number, or LINE:COLUMN.");
    app->dialog = dialog;
}

void ask_line(App *app, int)
{
    if (app->focus == PANE_VALUES)
        values_ask_element(app);
    else
        dialog_prompt(app, DIALOG_IN_BAR, "Go to line:", "", go_to_typed_line);
}

static bool find_from(App *app, size_t start, bool backwards)
{
    Editor *source = app_source(app);
    bool found = editor_find(source, app->needle, MIN(start, text_length(source->text)), backwards);
    if (!found && *app->needle)
        app_say(app, STYLE_WARNING, "Not found: %s", app->needle);
    return found;
}

// The dialog's number is where the search began.
static void find_typed(App *app, Dialog *dialog)
{
    g_free(app->needle);
    app->needle = g_strdup(dialog_text(dialog));
    editor_place(app_source(app), dialog->number, false);
    find_from(app, dialog->number, false);
}

static void finish_find(App *app, Dialog *dialog, const Choice *)
{
    find_typed(app, dialog);
    if (editor_has_selection(app_source(app)))
        app_say(app, STYLE_PLAIN, "%s finds the next.", action_key(find_again).text);
}

static void ask_needle(App *app, const char *title, DialogAccept accept)
{
    const Editor *source = app_source(app);
    g_autofree char *selected = text_slice(source->text, editor_from(source), editor_to(source));
    const char *start = *selected && !strchr(selected, '\n') ? selected : app->needle ? app->needle : "";
    Dialog *dialog = dialog_prompt(app, DIALOG_IN_BAR, title, start, accept);
    dialog->typed = find_typed;
    dialog->number = (int)editor_from(source);
}

void ask_find(App *app, int)
{
    ask_needle(app, "Find:", finish_find);
}

void find_again(App *app, int direction)
{
    if (!app->needle || !*app->needle)
        ask_find(app, 0);
    else
        find_from(app, direction > 0 ? editor_to(app_source(app)) : editor_from(app_source(app)),
                  direction < 0);
}

// Goes once round the text, from the match at `origin` back to it.
typedef struct {
    size_t origin;
    bool wrapped;
    int count;
    char replacement[];
} Replacing;

static bool select_next_match(App *app, Replacing *job)
{
    Editor *source = app_source(app);
    size_t start = editor_to(source);
    if (!editor_find(source, app->needle, start, false))
        return false;
    bool went_round = editor_from(source) < start;
    if ((went_round && job->wrapped) || ((went_round || job->wrapped) && editor_to(source) > job->origin)) {
        editor_place(source, start, false);
        return false;
    }
    job->wrapped |= went_round;
    return true;
}

// This match and all that have not been asked about, as one edit.
static bool replace_rest(App *app, Replacing *job)
{
    Editor *source = app_source(app);
    size_t length = text_length(source->text), origin = MIN(job->origin, length), here = editor_from(source);
    Stretch unasked[] = {{job->wrapped ? here : 0, origin}, {job->wrapped ? length : here, length}};
    int count = editor_replace_all(source, unasked, G_N_ELEMENTS(unasked), app->needle, job->replacement);
    job->count += MAX(count, 0);
    editor_place(source, source->cursor, false);
    return count >= 0;
}

static void answer_replace(App *app, Dialog *dialog, const Choice *choice)
{
    Replacing *job = dialog->data;
    if (*choice->key == 'y' && editor_has_selection(app_source(app))) {
        editor_paste(app_source(app), job->replacement);
        job->origin += job->wrapped ? strlen(job->replacement) - strlen(app->needle) : 0;
        job->count++;
    }
    if (*choice->key == 'a' && !replace_rest(app, job)) {
        refuse_growth(app, "replaced");
        return;
    }
    if (*choice->key != 'a' && select_next_match(app, job)) {
        app->dialog = dialog;
        return;
    }
    app_say(app, STYLE_PLAIN, "Made %s.", counted(job->count, "replacement").text);
}

static void start_replacing(App *app, Dialog *prompt, const Choice *)
{
    size_t size = strlen(dialog_text(prompt)) + 1;
    Replacing *job = g_malloc0(sizeof *job + size);
    memcpy(job->replacement, dialog_text(prompt), size);
    job->origin = editor_from(app_source(app));
    Dialog *dialog = dialog_question(app, DIALOG_IN_BAR, answer_replace, "Replace this one?");
    dialog_add_choice(dialog, "y", "yes", NULL, NULL);
    dialog_add_choice(dialog, "n", "no", NULL, NULL);
    dialog_add_choice(dialog, "a", "all the rest", NULL, NULL);
    dialog->data = job;
    dialog->free_data = g_free;
}

static void ask_replacement(App *app, Dialog *dialog, const Choice *)
{
    find_typed(app, dialog);
    if (editor_has_selection(app_source(app)))
        dialog_prompt(app, DIALOG_IN_BAR, "With:", "", start_replacing);
}

void ask_replace(App *app, int)
{
    ask_needle(app, "Replace:", ask_replacement);
}
