#include "runtime/source/schedule.h"

#include <inttypes.h>
#include <math.h>
#include <stdckdint.h>

#include "runtime/report/report.h"
#include "runtime/report/wording.h"
#include "runtime/source/routines.h"
#include "runtime/source/spelling.h"

typedef struct {
    Schedule *schedule;
    Scope scope;
    GHashTable *variants;
    GHashTable *events;        // recorded so far: name to its index + 1
    GHashTable *ever_recorded; // the names of all record lines, without an index
    GHashTable *reported;      // steps whose let is in the report
    int lines_done, depth;
} Scheduler;

static void stream_free(PlanStream *stream)
{
    g_free(stream->name);
    g_free(stream);
}

void schedule_free(Schedule *schedule)
{
    g_ptr_array_unref(schedule->buffers);
    g_ptr_array_unref(schedule->streams);
    g_ptr_array_unref(schedule->events);
    g_ptr_array_unref(schedule->routines);
    g_ptr_array_unref(schedule->lets);
    g_array_unref(schedule->actions);
    g_free(schedule);
}

static void bind(Scope *scope, Binding binding)
{
    const Part *name = &scope->step->name;
    const Binding *earlier = scope_find(scope, name->text);
    bool hides_variable = earlier && earlier->kind == BINDING_BUFFER && !earlier->buffer->step;
    if (earlier && !hides_variable)
        scope_fail(scope, name->column, "`%s` is already defined on line %d.", name->text, earlier->line);
    if (g_str_equal(name->text, "default"))
        scope_fail(scope, name->column, "`default` is the default stream: choose another name.");
    binding.name = name->text;
    binding.line = scope->step->line;
    scope_bind(scope, binding);
}

static void define_let(Scheduler *scheduler, const Step *step)
{
    Number number = scope_number(&scheduler->scope, step->value.expression);
    bind(&scheduler->scope, (Binding){.kind = BINDING_NUMBER, .number = number});
    if (!g_hash_table_add(scheduler->reported, (void *)step))
        return;
    LetValue *let = let_value_new();
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    let->name = g_strdup(step->name.text);
    let->line = step->line;
    let->value = number.is_real ? g_strdup(g_ascii_formatd(digits, sizeof digits, "%.15g", number.real))
                                : g_strdup_printf("%" PRId64, number.integer);
    g_ptr_array_add(scheduler->schedule->lets, let);
}

static PlanBuffer *add_buffer(Schedule *schedule, PlanBuffer buffer)
{
    buffer.index = (int)schedule->buffers->len;
    g_ptr_array_add(schedule->buffers, g_memdup2(&buffer, sizeof buffer));
    return schedule->buffers->pdata[buffer.index];
}

static void bind_variables(Scheduler *scheduler)
{
    EACH (Variable, variable, scheduler->scope.facts->variables) {
        const ElementType *type = facts_element_type(scheduler->scope.facts, variable->type_code);
        int64_t count = variable->bytes / type->size;
        int64_t rows = variable->rows == count ? 0 : variable->rows;
        PlanBuffer buffer = {.name = variable->name,
                             .variable = variable,
                             .type = type,
                             .rows = rows,
                             .columns = count / MAX(rows, 1),
                             .count = count,
                             .bytes = variable->bytes};
        Binding binding = {variable->name, BINDING_BUFFER, variable->line,
                           .buffer = add_buffer(scheduler->schedule, buffer)};
        scope_bind(&scheduler->scope, binding);
    }
}

static int64_t extent(Scope *scope, const Part *part)
{
    int64_t size = scope_whole(scope, part->expression);
    if (size < 1)
        scope_fail(scope, part->column, "`%s` comes to %s, but a size must be 1 or more.", part->text,
                   grouped(size).text);
    return size;
}

