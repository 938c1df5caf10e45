// Folds a launch's problems, and tells them in the user's names.
#include <inttypes.h>

#include "runtime/check/state.h"
#include "runtime/compile/symbols.h"
#include "runtime/report/wording.h"

enum { MAX_PROBLEMS = 64 };

static bool is_alike(const Problem *a, const Problem *b)
{
    int lines[] = {a->one.site.line, a->other.site.line}, others[] = {b->one.site.line, b->other.site.line};
    return a->kind == b->kind && a->global == b->global &&
           (a->kind == PROBLEM_UNORDERED_WORK ? a->work->issued.line == b->work->issued.line
                                              : (lines[0] == others[0] && lines[1] == others[1]) ||
                                                    (lines[0] == others[1] && lines[1] == others[0]));
}

static bool tells_more(const Problem *a, const Problem *b)
{
    if (a->distance != b->distance)
        return a->distance > b->distance;
    return a->one.block != b->one.block ? a->one.block < b->one.block : a->one.thread < b->one.thread;
}

void problem_fold(GArray *problems, const Problem *problem)
{
    for (guint i = 0; i < problems->len; i++) {
        Problem *known = &g_array_index(problems, Problem, i);
        if (!is_alike(known, problem))
            continue;
        int64_t count = known->count + problem->count;
        if (tells_more(problem, known))
            *known = *problem;
        known->count = count;
        return;
    }
    if (problems->len < MAX_PROBLEMS)
        g_array_append_vals(problems, problem, 1);
}

// Where the type is not known, an element is as wide as the access.
static char *place_name(const char *name, uint64_t size, uint64_t element, uint64_t offset)
{
    if (!element)
        return g_strdup_printf("byte %s of %s", grouped((int64_t)offset).text, name);
    return element == size ? g_strdup(name) : g_strdup_printf("%s[%" PRIu64 "]", name, offset / element);
}

char *element_name(const Shadow *shadow, uint64_t offset, uint32_t bytes)
{
    return place_name(shadow->name, shadow->bytes, shadow->element_bytes ? shadow->element_bytes : bytes,
                      offset);
}

static char *problem_element(const Checker *checker, const Problem *problem)
{
    if (problem->global)
        return element_name(problem->global, problem->offset, problem->bytes);
    const ProbeArray *array = &checker->launch->shared_arrays[checker->launch->shared_array_count - 1];
    while (array > checker->launch->shared_arrays && array->address > problem->offset)
        array--;
    uint64_t offset = problem->offset - array->address;
    if (!array->symbol)
        return g_strdup_printf("element %" PRIu64 " of dynamic shared memory", offset / problem->bytes);
    g_autofree char *name = variable_name(array->symbol);
    return place_name(name, array->bytes, problem->bytes, offset);
}

char *work_name(const Issued *issued)
{
    return g_str_equal(issued->kind, "launch")
               ? g_strdup(issued->label)
               : g_strdup_printf("the %s %s%s", issued->kind,
                                 g_str_equal(issued->kind, "memset") ? "of " : "", issued->label);
}

static void append_party(GString *text, const ProbeLaunch *launch, Party party, bool with_block)
{
    g_string_append_printf(text, "thread %s",
                           dim3_position(position_in(party.thread, launch->block), launch->block).text);
    if (with_block)
        g_string_append_printf(text, " of block %s",
                               dim3_position(position_in(party.block, launch->grid), launch->grid).text);
}

static const char *deed_of(Site site)
{
    return site.kind == PROBE_LOAD ? "reads" : site.kind == PROBE_STORE ? "writes" : "atomically updates";
}

static const char *race_cure(const Problem *problem)
{
    Site one = problem->one.site, other = problem->other.site;
    if (one.kind == PROBE_STORE && other.kind == PROBE_STORE && one.line == other.line)
        return "Give each thread an element of its own, let one thread write, or combine the values with an "
               "atomic.";
    if (problem->distance == OTHER_BLOCK && one.line == other.line)
        return "Write the results to another buffer, or use an atomic such as atomicAdd.";
    if (problem->distance == OTHER_BLOCK)
        return "Blocks run in any order, and no __syncthreads() joins them. Split the work into two "
               "launches; or, "
               "if a flag or a lock guards it, call __threadfence() before setting or releasing that.";
    if (one.line == other.line && problem->distance == SAME_WARP)
        return "Use an atomic such as atomicAdd, or part the reads from the writes with __syncwarp().";
    if (one.line == other.line)
        return "Use an atomic such as atomicAdd, or part the reads from the writes with __syncthreads().";
    if (problem->distance == SAME_WARP)
        return "The lanes of a warp need not run in step: put __syncwarp() between the two.";
    return "Put __syncthreads() between the two; in a loop, also before its next turn.";
}

