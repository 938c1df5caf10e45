#include "tui/screen/launch.h"

#include "tui/screen/counts.h"
#include "tui/screen/dialog.h"
#include "tui/view/describe.h"

static const Step *step_at(const Plan *plan, StepKind kind, int index, int *count)
{
    g_autoptr(GPtrArray) steps = plan_steps_of_kind(plan, kind);
    *count = (int)steps->len;
    return *count ? steps->pdata[MIN(index, *count - 1)] : NULL;
}

const Step *launch_chosen(const App *app, int *count)
{
    return step_at(app->plan, STEP_LAUNCH, app->launch, count);
}

// A program's launches come in the order that it made them, and some are never made.
static const Limits *program_limits(const App *app, const Report *report)
{
    const Step *launch = launch_chosen(app, &(int){0});
    const Limits *best = NULL;
    int best_score = -1;
    EACH (Limits, limits, report->limits) {
        const KernelInfo *kernel = limits_kernel(report, limits);
        size_t length = kernel ? strcspn(kernel->name, "<") : 0;
        bool is_named = launch && kernel && strcspn(launch->name.text, "< ") == length &&
                        strncmp(launch->name.text, kernel->name, length) == 0;
        int score = 4 * (launch && limits->line == launch->line) + 2 * is_named + (limits->line > 0);
        if (score > best_score) {
            best = limits;
            best_score = score;
        }
    }
    return best;
}

// By order and not by line, as the report may be of text whose lines have moved since.
const Limits *launch_limits(const App *app)
{
    const Report *report = app->runs->limits;
    if (!report || !report->limits->len)
        return NULL;
    if (report->is_program)
        return program_limits(app, report);
    int index = -1, line = 0;
    EACH (Limits, limits, report->limits) {
        index += limits->line && limits->line != line;
        line = limits->line;
        if (index == app->launch)
            return limits;
    }
    return report->limits->pdata[0];
}

GArray *launch_fields(const App *app)
{
    GArray *fields = g_array_new(FALSE, FALSE, sizeof(FormField));
    int count;
    const Step *launch = launch_chosen(app, &count);
    for (FormPart part = count > 1 ? FORM_LINE : FORM_KERNEL; launch && part < FORM_LET; part++)
        g_array_append_vals(fields, &(FormField){part, launch}, 1);
    g_autoptr(GPtrArray) lets = plan_steps_of_kind(app->plan, STEP_LET);
    EACH (Step, let, lets)
        g_array_append_vals(fields, &(FormField){FORM_LET, let}, 1);
    return fields;
}

// Its step is NULL if there is none.
static FormField selected_field(App *app)
{
    app_plan(app);
    g_autoptr(GArray) fields = launch_fields(app);
    guint selected = app->views[PANE_LAUNCH].selected;
    return fields->len ? g_array_index(fields, FormField, MIN(selected, fields->len - 1)) : (FormField){};
}

static int going_round(int index, int direction, int count)
{
    return count ? (MIN(index, count - 1) + direction + count) % count : 0;
}

void launch_select_next(App *app, int direction)
{
    app_plan(app);
    g_autoptr(GArray) fields = launch_fields(app);
    View *view = &app->views[PANE_LAUNCH];
    view->selected = going_round(view->selected, direction, (int)fields->len);
}

static bool set_field(App *app, FormField field, const char *value)
{
    g_autofree char *refusal = form_set(app_source(app), app->plan, field, value);
    if (refusal)
        app_say(app, STYLE_ERROR, "✗ %s: %s", form_label(field), refusal);
    return !refusal;
}

static GPtrArray *names_for(const App *app, FormPart part)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    if (part == FORM_KERNEL && app->runs->limits) {
        EACH (KernelInfo, kernel, app->runs->limits->kernels)
            if (!g_ptr_array_find_with_equal_func(names, kernel->name, g_str_equal, NULL))
                g_ptr_array_add(names, g_strdup(kernel->name));
    } else if (part == FORM_STREAM) {
        g_ptr_array_add(names, g_strdup("default"));
        g_autoptr(GPtrArray) streams = plan_steps_of_kind(app->plan, STEP_STREAM);
        EACH (Step, stream, streams) {
            enum { MOST_OF_AN_ARRAY = 64 };
            gint64 count = stream->value.text ? g_ascii_strtoll(stream->value.text, NULL, 10) : 0;
            if (!stream->value.text)
                g_ptr_array_add(names, g_strdup(stream->name.text));
            for (int i = 0; stream->value.text && i < CLAMP(count, 1, MOST_OF_AN_ARRAY); i++)
                g_ptr_array_add(names, g_strdup_printf("%s[%d]", stream->name.text, i));
        }
    }
    return names;
}

static void step_name(App *app, FormField field, int direction)
{
    g_autoptr(GPtrArray) names = names_for(app, field.part);
    guint index = 0;
    bool known = g_ptr_array_find_with_equal_func(names, form_value(field), g_str_equal, &index);
    if (names->len > known)
        set_field(app, field, names->pdata[known ? going_round((int)index, direction, (int)names->len) : 0]);
    else
        app_say(app, STYLE_PLAIN, "There is no other %s yet. Type a name.", form_label(field));
}