static PlanBuffer *define_buffer(Scheduler *scheduler, const Step *step)
{
    Scope *scope = &scheduler->scope;
    PlanBuffer buffer = {.name = step->name.text,
                         .step = step,
                         .memory = step->memory,
                         .type = facts_element_type(scope->facts, step->type.text)};
    buffer.rows = step->columns.text ? extent(scope, &step->rows) : 0;
    buffer.columns = extent(scope, step->columns.text ? &step->columns : &step->rows);
    if (ckd_mul(&buffer.count, MAX(buffer.rows, 1), buffer.columns) ||
        ckd_mul(&buffer.bytes, buffer.count, buffer.type->size) || buffer.bytes > INT64_MAX / 2)
        scope_fail(scope, step->rows.column, "This buffer's size does not fit in 64 bits.");

    if (scheduler->schedule->buffers->len >= MAX_BUFFERS)
        scope_fail(scope, step->name.column, "A plan may have %s buffers at most.",
                   grouped(MAX_BUFFERS).text);

    // A line that names one of the file's variables fills that variable.
    const Binding *earlier = scope_find(scope, buffer.name);
    PlanBuffer *variable =
        earlier && earlier->kind == BINDING_BUFFER && !earlier->buffer->step ? earlier->buffer : NULL;
    if (variable && (variable->count != buffer.count || variable->type->size != buffer.type->size ||
                     step->memory != BUFFER_DEVICE ||
                     ((Component *)variable->type->components->pdata[0])->kind !=
                         ((Component *)buffer.type->components->pdata[0])->kind))
        scope_fail(scope, step->name.column,
                   "The file has a variable `%s`. To fill it, write `buffer %s %s[%" PRId64
                   "]`; for another buffer, choose another name.",
                   buffer.name, variable->type->name, buffer.name, variable->count);
    PlanBuffer *defined = variable ? variable : add_buffer(scheduler->schedule, buffer);
    bind(scope, (Binding){.kind = BINDING_BUFFER, .buffer = defined});
    defined->step = step;
    defined->rows = buffer.rows;
    defined->columns = buffer.columns;
    return defined;
}

static void add_stream(Schedule *schedule, char *name, bool nonblocking)
{
    g_ptr_array_add(schedule->streams, g_memdup2(&(PlanStream){name, nonblocking}, sizeof(PlanStream)));
}

static void define_streams(Scheduler *scheduler, const Step *step)
{
    Scope *scope = &scheduler->scope;
    int first = (int)scheduler->schedule->streams->len;
    int64_t count = step->value.text ? extent(scope, &step->value) : 0;
    if (MAX(count, 1) > MAX_STREAMS - first + 1) {
        scope_fail(scope, (count ? step->value : step->name).column, "A plan may have %d streams at most.",
                   MAX_STREAMS);
        return;
    }
    bind(scope, (Binding){.kind = BINDING_STREAM, .first_stream = first, .stream_count = (int)count});
    if (!count)
        add_stream(scheduler->schedule, g_strdup(step->name.text), step->nonblocking);
    for (int i = 0; i < count; i++)
        add_stream(scheduler->schedule, g_strdup_printf("%s[%d]", step->name.text, i), step->nonblocking);
}

static int find_stream(Scope *scope, const Expression *stream)
{
    if (expression_is(stream, EXPRESSION_NAME, "default") || expression_is(stream, EXPRESSION_NUMBER, "0"))
        return DEFAULT_STREAM;
    if (stream->kind != EXPRESSION_NAME && stream->kind != EXPRESSION_INDEX)
        return scope_fail(scope, stream->column,
                          "Expected a stream: `default`, or one that a `//@ stream` line makes.");
    const Binding *binding = scope_find(scope, stream->text);
    if (!binding || binding->kind != BINDING_STREAM)
        return scope_fail_unknown(scope, stream->column, stream->text, BINDING_STREAM);
    if (!binding->stream_count)
        return stream->kind == EXPRESSION_NAME
                   ? binding->first_stream
                   : scope_fail(scope, stream->column, "`%s` is one stream, not an array.", stream->text);
    int64_t index = stream->kind == EXPRESSION_INDEX ? scope_whole(scope, stream->operands[0]) : -1;
    if (index < 0 || index >= binding->stream_count)
        return scope_fail(scope, stream->column,
                          "Line %d makes the streams %s[0] to %s[%d]: name one of those.", binding->line,
                          stream->text, stream->text, binding->stream_count - 1);
    return binding->first_stream + (int)index;
}