static void append_conflict(GString *text, const Checker *checker, const Problem *problem)
{
    g_autofree char *element = problem_element(checker, problem);
    g_string_append_printf(text, " %s %s, which ", deed_of(problem->one.site), element);
    append_party(text, checker->launch, problem->other, problem->distance == OTHER_BLOCK);
    g_string_append_printf(text, " %s", deed_of(problem->other.site));
    if (problem->other.site.line && problem->other.site.line != problem->one.site.line)
        g_string_append_printf(text, " on line %d", problem->other.site.line);
    if (problem->kind == PROBLEM_SAME_VALUE)
        g_string_append(text, " too, with the same value. That is harmless, but one thread would do.");
    else if (problem->kind == PROBLEM_UNFENCED)
        g_string_append(text, " and then announces with an atomic. volatile does not keep the atomic from "
                              "arriving first: call __threadfence() between the two.");
    else if (problem->kind == PROBLEM_LOCKSTEP)
        g_string_append(text,
                        ". This counts on the lanes of a warp running in step, which GPUs since Volta do "
                        "not promise. Put __syncwarp() between the reads and the writes, or use shuffles.");
    else
        g_string_append_printf(text, ", and nothing orders the two. %s", race_cure(problem));
}

static void append_unwritten(GString *text, const Checker *checker, const Problem *problem)
{
    g_autofree char *element = problem_element(checker, problem);
    g_string_append_printf(
        text, " %s %s, which nothing has written. %s", deed_of(problem->one.site), element,
        problem->global ? "New device memory holds leftovers, not zeros: fill it or copy into it first."
                        : "Shared memory starts with leftovers, not zeros: have the block write it, then "
                          "call __syncthreads().");
}

static void append_divergence(GString *text, const Checker *checker, const Problem *problem)
{
    const ProbeLaunch *launch = checker->launch;
    uint32_t other_lane = problem->other.thread % WARP_SIZE;
    switch (problem->kind) {
    case PROBLEM_BARRIER_SKIPPED:
        g_string_append_printf(text,
                               " never reaches this barrier: only %u of the block's %u threads do. Move it "
                               "out of the branch, or make all threads take the same turns of the loop.",
                               launch->thread_count - problem->lanes, launch->thread_count);
        break;
    case PROBLEM_BARRIER_LEFT:
        g_string_append_printf(
            text,
            " has returned before this barrier, as have %u of the block's %u. GPUs since "
            "Volta do not wait for them, but whatever they would have put in shared memory is missing.",
            problem->lanes, launch->thread_count);
        break;
    case PROBLEM_BARRIERS_DIFFER:
        g_string_append(text, " waits at this barrier, and ");
        append_party(text, launch, problem->other, false);
        g_string_append_printf(text,
                               " at another, on line %d. All threads must reach the same __syncthreads(): "
                               "move it out of the branches.",
                               problem->other.site.line);
        break;
    case PROBLEM_NOT_IN_MASK:
        g_string_append_printf(
            text,
            " is lane %u, which its mask 0x%08x leaves out. Name every lane that makes the "
            "call, or keep the others from making it.",
            problem->one.thread % WARP_SIZE, problem->lanes);
        break;
    case PROBLEM_MASKS_DIFFER:
        g_string_append_printf(
            text,
            " gives the mask 0x%08x, and lane %u, which that names, gives 0x%08x. All lanes "
            "of a mask must give the same one.",
            problem->lanes, other_lane, problem->other_lanes);
        break;
    case PROBLEM_SOURCE_ABSENT:
        g_string_append_printf(
            text,
            " reads from lane %u, which is in the mask 0x%08x but never makes the call, so "
            "the value is undefined. Keep the whole warp in the shuffle, and give idle lanes a neutral "
            "value.",
            other_lane, problem->lanes);
        break;
    default:
        g_string_append_printf(
            text,
            " gives the mask 0x%08x, but only the lanes 0x%08x make the call. Move it out of "
            "the branch, or work the mask out before the branch with __ballot_sync.",
            problem->lanes, problem->other_lanes);
        break;
    }
}

