// Opening, saving, recovering and quitting. None of them drops unsaved work without a question.
#include "tui/screen/actions.h"
#include "tui/screen/commands.h"
#include "tui/screen/dialog.h"

#include <sys/stat.h>

// What is to happen once the open text is safe. It passes from question to question, and ends with any
// that is cancelled.
typedef struct {
    bool quit;
    Source *next;        // to open
    Recovery *recovered; // the text for `next`
    char *path;          // to save to first
} Errand;

static void errand_free(void *data)
{
    Errand *errand = data;
    g_clear_pointer(&errand->next, source_free);
    g_clear_pointer(&errand->recovered, recovery_free);
    g_free(errand->path);
    g_free(errand);
}

static Errand *errand_new(Errand fields)
{
    return g_memdup2(&fields, sizeof fields);
}

static void hand_to(Dialog *dialog, Errand *errand)
{
    dialog->data = errand;
    dialog->free_data = errand_free;
}

static void say_error(App *app, const GError *error)
{
    app_say(app, STYLE_ERROR, "✗ %s", error->message);
}

static void finish(App *app, Errand *errand)
{
    app->quitting = errand->quit;
    if (errand->next) {
        app_open(app, g_steal_pointer(&errand->next));
        if (errand->recovered) {
            document_replace_text(app->document, recovery_source(errand->recovered)->text);
            if (document_write_recovery(app->document)) {
                recovery_discard(errand->recovered);
                app_say(app, STYLE_GOOD, "Recovered. It is not saved yet.");
            }
        } else if (app->document->source->path) {
            offer_recovery(app);
        }
    }
    errand_free(errand);
}

static void save_and_finish(App *app, Errand *errand)
{
    g_autoptr(GError) error = NULL;
    bool moved = g_strcmp0(errand->path, app->document->source->path) != 0;
    if (!document_save(app->document, errand->path, &error)) {
        app_say(app, STYLE_ERROR, "✗ %s. %s saves it elsewhere.", error->message,
                action_key(save_file_as).text);
        errand_free(errand);
        return;
    }
    app_say(app, STYLE_GOOD, "Saved %s", errand->path);
    if (moved) // its headers may be others now
        app_submit_edit(app);
    // What was read before the save is out of date if it is the same file.
    if (errand->next && g_strcmp0(errand->next->path, errand->path) == 0) {
        source_free(errand->next);
        errand->next = source_new(errand->path, app->document->source->text);
    }
    finish(app, errand);
}

static void answer_overwrite(App *app, Dialog *dialog, const Choice *choice)
{
    if (*choice->key == 'y')
        save_and_finish(app, g_steal_pointer(&dialog->data));
}

Dialog *ask_overwrite(App *app, DialogAccept accept, const char *path, const char *state)
{
    Dialog *dialog = dialog_question(app, DIALOG_BOX, accept, "%s %s. Overwrite it?", path, state);
    dialog_add_choice(dialog, "n", "Leave it", NULL, NULL);
    dialog_add_choice(dialog, "y", "Overwrite", NULL, NULL);
    return dialog;
}

static void save_to(App *app, const char *path, Errand *errand)
{
    errand->path = g_canonicalize_filename(path, NULL);
    if (!document_would_overwrite(app->document, errand->path)) {
        save_and_finish(app, errand);
        return;
    }
    bool own = g_strcmp0(errand->path, app->document->source->path) == 0;
    Dialog *dialog =
        ask_overwrite(app, answer_overwrite, errand->path, own ? "has changed on disk" : "exists");
    hand_to(dialog, errand);
}

char *with_home_expanded(const char *typed)
{
    return g_str_has_prefix(typed, "~/") ? g_strconcat(g_get_home_dir(), typed + 1, NULL) : g_strdup(typed);
}

static void save_as_typed(App *app, Dialog *dialog, const Choice *)
{
    g_autofree char *path = with_home_expanded(dialog_text(dialog));
    if (*path)
        save_to(app, path, g_steal_pointer(&dialog->data));
}

static void save(App *app, bool ask_name, Errand *errand)
{
    const Source *source = app->document->source;
    if (source->path && !ask_name)
        save_to(app, source->path, errand);
    else
        hand_to(dialog_prompt(app, DIALOG_IN_BAR, "Save as:", source->path ? source->path : source->name,
                              save_as_typed),
                errand);
}

void save_file(App *app, int)
{
    save(app, false, errand_new((Errand){}));
}

void save_file_as(App *app, int)
{
    save(app, true, errand_new((Errand){}));
}

static void answer_unsaved(App *app, Dialog *dialog, const Choice *choice)
{
    if (*choice->key == 'y')
        save(app, false, g_steal_pointer(&dialog->data));
    else if (*choice->key == 'n')
        finish(app, g_steal_pointer(&dialog->data));
}

static void leave_text(App *app, Errand fields)
{
    if (!document_is_modified(app->document)) {
        finish(app, errand_new(fields));
        return;
    }
    Dialog *dialog = dialog_question(app, DIALOG_BOX, answer_unsaved, "Save the changes to %s?",
                                     app->document->source->name);
    dialog_add_choice(dialog, "y", "Save", NULL, NULL);
    dialog_add_choice(dialog, "n", "Drop the changes", NULL, NULL);
    dialog_add_choice(dialog, "c", "Cancel", NULL, NULL);
    hand_to(dialog, errand_new(fields));
}

void quit(App *app, int)
{
    leave_text(app, (Errand){.quit = true});
}

void open_source(App *app, Source *source)
{
    leave_text(app, (Errand){.next = source});
}

void new_file(App *app, int)
{
    open_source(app, source_new(NULL, ""));
}

