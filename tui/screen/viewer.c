#include "tui/screen/viewer.h"

#include "runtime/report/wording.h"
#include "runtime/results/store.h"
#include "tui/screen/actions.h"
#include "tui/screen/commands.h"
#include "tui/screen/dialog.h"
#include "tui/screen/panes/pane.h"
#include "tui/view/describe.h"

Viewer *viewer_new(void)
{
    return g_new0(Viewer, 1);
}

void viewer_free(Viewer *viewer)
{
    g_clear_pointer(&viewer->saver, saver_free);
    picture_free(viewer->picture);
    buffer_info_free(viewer->reshaped);
    g_free(viewer->asked);
    g_free(viewer->type);
    g_free(viewer->name);
    g_free(viewer);
}

int64_t buffer_columns(const BufferInfo *buffer)
{
    return buffer->shape->len == 2 ? (int64_t)g_array_index(buffer->shape, double, 1) : 0;
}

const BufferInfo *viewer_buffer(const App *app)
{
    if (app->runs->results)
        EACH (BufferInfo, buffer, app->runs->results->buffers)
            if (g_strcmp0(buffer->name, app->viewer->name) == 0)
                return buffer;
    return NULL;
}

const BufferInfo *viewer_reshaped(const App *app)
{
    Viewer *viewer = app->viewer;
    const BufferInfo *own = viewer_buffer(app);
    g_autoptr(ElementType) type =
        own && viewer->type ? store_view_type(viewer->type, own->element_size) : NULL;
    if (!type)
        return own;
    buffer_info_free(viewer->reshaped);
    BufferInfo *other = viewer->reshaped = buffer_info_new();
    other->name = g_strconcat(own->name, STORE_VIEW_MARK, viewer->type, NULL);
    other->count = own->count * own->element_size / type->size;
    other->kept = own->kept * own->element_size / type->size;
    other->parts = element_type_parts(type);
    int64_t row_bytes = buffer_columns(own) * own->element_size, columns = row_bytes / type->size;
    if (row_bytes && row_bytes % type->size == 0)
        g_array_append_vals(other->shape, (double[]){g_array_index(own->shape, double, 0), (double)columns},
                            2);
    return other;
}

void viewer_describe(const App *app, Sheet *sheet, int plot_height)
{
    const BufferInfo *buffer = viewer_buffer(app);
    if (!buffer) {
        row_add(sheet_row(sheet, 0), STYLE_FAINT, "The last run left no buffer named %s.", app->viewer->name);
        return;
    }
    if (app->runs->lost_values)
        row_add(sheet_row(sheet, 0), STYLE_WARNING, "The values went with the engine. %s runs it again.",
                action_key(run_now).text);
    describe_buffer_in_full(sheet, app->runs->results, buffer, plot_height);
    if (buffer->kept < buffer->count)
        row_add(sheet_row(sheet, 2), STYLE_WARNING, "Only the first %s were kept.",
                counted(buffer->kept, "element").text);
    if (app->viewer->type)
        row_add(sheet_row(sheet, 2), STYLE_WARNING, "Its bytes are shown as %s.", app->viewer->type);
}

static void start_over(App *app)
{
    Viewer *viewer = app->viewer;
    const BufferInfo *buffer = viewer_reshaped(app);
    guint parts = buffer && buffer->parts ? g_strv_length(buffer->parts) : 0;
    bool is_image = buffer && buffer_columns(buffer);
    viewer->kind = is_image ? PICTURE_IMAGE : PICTURE_PLOT;
    viewer->part = is_image && (parts == 3 || parts == 4) ? PART_COLOUR : 0;
    viewer->zoom = 1;
    viewer->x = viewer->y = 0.5;
    g_clear_pointer(&viewer->picture, picture_free);
    g_clear_pointer(&viewer->asked, g_free);
    app->views[PANE_VALUES] = (View){.left = 1, .selected = 1};
}

void viewer_choose(App *app, const BufferInfo *buffer)
{
    g_free(app->viewer->name);
    app->viewer->name = g_strdup(buffer->name);
    g_clear_pointer(&app->viewer->type, g_free);
    start_over(app);
}

void viewer_step(App *app, int direction)
{
    GPtrArray *buffers = app->runs->results ? app->runs->results->buffers : NULL;
    guint index = 0;
    if (!buffers || !buffers->len)
        return;
    if (g_ptr_array_find(buffers, viewer_buffer(app), &index))
        index = (index + buffers->len + direction) % buffers->len;
    viewer_choose(app, buffers->pdata[index]);
}

void viewer_take_answer(App *app, const Message *answer)
{
    Viewer *viewer = app->viewer;
    g_autoptr(GError) error = NULL;
    if (answer && message_is(answer, "picture")) {
        picture_free(viewer->picture);
        viewer->picture = message_record(answer, &picture_type);
    } else if (viewer->saver && saver_take(viewer->saver, answer, &error)) {
        app_say(app, error ? STYLE_ERROR : STYLE_GOOD, error ? "✗ %s" : "Saved %s",
                error ? error->message : saver_path(viewer->saver));
        g_clear_pointer(&viewer->saver, saver_free);
    }
}

bool has_buffer(const App *app)
{
    return app->runs->results && app->runs->results->buffers->len;
}

bool is_viewing(const App *app)
{
    return app->focus == PANE_VALUES || app->focus == PANE_PICTURE;
}

bool is_picturing(const App *app)
{
    return app->focus == PANE_PICTURE;
}