static void step_number(App *app, FormField field, int direction, bool doubling)
{
    FormField holder = form_number_behind(app->plan, field);
    g_autofree char *next = form_stepped(field.part, form_value(holder), direction, doubling);
    if (next)
        set_field(app, holder, next);
    else
        app_say(app, STYLE_PLAIN, "%s is %s, not a plain number: change what it depends on, or type a value.",
                form_label(holder), form_value(holder));
}

void launch_step_selected(App *app, int direction, bool doubling)
{
    FormField field = selected_field(app);
    int count;
    if (!field.step)
        return;
    if (field.part == FORM_LINE && launch_chosen(app, &count))
        app->launch = going_round(app->launch, -direction, count);
    else if (field.part == FORM_KERNEL || field.part == FORM_STREAM)
        step_name(app, field, direction);
    else
        step_number(app, field, direction, doubling);
}

void launch_step_block(App *app, int direction)
{
    app_plan(app);
    const Step *launch = launch_chosen(app, &(int){0});
    if (launch)
        step_number(app, (FormField){FORM_BLOCK, launch}, direction, false);
    else
        app_say(app, STYLE_PLAIN, "There is no launch line to change.");
}

static void take_typed_value(App *app, Dialog *dialog, const Choice *)
{
    FormField field = selected_field(app);
    if (field.step && field.part != FORM_LINE && !set_field(app, field, dialog_text(dialog)))
        app->dialog = dialog;
}

bool launch_edit_selected(App *app)
{
    static const char *const advice[] = {
        [FORM_KERNEL] = "A kernel's name, with any template arguments.",
        [FORM_GRID] = "Blocks: 64, or 8,8 or 8,8,2; or cover(n) for enough of them.",
        [FORM_BLOCK] = "Threads a block: 256, or 16,16 or 8,8,4.",
        [FORM_SHARED] = "Dynamic shared memory in bytes, such as block.x * sizeof(float).",
        [FORM_STREAM] = "A stream's name, or default. A new name makes a new stream.",
        [FORM_LET] = "A number, or arithmetic on the lets above it.",
    };
    FormField field = selected_field(app);
    if (!field.step || field.part == FORM_LINE)
        return false;
    dialog_prompt(app, DIALOG_IN_PANE,
                  app->plan->has_lines ? advice[field.part]
                                       : "C++, as the program would write it. A size may be 16,16.",
                  form_value(field), take_typed_value);
    return true;
}

void launch_choose_line(App *app, int line)
{
    g_autoptr(GPtrArray) launches = plan_steps_of_kind(app_plan(app), STEP_LAUNCH);
    for (guint i = 0; i < launches->len; i++)
        if (((Step *)launches->pdata[i])->line == line)
            app->launch = (int)i;
}

// The line itself, unless a launch has run it.
static int launch_line_for(const App *app, int line)
{
    const LaunchCounts *counts = counts_are_current(app) ? counts_near(app, line) : NULL;
    return counts && line_counts_find(counts, line) ? counts->line : line;
}

void launch_follow_cursor(App *app)
{
    app_plan(app);
    guint64 line = editor_line(app_source(app)) + 1;
    if (app->views[PANE_LAUNCH].seen != line && app->focus == PANE_SOURCE)
        launch_choose_line(app, launch_line_for(app, (int)line));
    app->views[PANE_LAUNCH].seen = line;
}

static void drop_launch_overrides(Request *settings)
{
    g_clear_pointer(&settings->grid, g_free);
    g_clear_pointer(&settings->block, g_free);
    g_clear_pointer(&settings->shared, g_free);
    g_clear_pointer(&settings->stream, g_free);
    settings->line = 0;
}

void launch_drop_overrides(Request *settings)
{
    drop_launch_overrides(settings);
    g_clear_pointer(&settings->settings, g_strfreev);
}

static void absorb_launch_overrides(App *app)
{
    const Request *settings = app->settings;
    const char *values[] = {
        [FORM_GRID] = settings->grid, settings->block, settings->shared, settings->stream};
    if (!settings->grid && !settings->block && !settings->shared && !settings->stream)
        return;
    g_autoptr(GPtrArray) launches = plan_steps_of_kind(app_plan(app), STEP_LAUNCH);
    int first = 0, count = (int)launches->len, end = settings->line ? 0 : count;
    for (int i = 0; i < count; i++)
        if (((Step *)launches->pdata[i])->line == settings->line)
            end = (first = i) + 1;
    if (first == end)
        return;
    for (int i = first; i < end; i++)
        for (FormPart part = FORM_GRID; part <= FORM_STREAM; part++)
            if (values[part])
                set_field(app, (FormField){part, step_at(app_plan(app), STEP_LAUNCH, i, &count)},
                          values[part]);
    drop_launch_overrides(app->settings);
}

// Settings of macros stay in the request.
static void absorb_settings(App *app)
{
    GStrv kept = app->settings->settings;
    if (!kept)
        return;
    for (GStrv setting = kept; *setting; setting++) {
        g_auto(GStrv) sides = g_strsplit(*setting, "=", 2);
        const Step *let = plan_step_defining(app_plan(app), STEP_LET, sides[0]);
        if (let) {
            set_field(app, (FormField){FORM_LET, let}, sides[1]);
            g_free(*setting);
        } else {
            *kept++ = *setting;
        }
    }
    *kept = NULL;
}

void launch_absorb_overrides(App *app)
{
    absorb_launch_overrides(app);
    absorb_settings(app);
}
