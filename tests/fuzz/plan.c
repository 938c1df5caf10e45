// From plan lines to their schedule and the code that it needs, with made-up answers from the compiler.
#include "runtime/compile/plan_code.h"
#include "runtime/compile/questions.h"
#include "runtime/source/macros.h"
#include "tests/fuzz/fuzz.h"

// A name picks its answer, so that the fuzzer can reach each.
static Facts *made_up_facts(const Questions *questions)
{
    static const int64_t integers[] = {0, 1, 2, 3, 16, -1, INT32_MAX, INT64_MIN};
    g_autoptr(GBytes) nothing = g_bytes_new_static("", 1);
    g_autoptr(PtxSummary) no_answers = ptx_summarize(nothing, "", "");
    Facts *facts = questions_answer(questions, no_answers);
    facts->sm_count = 2;
    EACH (ElementType, type, facts->types) {
        if (type->size)
            continue;
        type->size = sizeof(float);
        g_ptr_array_set_size(type->components, 0);
        element_type_add(type, strlen(type->name) % 2 ? "" : ".a", 0, type->size, SCALAR_REAL);
    }
    EACH (Constant, constant, facts->constants) {
        constant->integer = integers[(g_str_hash(constant->code) + 1) % G_N_ELEMENTS(integers)];
        constant->real = (double)constant->integer;
        constant->is_real = *constant->code == 'R';
    }
    EACH (Variable, variable, facts->variables) {
        variable->rows = *variable->name == 'w' ? 2 : 0;
        variable->bytes = (int64_t)sizeof(float) * (variable->rows ? 8 : 1);
    }
    return facts;
}

// All that a worker takes on trust.
static void check_action(const Schedule *schedule, const Action *action)
{
    const Routine *routine = action->routine;
    g_assert_true(action->stream >= NO_STREAM && action->stream < (int)schedule->streams->len);
    if (routine) {
        g_assert_cmpint(action->instance, <, routine->instances);
        g_assert_cmpint(routine->slots->len, ==, routine->instances * routine->slot_count);
    }
    switch (action->step->kind) {
    case STEP_BUFFER:
        g_assert_cmpint(action->to.buffer->count, >, 0);
        g_assert_cmpint(action->to.buffer->bytes, ==,
                        action->to.buffer->count * action->to.buffer->type->size);
        break;
    case STEP_LAUNCH: g_assert_nonnull(routine); break;
    case STEP_EXPECT: g_assert_true(routine && routine->target); break;
    case STEP_COPY: g_assert_true(action->to.buffer && action->from.buffer); break;
    case STEP_MEMSET: g_assert_nonnull(action->to.buffer); break;
    case STEP_RECORD:
    case STEP_WAIT:
    case STEP_ELAPSED:
        g_assert_cmpuint(MAX((guint)action->event, (guint)action->later_event), <, schedule->events->len);
        break;
    default: break;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = fuzzed_text(data, size);
    size_t length = strlen(text);
    g_autoptr(Plan) plan = plan_parse(text, length);
    EACH (Step, step, plan->steps)
        for (int i = 0; i < STEP_PART_COUNT; i++)
            g_assert_cmpuint(step_part(step, i)->offset + step_part(step, i)->length, <=, length);
    if (plan->findings->len || may_read_files(text))
        return 0;
    g_autoptr(Unit) unit =
        unit_load(&(Request){.name = "fuzz.cu", .folder = NO_FOLDER, .source = text}, NULL);
    g_autoptr(GHashTable) in_options = names_new();
    g_auto(GStrv) definitions = macros_called(plan, unit, in_options);
    macros_expand(plan, definitions);
    if (plan->findings->len)
        return 0;
    Questions *questions = questions_new(plan, unit);
    g_autoptr(Facts) facts = made_up_facts(questions);
    questions_free(questions);
    g_autoptr(Schedule) schedule = schedule_new(plan, facts, plan->findings);
    g_assert_true(!schedule == (plan->findings->len > 0));
    if (!schedule)
        return 0;
    for (guint i = 0; i < schedule->actions->len; i++)
        check_action(schedule, &g_array_index(schedule->actions, Action, i));
    generated_free(plan_code(schedule, unit));
    return 0;
}
