#include "runtime/report/report.h"
#include "runtime/source/schedule.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = fuzzed_text(data, size);
    g_autoptr(Plan) plan = plan_parse(text, strlen(text));
    bool needs_compiler = false;
    EACH (Step, step, plan->steps) {
        for (int i = 0; i < STEP_PART_COUNT; i++)
            g_assert_cmpuint(step_part(step, i)->offset + step_part(step, i)->length, <=, strlen(text));
        needs_compiler |= step->kind == STEP_BUFFER || step->kind == STEP_LAUNCH;
    }
    if (needs_compiler || plan->findings->len)
        return 0;
    g_autoptr(Facts) facts = facts_new();
    g_autoptr(Schedule) schedule = schedule_new(plan, facts, plan->findings);
    g_assert_true(schedule || plan->findings->len);
    return 0;
}