// An action is about the buffer on show; else the one chosen in Results; else the first one listed there.
static const BufferInfo *take_buffer(App *app)
{
    if (is_viewing(app) && viewer_buffer(app))
        return viewer_buffer(app);
    const void *item = app->focus == PANE_RESULTS ? list_selected_item(app, PANE_RESULTS) : NULL;
    g_autoptr(Sheet) sheet = sheet_new(G_MAXINT16);
    describe_buffers(sheet, app->runs->results);
    if (!item || !g_ptr_array_find(app->runs->results->buffers, item, NULL))
        item = ((Row *)sheet->rows->pdata[0])->item;
    g_assert(item);
    viewer_choose(app, item);
    return item;
}

static bool has_failed(const Report *report, const BufferInfo *buffer)
{
    EACH (Expectation, expectation, report->expects)
        if (!expectation->passed && g_strcmp0(expectation->buffer, buffer->name) == 0)
            return true;
    return false;
}

// PICTURE_IMAGE stands for the usual kind, and asking for it again gives the other of image and plot.
void show_picture(App *app, int kind)
{
    Viewer *viewer = app->viewer;
    bool was_open = is_picturing(app);
    const BufferInfo *buffer = take_buffer(app);
    if (kind == PICTURE_FAILURES && !has_failed(app->runs->results, buffer)) {
        app_say(app, STYLE_PLAIN, "No expect has failed for %s.", buffer->name);
        return;
    }
    if (kind == PICTURE_FAILURES && viewer->type)
        viewer_choose(app, buffer);
    if (kind == PICTURE_IMAGE && was_open && viewer->kind == PICTURE_IMAGE)
        kind = PICTURE_PLOT;
    else if (kind == PICTURE_IMAGE && !(was_open && viewer->kind == PICTURE_PLOT))
        kind = buffer_columns(viewer_reshaped(app)) ? PICTURE_IMAGE : PICTURE_PLOT;
    if ((kind == PICTURE_PLOT) != (viewer->kind == PICTURE_PLOT))
        viewer->zoom = 1;
    viewer->kind = kind;
    app_focus(app, PANE_PICTURE);
}

void zoom_picture(App *app, int direction)
{
    app->viewer->zoom = MAX(app->viewer->zoom * (direction > 0 ? 2 : 0.5), 1);
}

void show_next_part(App *app, int)
{
    const BufferInfo *buffer = viewer_reshaped(app);
    int parts = buffer && buffer->parts ? (int)g_strv_length(buffer->parts) : 1;
    if (++app->viewer->part >= parts)
        app->viewer->part = parts >= 3 && app->viewer->kind == PICTURE_IMAGE ? PART_COLOUR : 0;
}

void show_next_buffer(App *app, int)
{
    viewer_step(app, 1);
}

static void set_type(App *app, const char *type)
{
    g_free(app->viewer->type);
    app->viewer->type = g_strdup(type);
    start_over(app);
    if (!is_picturing(app) || g_strcmp0(type, "hex") == 0)
        app_focus(app, PANE_VALUES);
}

void toggle_hex(App *app, int)
{
    take_buffer(app);
    int64_t top = app->views[PANE_VALUES].top;
    bool keeps_place = !app->viewer->type || g_str_equal(app->viewer->type, "hex");
    set_type(app, g_strcmp0(app->viewer->type, "hex") == 0 ? NULL : "hex");
    app->views[PANE_VALUES].top = keeps_place ? top : 0;
}

static void fill_types(App *, Dialog *dialog)
{
    static const char *const types[] = {
        "float",  "int",      "unsigned", "double",         "long long",   "unsigned long long",
        "half",   "bfloat16", "short",    "unsigned short", "signed char", "unsigned char",
        "uchar3", "uchar4",   "float2",   "float3",         "float4",      "hex"};
    if (dialog_matches(dialog, "its own type"))
        dialog_add_choice(dialog, NULL, "its own type", NULL, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        if (g_str_equal(dialog_text(dialog), types[i]))
            dialog->selected = (int)dialog->choices->len;
        if (dialog_matches(dialog, types[i]))
            dialog_add_choice(dialog, NULL, types[i], NULL, types[i]);
    }
}

static void take_type(App *app, Dialog *dialog, const Choice *choice)
{
    if (choice)
        set_type(app, choice->value);
    else
        app->dialog = dialog;
}

void ask_type(App *app, int)
{
    take_buffer(app);
    dialog_list(app, "Read its bytes as", fill_types, take_type);
}

static void save_buffer(App *app, const char *path)
{
    g_autoptr(GError) error = NULL;
    const BufferInfo *buffer = viewer_buffer(app);
    if (!buffer)
        app_say(app, STYLE_ERROR, "✗ The last run left no buffer named %s.", app->viewer->name);
    else if ((app->viewer->saver = saver_start(app->runs->client, buffer, path, &error)))
        app_say(app, STYLE_PLAIN, "Saving %s…", path);
    else
        app_say(app, STYLE_ERROR, "✗ %s", error->message);
}

static void answer_overwrite(App *app, Dialog *dialog, const Choice *choice)
{
    if (*choice->key == 'y')
        save_buffer(app, dialog->data);
}

static void take_path(App *app, Dialog *dialog, const Choice *)
{
    g_autofree char *path = with_home_expanded(dialog_text(dialog));
    if (g_file_test(path, G_FILE_TEST_EXISTS)) {
        Dialog *question = ask_overwrite(app, answer_overwrite, path, "exists");
        question->data = g_steal_pointer(&path);
        question->free_data = g_free;
    } else if (*path) {
        save_buffer(app, path);
    }
}

void ask_save_buffer(App *app, int)
{
    if (app->viewer->saver) {
        app_say(app, STYLE_PLAIN, "%s is still being saved.", saver_path(app->viewer->saver));
        return;
    }
    g_autofree char *name = g_strconcat(take_buffer(app)->name, ".npy", NULL);
    dialog_prompt(app, DIALOG_IN_BAR, "Save as (.npy, or else raw):", name, take_path);
}
