// An expect sweeps its buffer on the device: once for the mean if it has a tolerance, once to mark the
// elements that fail, and once more for each of the first few of those, to learn their values.
#include <inttypes.h>

#include "runtime/plan/sweep.h"
#include "runtime/report/wording.h"
#include "runtime/results/values.h"

enum { MISMATCHES_SHOWN = 5 };

static bool find_mean(Runner *runner, const Action *action, Sweep *sweep)
{
    Sweep summing = *sweep;
    summing.sums =
        ops_scratch(runner->ops, action->step->line, MEMORY_PINNED, MAX_SWEEP_WARPS * sizeof(double));
    int warps = summing.sums ? sweep_run(runner, action, summing) : 0;
    for (int warp = 0; warp < warps; warp++)
        sweep->mean += ((double *)summing.sums)[warp] / (double)sweep->end;
    return warps > 0;
}

// Counts the elements that fail, and appends a Mismatch with only its index for each of the first.
static bool find_failures(Runner *runner, const Action *action, Sweep sweep, Expectation *expectation)
{
    int line = action->step->line;
    size_t words = (sweep.end + 63) / 64, bytes = words * sizeof(uint64_t);
    sweep.failures = ops_scratch(runner->ops, line, MEMORY_DEVICE, bytes);
    const uint64_t *bits = (uint64_t *)ops_scratch(runner->ops, line, MEMORY_PINNED, bytes);
    if (!sweep.failures || !bits || !ops_own_fill(runner->ops, line, sweep.failures, bytes, 0) ||
        !sweep_run(runner, action, sweep) ||
        !ops_own_copy(runner->ops, line, (Address)bits, sweep.failures, bytes))
        return false;
    for (size_t word = 0; word < words; word++) {
        expectation->failed += bits[word] ? __builtin_popcountll(bits[word]) : 0;
        for (uint64_t rest = bits[word]; rest && expectation->mismatches->len < MISMATCHES_SHOWN;
             rest &= rest - 1) {
            Mismatch *mismatch = mismatch_new();
            mismatch->index = (int64_t)word * 64 + __builtin_ctzll(rest);
            g_ptr_array_add(expectation->mismatches, mismatch);
        }
    }
    if (expectation->failed)
        g_hash_table_insert(runner->failures, (void *)action->routine->target, g_bytes_new(bits, bytes));
    return true;
}

static bool was_never_written(Runner *runner, const Action *action, size_t offset, size_t size)
{
    const PlanBuffer *buffer = action->routine->target;
    guint8 around[16];
    size_t from = offset / 4 * 4, bytes = MIN(sizeof around, buffer->bytes - from);
    return ops_own_copy(runner->ops, action->step->line, (Address)around,
                        sweep_address(runner, buffer) + from, bytes) &&
           is_unwritten(around, bytes, offset - from, size);
}

static char *element_name(const Action *action, int64_t index, const char *part)
{
    const PlanBuffer *buffer = action->routine->target;
    GString *name = g_string_new(buffer->name);
    if (buffer->rows)
        g_string_append_printf(name, "[%" PRId64 "]", index / buffer->columns);
    if (!buffer->variable || buffer->variable->rows)
        g_string_append_printf(name, "[%" PRId64 "]", index % buffer->columns);
    if (action->step->field.text)
        g_string_append_printf(name, ".%s", action->step->field.text);
    return g_string_free(g_string_append(name, part), FALSE);
}

static bool describe(Runner *runner, const Action *action, Sweep sweep, Mismatch *mismatch)
{
    sweep.first = mismatch->index;
    sweep.end = sweep.first + 1;
    sweep.mismatch = ops_scratch(runner->ops, action->step->line, MEMORY_PINNED, sizeof(SweepMismatch));
    if (!sweep.mismatch)
        return false;
    SweepMismatch *seen = memset((void *)sweep.mismatch, 0, sizeof *seen);
    if (!sweep_run(runner, action, sweep))
        return false;
    Parts got = parts_from_code(seen->got_code), want = parts_from_code(seen->want_code);
    g_autofree char *part = part_name(got, (int)seen->part);
    mismatch->element = element_name(action, mismatch->index, part);
    // An expression that reads the clock may match this time.
    bool failed_again = got.size > 0;
    mismatch->want =
        failed_again ? number_text(want.kind, want.size, &seen->want) : g_strdup("another value");
    mismatch->got = !failed_again ? g_strdup("one value")
                    : was_never_written(runner, action, seen->offset, got.size)
                        ? g_strdup(UNWRITTEN_TEXT)
                        : number_text(got.kind, got.size, &seen->got);
    return true;
}

static void explain(Runner *runner, const Action *action, const Expectation *expectation)
{
    const Mismatch *first = expectation->mismatches->pdata[0];
    bool unwritten = g_str_equal(first->got, UNWRITTEN_TEXT);
    double got = g_ascii_strtod(first->got, NULL), want = g_ascii_strtod(first->want, NULL);
    bool is_rounding =
        !action->step->approximate && strpbrk(first->got, ".e") && ABS(got - want) <= 1e-5 * ABS(want);
    const char *hint =
        unwritten     ? " Does the grid cover every element?"
        : got != got  ? " A NaN often comes from reading memory that nothing wrote, or past a buffer's end."
        : is_rounding ? " That is close enough to be rounding: `~=` allows for it."
                      : "";
    g_autoptr(GPtrArray) findings = findings_new();
    Finding *finding = finding_add(
        findings, SEVERITY_ERROR, "expect", expectation->line,
        "%s %s %s, but should be %s. %s of %s %s wrong.%s", first->element, unwritten ? "was" : "is",
        first->got, first->want, grouped(expectation->failed).text,
        counted(expectation->checked, "element").text, expectation->failed == 1 ? "is" : "are", hint);
    finding_relate(finding, runner->allocations[action->routine->target->index]->line);
    ops_report(runner->ops, findings);
}

bool run_expect(Runner *runner, const Action *action)
{
    const PlanBuffer *buffer = action->routine->target;
    g_autoptr(Expectation) expectation = expectation_new();
    expectation->line = action->step->line;
    expectation->buffer = g_strdup(buffer->name);
    expectation->checked = buffer->count;
    Sweep sweep = {.end = buffer->count, .tolerance = action->number};
    if (!sweep_prepare(runner, action))
        return false;
    ops_check_guards(runner->ops);
    if ((action->step->approximate && !find_mean(runner, action, &sweep)) ||
        !find_failures(runner, action, sweep, expectation))
        return false;
    EACH (Mismatch, mismatch, expectation->mismatches)
        if (!describe(runner, action, sweep, mismatch))
            return false;
    expectation->passed = expectation->failed == 0;
    if (!expectation->passed)
        explain(runner, action, expectation);
    g_ptr_array_add(ops_lock_news(runner->ops)->expects, g_steal_pointer(&expectation));
    ops_unlock_news(runner->ops);
    return true;
}
