#include "tui/editor/form.h"

#include "runtime/compile/architecture.h"
#include "runtime/source/launch_sites.h"

#define NAME_PATTERN "^[A-Za-z_]\\w*$"

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

GPtrArray *plan_steps_of_kind(const Plan *plan, StepKind kind)
{
    GPtrArray *steps = g_ptr_array_new();
    EACH (Step, step, plan->steps)
        if (step->kind == kind)
            g_ptr_array_add(steps, step);
    return steps;
}

const Step *plan_step_defining(const Plan *plan, StepKind kind, const char *name)
{
    EACH (Step, step, plan->steps)
        if (step->kind == kind && g_strcmp0(step->name.text, name) == 0)
            return step;
    return NULL;
}

static const Part *part_of(FormField field)
{
    const Step *step = field.step;
    return (const Part *[]){[FORM_KERNEL] = &step->name,
                            &step->grid,
                            &step->block,
                            &step->shared,
                            &step->stream,
                            &step->value}[field.part];
}

const char *form_label(FormField field)
{
    return (const char *[]){
        "line", "kernel", "grid", "block", "shared", "stream", field.step->name.text}[field.part];
}

const char *form_value(FormField field)
{
    const char *text = part_of(field)->text;
    return text ? text : field.part == FORM_STREAM ? "default" : "0";
}

static bool has_outer_comma(const char *text)
{
    int depth = 0;
    for (; *text && (*text != ',' || depth); text++)
        depth += (*text == '(') - (*text == ')');
    return *text;
}

static char *size_as_written(const char *typed)
{
    bool crossed = matches("^[1-9]\\d*( *(x|\xC3\x97) *\\d+){1,2}$", typed);
    if (!crossed && !has_outer_comma(typed))
        return g_strdup(typed);
    g_auto(GStrv) extents = g_regex_split_simple(crossed ? "\\D+" : " *, *", typed, G_REGEX_RAW, 0);
    g_autofree char *list = g_strjoinv(", ", extents);
    return g_strdup_printf("dim3(%s)", list);
}

static size_t end_of(const Part *part)
{
    return part->offset + part->length;
}

// The step's whole line with the field changed. Shared memory and stream are left out where they can be.
static char *line_with(const Text *text, FormField field, const char *value)
{
    const Step *step = field.step;
    size_t from = part_of(field)->offset, to = end_of(part_of(field));
    g_autofree char *middle = NULL;
    if (field.part == FORM_SHARED || field.part == FORM_STREAM) {
        const char *shared = field.part == FORM_SHARED ? value : form_value((FormField){FORM_SHARED, step});
        const char *stream = field.part == FORM_STREAM ? value : form_value((FormField){FORM_STREAM, step});
        shared = *shared ? shared : "0";
        from = end_of(&step->block);
        to = end_of(step->stream.text ? &step->stream : step->shared.text ? &step->shared : &step->block);
        middle = !matches("^(default|0|)$", stream) ? g_strdup_printf(", %s, %s", shared, stream)
                 : !g_str_equal(shared, "0")        ? g_strdup_printf(", %s", shared)
                                                    : g_strdup("");
    } else {
        middle =
            field.part == FORM_GRID || field.part == FORM_BLOCK ? size_as_written(value) : g_strdup(value);
    }
    g_autofree char *before = text_slice(text, step->offset, from);
    g_autofree char *after = text_slice(text, to, step->offset + step->length);
    return g_strconcat(before, middle, after, NULL);
}

// Streams are made once, so theirs is the line above the outermost repeat that holds the launch.
static void declare_stream(Editor *editor, const Plan *plan, const Step *launch, const char *name)
{
    int line = launch->line;
    EACH (Step, step, plan->steps)
        if (step->kind == STEP_REPEAT && ((Step *)plan->steps->pdata[step->partner])->line > launch->line)
            line = MIN(line, step->line);
    size_t start = text_line_start(editor->text, line - 1);
    g_autofree char *declaration =
        g_strconcat("//@ stream ", name, text_line_ending(editor->text, line - 1), NULL);
    text_replace(editor->text, start, start, declaration);
}

// The compiler judges the value; here it must only leave a launch a launch.
static char *set_in_program(Editor *editor, FormField field, const char *value, const char *line)
{
    g_autofree char *call = g_strconcat(line, "()", NULL);
    g_autoptr(Plan) trial = plan_of_launch_sites(call, strlen(call));
    if (!*value && field.part != FORM_SHARED && field.part != FORM_STREAM)
        return g_strdup("It needs a value.");
    if (field.part != FORM_LET && trial->steps->len != 1)
        return g_strdup("That would not be a launch any more. Check its brackets.");
    if (matches("^cover *\\(", value))
        return g_strdup("cover() is for plan lines. In a program, write (n + 255) / 256 or the like.");
    editor_rewrite(editor, field.step->offset, field.step->offset + field.step->length, line);
    return NULL;
}