void reload_file(App *app, int)
{
    g_autoptr(GError) error = NULL;
    if (!app->document->source->path)
        app_say(app, STYLE_PLAIN, "This text has no file yet.");
    else if (document_reload(app->document, &error))
        app_say(app, STYLE_PLAIN, "Reloaded. %s brings back what was here.", action_key(travel_history).text);
    else
        say_error(app, error);
}

static int compare_names(const void *first, const void *second)
{
    return strcmp(*(char *const *)first, *(char *const *)second);
}

static void add_matching_files(Dialog *dialog)
{
    const char *typed = dialog_text(dialog), *slash = strrchr(typed, '/'), *start = slash ? slash + 1 : typed;
    g_autofree char *prefix = g_strndup(typed, start - typed), *folder = with_home_expanded(prefix);
    g_autoptr(GDir) entries = g_dir_open(*folder ? folder : ".", 0, NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; entries && (name = g_dir_read_name(entries));)
        if (strcasestr(name, start) && (*name != '.' || *start == '.'))
            g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, compare_names);
    EACH (char, name, names) {
        g_autofree char *path = g_strconcat(folder, name, NULL);
        bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
        g_autofree char *label = g_strconcat(prefix, name, is_folder ? "/" : "", NULL);
        if (g_str_equal(name, start))
            dialog->selected = (int)dialog->choices->len;
        if (is_folder || g_str_equal(name, start) || g_str_has_suffix(name, ".cu") ||
            g_str_has_suffix(name, ".cuh"))
            dialog_add_choice(dialog, is_folder ? "folder" : "file", label, NULL, NULL);
    }
}

static void fill_open_list(App *, Dialog *dialog)
{
    add_matching_files(dialog);
    const Snippet *named =
        g_file_test(dialog_text(dialog), G_FILE_TEST_EXISTS) ? NULL : snippet_named(dialog_text(dialog));
    EACH (Snippet, snippet, snippets()) {
        if (snippet == named)
            dialog->selected = (int)dialog->choices->len;
        if (dialog_matches(dialog, snippet->name))
            dialog_add_choice(dialog, "snippet", snippet->name, snippet->summary, snippet);
    }
    g_autofree char *path = with_home_expanded(dialog_text(dialog));
    if (*path && !g_file_test(path, G_FILE_TEST_EXISTS))
        dialog_add_choice(dialog, "new", dialog_text(dialog), NULL, NULL);
}

static void complete_name(Dialog *dialog, const Choice *choice)
{
    editor_select(dialog->field, 0, text_length(dialog->field->text));
    editor_paste(dialog->field, choice->label);
}

// A file that is not there opens empty.
static Source *read_or_start(const char *path, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return source_new(path, "");
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return source_read(path, error);
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "%s is not a plain file", path);
    return NULL;
}

static void open_choice(App *app, Dialog *dialog, const Choice *choice)
{
    if (!choice || g_str_equal(choice->key, "folder")) {
        app->dialog = dialog;
        dialog_complete(app);
        return;
    }
    g_autoptr(GError) error = NULL;
    g_autofree char *path = with_home_expanded(choice->label);
    Source *source = choice->value ? source_from_snippet(choice->value) : read_or_start(path, &error);
    if (error)
        say_error(app, error);
    else
        open_source(app, source);
}

void ask_open(App *app, int)
{
    dialog_list(app, "Open a snippet or a file", fill_open_list, open_choice)->complete = complete_name;
}

// The recovered text becomes an edit of the file as it is now, so undo shows the difference.
static void answer_recovery(App *app, Dialog *dialog, const Choice *choice)
{
    Errand *errand = dialog->data;
    if (*choice->key == 'r') {
        const Source *lost = recovery_source(errand->recovered);
        Source *next = lost->path ? read_or_start(lost->path, NULL) : NULL;
        if (!next) {
            next = g_new(Source, 1);
            *next = (Source){
                .name = g_strdup(lost->name), .folder = g_strdup(lost->folder), .text = g_strdup("")};
        }
        leave_text(app, (Errand){.next = next, .recovered = g_steal_pointer(&errand->recovered)});
    } else if (!*choice->key) {
        recovery_discard(errand->recovered);
        offer_recovery(app);
    }
}

static bool offer_recovery_of(App *app, const char *path)
{
    Recovery *recovery = recovery_claim(path);
    if (!recovery)
        return false;
    const Source *lost = recovery_source(recovery);
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_local(recovery_time(recovery));
    g_autofree char *when = time ? g_date_time_format(time, "%F %R") : g_strdup("an unknown time");
    struct stat file;
    bool outdated = lost->path && stat(lost->path, &file) == 0 && file.st_mtime > recovery_time(recovery);
    Dialog *dialog = dialog_question(
        app, DIALOG_BOX, answer_recovery, "Unsaved work on %s was left behind at %s.%s",
        lost->path ? lost->path : lost->name, when, outdated ? " The file has changed since." : "");
    dialog_add_choice(dialog, "r", "Recover it", NULL, NULL);
    dialog_add_choice(dialog, "l", "Ask again later", NULL, NULL);
    // No letter, as the question may come up under someone who has begun to type.
    dialog_add_choice(dialog, "", "Delete it", NULL, NULL);
    hand_to(dialog, errand_new((Errand){.recovered = recovery}));
    return true;
}

void offer_recovery(App *app)
{
    if (offer_recovery_of(app, app->document->source->path))
        return;
    g_autoptr(Recovery) other = recovery_claim(NULL);
    if (other)
        app_say(app, STYLE_WARNING, "Unsaved work on %s was left behind: %s recovers it.",
                recovery_source(other)->name, action_key(ask_recover).text);
}

void ask_recover(App *app, int)
{
    if (!offer_recovery_of(app, NULL))
        app_say(app, STYLE_PLAIN, "No unsaved work was left behind.");
}