static void fail_unrecorded(Scheduler *scheduler, const Expression *event, const char *name)
{
    g_autofree char *hint = g_hash_table_contains(scheduler->ever_recorded, event->text)
                                ? g_strdup("")
                                : spelling_hint_among(event->text, "", scheduler->ever_recorded, NULL);
    scope_fail(&scheduler->scope, event->column, "No `//@ record %s` comes before this line.%s", name, hint);
}

// -1 for an event that is not recorded yet, which a wait in a repeat's first round may well meet.
static int find_event(Scheduler *scheduler, const Expression *event)
{
    Scope *scope = &scheduler->scope;
    if (event->kind != EXPRESSION_NAME && event->kind != EXPRESSION_INDEX)
        return scope_fail(scope, event->column, "Expected an event's name.");
    g_autofree char *name =
        event->kind == EXPRESSION_NAME
            ? g_strdup(event->text)
            : g_strdup_printf("%s[%" PRId64 "]", event->text, scope_whole(scope, event->operands[0]));
    int index = GPOINTER_TO_INT(g_hash_table_lookup(scheduler->events, name)) - 1;
    if (index < 0 && scope->step->kind == STEP_RECORD) {
        index = (int)scheduler->schedule->events->len;
        g_hash_table_insert(scheduler->events, name, GINT_TO_POINTER(index + 1));
        g_ptr_array_add(scheduler->schedule->events, g_steal_pointer(&name));
    } else if (index < 0 && !(scope->step->kind == STEP_WAIT && scheduler->depth > 0 &&
                              g_hash_table_contains(scheduler->ever_recorded, event->text))) {
        fail_unrecorded(scheduler, event, name);
    }
    return index;
}

static void work_out_launch(Scheduler *scheduler, Action *action)
{
    Scope *scope = &scheduler->scope;
    action->block = scope_size(scope, action->step->block.expression);
    scope->block = &action->block;
    action->grid = scope_size(scope, action->step->grid.expression);
    scope->grid = &action->grid;
    action->shared = action->step->shared.text ? scope_whole(scope, action->step->shared.expression) : 0;
    routine_assign(scheduler->schedule, scheduler->variants, scope, action, NULL);
    scope->grid = scope->block = NULL;
}

static double amount(Scope *scope, const Part *part)
{
    double number = number_as_real(scope_number(scope, part->expression));
    if (number < 0 || !isfinite(number))
        scope_fail(scope, part->column, "`%s` must come to a number that is 0 or more.", part->text);
    return number;
}

static void work_out_expect(Scheduler *scheduler, Action *action)
{
    Scope *scope = &scheduler->scope;
    const Step *step = action->step;
    Operand target =
        scope_operand(scope, &(Expression){EXPRESSION_NAME, step->name.text, .column = step->name.column});
    action->number = step->tolerance.text ? amount(scope, &step->tolerance) : -1;
    routine_assign(scheduler->schedule, scheduler->variants, scope, action, target.buffer);
}