char *form_set(Editor *editor, const Plan *plan, FormField field, const char *typed)
{
    g_autofree char *value = g_strstrip(g_strdup(typed));
    g_autofree char *line = line_with(editor->text, field, value);
    if (!plan->has_lines)
        return set_in_program(editor, field, value, line);
    g_autoptr(Plan) trial = plan_parse(line, strlen(line));
    if (trial->findings->len)
        return g_strdup(((Finding *)trial->findings->pdata[0])->message);
    bool new_stream = field.part == FORM_STREAM && matches(NAME_PATTERN, value) &&
                      !g_str_equal(value, "default") && !plan_step_defining(plan, STEP_STREAM, value);
    if (new_stream &&
        (plan_step_defining(plan, STEP_LET, value) || plan_step_defining(plan, STEP_BUFFER, value)))
        return g_strdup_printf("The plan uses the name `%s` already.", value);
    editor_rewrite(editor, field.step->offset, field.step->offset + field.step->length, line);
    if (new_stream)
        declare_stream(editor, plan, field.step, value);
    return NULL;
}

bool form_is_literal(const char *value)
{
    value += g_str_has_prefix(value, "dim3(") ? strlen("dim3(") : 0;
    return !value[strspn(value, "0123456789.f, )")];
}

FormField form_number_behind(const Plan *plan, FormField field)
{
    const Step *let = plan_step_defining(plan, STEP_LET, form_value(field));
    return let ? (FormField){FORM_LET, let} : field;
}

static int64_t doubled(int64_t number, int direction)
{
    return direction > 0 ? MAX(number * 2, 1) : MAX(number / 2, MIN(number, 1));
}

static int64_t stepped_number(FormPart part, int64_t number, int direction, bool doubling)
{
    enum { FIRST_SHARED = 1024 };
    if (part == FORM_SHARED && number < FIRST_SHARED + (direction < 0))
        return direction > 0 ? FIRST_SHARED : 0;
    if (part != FORM_BLOCK)
        return doubled(number, direction);
    bool by_warps = !doubling && number >= WARP_SIZE + (direction < 0);
    int64_t warps = direction > 0 ? number / WARP_SIZE + 1 : (number - 1) / WARP_SIZE;
    return MIN(by_warps ? warps * WARP_SIZE : doubled(number, direction), MAX_THREADS_PER_BLOCK);
}

// Keeps the shape near a square, wider than high.
static char *stepped_shape(FormPart part, const char *value, int direction)
{
    g_auto(GStrv) texts = g_regex_split_simple("\\D+", value + strlen("dim3"), G_REGEX_RAW, 0);
    int count = (int)g_strv_length(texts) - 2, chosen = 0;
    int64_t extents[3] = {1, 1, 1};
    for (int i = 0; i < count; i++) {
        extents[i] = g_ascii_strtoll(texts[i + 1], NULL, 10);
        if (direction > 0 ? extents[i] < extents[chosen] && extents[i] > 1 : extents[i] >= extents[chosen])
            chosen = i;
    }
    extents[chosen] = doubled(extents[chosen], direction);
    if (part == FORM_BLOCK && direction > 0 &&
        dim3_volume((Dim3){extents[0], extents[1], extents[2]}) > MAX_THREADS_PER_BLOCK)
        return g_strdup(value);
    GString *shape = g_string_new("dim3(");
    for (int i = 0; i < count; i++)
        g_string_append_printf(shape, "%" G_GINT64_FORMAT "%s", extents[i], i + 1 < count ? ", " : ")");
    return g_string_free(shape, FALSE);
}

char *form_stepped(FormPart part, const char *value, int direction, bool doubling)
{
    if (matches("^(0|[1-9]\\d{0,17})$", value))
        return g_strdup_printf("%" G_GINT64_FORMAT,
                               stepped_number(part, g_ascii_strtoll(value, NULL, 10), direction, doubling));
    if (matches("^dim3\\( *\\d{1,9}( *, *\\d{1,9}){0,2} *\\)$", value))
        return stepped_shape(part, value, direction);
    // The arguments of a program's `dim3 block(16, 16)`.
    if (matches("^\\d{1,9}( *, *\\d{1,9}){1,2}$", value)) {
        g_autofree char *whole = g_strdup_printf("dim3(%s)", value);
        g_autofree char *next = stepped_shape(part, whole, direction);
        return g_strndup(next + strlen("dim3("), strlen(next) - strlen("dim3()"));
    }
    if (!matches("^1 *<< *\\d{1,2}$", value))
        return NULL;
    return g_strdup_printf("1 << %d",
                           MAX((int)g_ascii_strtoll(strrchr(value, '<') + 1, NULL, 10) + direction, 0));
}