static void explain_unordered(const Checker *checker, const Problem *problem, GPtrArray *findings)
{
    const Issued *one = &newest_work(checker)->issued, *other = &problem->work->issued;
    g_autofree char *element = problem_element(checker, problem);
    g_autofree char *name = work_name(one), *other_name = work_name(other);
    Finding *finding =
        finding_add(findings, SEVERITY_ERROR, "stream-order", one->line,
                    "In stream %s, %s %s %s, which %s on line %d %s in stream %s, and nothing makes it wait "
                    "for that. Put both "
                    "in one stream, or record an event after the first and have this stream wait for it.",
                    one->stream_name, name, deed_of(problem->one.site), element, other_name, other->line,
                    deed_of(problem->other.site), other->stream_name);
    finding_relate(finding, other->line);
    finding_relate(finding, problem->one.site.line);
    finding_relate(finding, problem->other.site.line);
}

static void explain_in_launch(const Checker *checker, const Problem *problem, GPtrArray *findings)
{
    static const char *const severities[] = {
        [PROBLEM_SAME_VALUE] = SEVERITY_NOTE,       [PROBLEM_LOCKSTEP] = SEVERITY_WARNING,
        [PROBLEM_UNFENCED] = SEVERITY_WARNING,      [PROBLEM_BARRIER_LEFT] = SEVERITY_NOTE,
        [PROBLEM_SOURCE_ABSENT] = SEVERITY_WARNING, [PROBLEM_LANES_ABSENT] = SEVERITY_WARNING};
    int launch_line = newest_work(checker)->issued.line;
    g_autoptr(GString) text = g_string_new(NULL);
    append_party(text, checker->launch, problem->one, true);
    const char *kind = problem->kind < PROBLEM_UNWRITTEN    ? "race"
                       : problem->kind == PROBLEM_UNWRITTEN ? "uninitialized"
                                                            : "barrier";
    (problem->kind < PROBLEM_UNWRITTEN    ? append_conflict
     : problem->kind == PROBLEM_UNWRITTEN ? append_unwritten
                                          : append_divergence)(text, checker, problem);
    Finding *finding =
        finding_add(findings, severities[problem->kind] ? severities[problem->kind] : SEVERITY_ERROR, kind,
                    problem->one.site.line ? problem->one.site.line : launch_line, "%s", text->str);
    finding->count = problem->count;
    finding_relate(finding, problem->other.site.line);
    if (problem->kind == PROBLEM_UNWRITTEN && problem->global)
        finding_relate(finding, problem->global->line);
    finding_relate(finding, launch_line);
}

// A read that races with the first write finds nothing written, and stores that race sometimes agree.
static bool follows_from_a_race(const GArray *problems, const Problem *problem)
{
    for (guint i = 0;
         i < problems->len && (problem->kind == PROBLEM_UNWRITTEN || problem->kind == PROBLEM_SAME_VALUE);
         i++) {
        const Problem *race = &g_array_index(problems, Problem, i);
        int line = problem->one.site.line;
        bool is_read = problem->kind == PROBLEM_UNWRITTEN;
        if (race->kind == PROBLEM_RACE && race->global == problem->global &&
            (race->one.site.line == line || race->other.site.line == line) &&
            !(is_read && race->one.site.line == race->other.site.line))
            return true;
    }
    return false;
}

static int by_line(const void *a, const void *b)
{
    const Problem *one = a, *other = b;
    return one->one.site.line != other->one.site.line ? one->one.site.line - other->one.site.line
                                                      : (int)one->kind - (int)other->kind;
}

// A launch in a loop has the same problems each time, between other threads.
static bool is_new(Checker *checker, const Problem *problem)
{
    int line = problem->work ? newest_work(checker)->issued.line : problem->one.site.line;
    int other = problem->work ? problem->work->issued.line : problem->other.site.line;
    return g_hash_table_add(checker->told,
                            g_strdup_printf("%d %d %d", problem->kind, MIN(line, other), MAX(line, other)));
}

void explain_problems(Checker *checker)
{
    g_autoptr(GPtrArray) findings = findings_new();
    g_array_sort(checker->problems, by_line);
    for (guint i = 0; i < checker->problems->len; i++) {
        const Problem *problem = &g_array_index(checker->problems, Problem, i);
        if (!follows_from_a_race(checker->problems, problem) && is_new(checker, problem))
            (problem->work ? explain_unordered : explain_in_launch)(checker, problem, findings);
    }
    g_array_set_size(checker->problems, 0);
    ops_report(checker->ops, findings);
}