static void add_action(Scheduler *scheduler, const Step *step)
{
    Scope *scope = &scheduler->scope;
    Action action = {.step = step,
                     .stream = step->stream.text ? find_stream(scope, step->stream.expression) : NO_STREAM};
    switch (step->kind) {
    case STEP_BUFFER:
        action.to.buffer = define_buffer(scheduler, step);
        if (step->value.text)
            routine_assign(scheduler->schedule, scheduler->variants, scope, &action, action.to.buffer);
        break;
    case STEP_LAUNCH: work_out_launch(scheduler, &action); break;
    case STEP_COPY:
    case STEP_MEMSET:
        action.to = scope_operand(scope, step->name.expression);
        if (step->kind == STEP_COPY)
            action.from = scope_operand(scope, step->source.expression);
        else
            action.byte_value = scope_whole(scope, step->value.expression);
        action.bytes = step->bytes.text ? scope_whole(scope, step->bytes.expression) : 0;
        break;
    case STEP_RECORD:
    case STEP_WAIT:
    case STEP_ELAPSED:
        action.event = find_event(scheduler, step->name.expression);
        if (step->kind == STEP_ELAPSED)
            action.later_event = find_event(scheduler, step->source.expression);
        if (action.event < 0)
            return;
        break;
    case STEP_SLEEP: action.number = amount(scope, &step->value); break;
    case STEP_EXPECT: work_out_expect(scheduler, &action); break;
    default: break;
    }
    g_array_append_val(scheduler->schedule->actions, action);
}

static void schedule_steps(Scheduler *scheduler, int from, int to);

static void schedule_repeat(Scheduler *scheduler, const Step *step, int index)
{
    Scope *scope = &scheduler->scope;
    int64_t rounds = scope_whole(scope, step->value.expression);
    if (rounds < 0)
        scope_fail(scope, step->value.column, "`%s` comes to %s, but a count must be 0 or more.",
                   step->value.text, grouped(rounds).text);
    guint outer_names = scope->bindings->len;
    scheduler->depth++;
    for (int64_t round = 0; round < rounds && !scope->failed; round++) {
        scope->step = step;
        if (step->name.text)
            bind(scope, (Binding){.kind = BINDING_NUMBER, .number.integer = round});
        if (rounds > MAX_ACTIONS || scheduler->lines_done >= MAX_ACTIONS)
            scope_fail(scope, step->value.column, "A plan may carry out %s lines at most, repeats counted.",
                       grouped(MAX_ACTIONS).text);
        scheduler->lines_done += step->partner == index + 1;
        schedule_steps(scheduler, index + 1, step->partner);
        scope_keep(scope, outer_names);
    }
    scheduler->depth--;
}

static void schedule_steps(Scheduler *scheduler, int from, int to)
{
    for (int index = from; index < to && !scheduler->scope.failed; index++) {
        const Step *step = scheduler->scope.step = scheduler->scope.plan->steps->pdata[index];
        scheduler->lines_done++;
        switch (step->kind) {
        case STEP_LET: define_let(scheduler, step); break;
        case STEP_STREAM: define_streams(scheduler, step); break;
        case STEP_OPTIONS: break;
        case STEP_REPEAT:
            schedule_repeat(scheduler, step, index);
            index = step->partner;
            break;
        default: add_action(scheduler, step);
        }
    }
}

Schedule *schedule_new(const Plan *plan, const Facts *facts, GPtrArray *findings)
{
    g_autoptr(Schedule) schedule = g_new(Schedule, 1);
    *schedule = (Schedule){.buffers = g_ptr_array_new_with_free_func(g_free),
                           .streams = g_ptr_array_new_with_free_func((GDestroyNotify)stream_free),
                           .events = g_ptr_array_new_with_free_func(g_free),
                           .routines = g_ptr_array_new_with_free_func((GDestroyNotify)routine_free),
                           .actions = g_array_new(FALSE, FALSE, sizeof(Action)),
                           .lets = g_ptr_array_new_with_free_func(let_value_type.free)};
    g_autoptr(GHashTable) variants =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) events = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) reported = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) ever_recorded = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (Step, step, plan->steps)
        if (step->kind == STEP_RECORD)
            g_hash_table_add(ever_recorded, step->name.expression->text);
    Scheduler scheduler = {
        schedule, scope_new(plan, facts, findings), variants, events, ever_recorded, .reported = reported};
    add_stream(schedule, g_strdup("default"), false);
    bind_variables(&scheduler);
    schedule_steps(&scheduler, 0, (int)plan->steps->len);
    scope_clear(&scheduler.scope);
    return scheduler.scope.failed ? NULL : g_steal_pointer(&schedule);
}
