// Work against other work. Copies and memsets leave stamps as kernels do, and a stamp's serial tells whose it
// is, so the streams' clocks can say whether two uses of one word are ordered.
#include "runtime/check/state.h"
#include "runtime/report/wording.h"

enum { WORTH_OVERLAPPING = 4096 }; // bytes

static bool is_pending(const Checker *checker, const Issued *issued)
{
    return issued->number && !clock_covers(ops_order(checker->ops)->host, issued);
}

static bool has_pending_work(const Checker *checker, guint stream)
{
    return is_pending(
        checker, &(Issued){stream, .number = g_array_index(ops_order(checker->ops)->all, int64_t, stream)});
}

void work_begin(Checker *checker, const Issued *issued, const Stream *stream)
{
    g_array_append_vals(checker->works, &(Work){*issued, checker->next_serial}, 1);
    work_reserve(checker, 1);
    checker->stream = stream;
    checker->depends = checker->has_company = false;
    for (guint other = 0; other < ops_order(checker->ops)->all->len; other++)
        checker->has_company |= other != stream->index && has_pending_work(checker, other);
}

// When serials run out they start again, and all earlier work is forgotten.
void work_reserve(Checker *checker, uint64_t serials)
{
    Work work = *newest_work(checker);
    serials = MIN(serials, MAX_SERIAL);
    if (work.first_serial + serials > MAX_SERIAL + 1) {
        g_autoptr(GList) shadows = g_hash_table_get_values(checker->shadows);
        for (const GList *link = shadows; link; link = link->next)
            shadow_forget_stamps(link->data);
        work.first_serial = 1;
        g_array_append_val(g_array_set_size(checker->works, 0), work);
    }
    checker->next_serial = work.first_serial + serials;
}

const Work *work_of(const Checker *checker, uint32_t serial, const Work **recent)
{
    const Work *low = (const Work *)checker->works->data, *high = low + checker->works->len;
    if (*recent && *recent + 1 < high && (*recent)->first_serial <= serial &&
        serial < (*recent)[1].first_serial)
        return *recent;
    while (high - low > 1) {
        const Work *middle = low + (high - low) / 2;
        *(middle->first_serial <= serial ? &low : &high) = middle;
    }
    return *recent = low;
}

const Work *unordered_work(Checker *checker, Stamp stamp, bool conflicts, const Work **recent)
{
    const Work *work = work_of(checker, stamp.serial, recent);
    if (conflicts && !checker->depends && work->issued.stream != checker->stream->index &&
        is_pending(checker, &work->issued))
        checker->depends = true;
    return clock_covers(checker->stream->clock, &work->issued) ? NULL : work;
}

// One side of a copy or memset.
typedef struct {
    Checker *checker;
    Shadow *shadow;
    bool writes, leaves_stamps;
    const Work *recent;
    Problem problem;
} Side;

static void visit_row(Side *side, uint64_t from, uint64_t to)
{
    Checker *checker = side->checker;
    Shadow *shadow = side->shadow;
    // The first two sites are a plain load and a plain store, of no line.
    Stamp now = {.serial = newest_work(checker)->first_serial, .site = side->writes};
    for (uint64_t word = from / WORD_BYTES; word * WORD_BYTES < to; word++) {
        now.bytes = bytes_of_word(word, from, to);
        _Atomic uint64_t *earlier[] = {shadow->writes, shadow->reads, shadow->far_reads};
        for (int i = 0; checker->has_company && i < (side->writes ? 3 : 1); i++) {
            Stamp stamp = stamp_at(earlier[i], word);
            const Work *work =
                stamp.bytes & now.bytes ? unordered_work(checker, stamp, true, &side->recent) : NULL;
            if (work && !side->problem.count)
                side->problem = (Problem){PROBLEM_UNORDERED_WORK,
                                          .one.site = checker->sites[now.site],
                                          .other.site = checker->sites[stamp.site],
                                          .global = shadow,
                                          .offset = MAX(word * WORD_BYTES, from),
                                          .work = work,
                                          .count = 1};
        }
        if (!side->leaves_stamps)
            continue;
        Stamp last = side->writes || !checker->has_company ? (Stamp){} : stamp_at(shadow->reads, word);
        if (last.serial && unordered_work(checker, last, false, &side->recent))
            stamp_put(shadow->far_reads, word, last);
        stamp_put(side->writes ? shadow->writes : shadow->reads, word, now);
    }
}

static void check_side(Checker *checker, const Deed *deed, bool writes)
{
    Pointer pointer = writes ? deed->to : deed->from;
    int64_t pitch = writes ? deed->extent.to_pitch : deed->extent.from_pitch;
    // The driver has done with pageable memory by the time that the call returns.
    if (pointer_kind(pointer) == MEMORY_PAGEABLE)
        return;
    Side side = {checker, shadow_of(checker, pointer.allocation), writes, .leaves_stamps = !deed->host_waits};
    int64_t end = pointer.offset + (deed->extent.rows - 1) * pitch + deed->extent.bytes;
    for (int64_t row = 0; row < deed->extent.rows && (side.leaves_stamps || checker->has_company); row++)
        visit_row(&side, pointer.offset + row * pitch, pointer.offset + row * pitch + deed->extent.bytes);
    if (side.leaves_stamps)
        hold_for_newest(checker, side.shadow, pointer.offset, end, writes);
    if (side.problem.count)
        problem_fold(checker->problems, &side.problem);
}

// Counts the elements of the source that nothing wrote, and hands that state on to the target.
static void copy_written_state(Checker *checker, const Deed *deed, Shadow *from, Shadow *to)
{
    int64_t step = (int64_t)MAX(from->element_bytes, WORD_BYTES), unwritten = 0, all = 0, first = 0;
    for (int64_t row = 0; row < deed->extent.rows; row++) {
        int64_t source = deed->from.offset + row * deed->extent.from_pitch;
        int64_t target = deed->to.offset + row * deed->extent.to_pitch;
        for (int64_t at = 0; at < deed->extent.bytes; at += step, all++) {
            int64_t bytes = MIN(step, deed->extent.bytes - at);
            if (!shadow_any_written(from, source + at, source + at + bytes))
                first = unwritten++ ? first : source + at;
            else if (to && to->written)
                shadow_mark_written(to, target + at, target + at + bytes);
        }
    }
    // Ops has told of a buffer that nothing could have written. A buffer may well be used only in part.
    if (!unwritten || !deed->from.allocation->may_be_written || (to && unwritten < all))
        return;
    g_autofree char *element = element_name(from, first, 0);
    if (unwritten == all)
        ops_find_related(checker->ops, SEVERITY_WARNING, "uninitialized", deed->line, from->line,
                         "This copies from %s, and nothing has written any of what it takes. Check that the "
                         "kernel ran, and that it stores to this buffer.",
                         from->name);
    else
        ops_find_related(checker->ops, SEVERITY_NOTE, "uninitialized", deed->line, from->line,
                         "This copies from %s, and nothing has written %s of what it takes, first %s. If all "
                         "should have values, check that the grid covers them.",
                         from->name, byte_size(unwritten * step).text, element);
}

void check_transfer(Checker *checker, const Deed *deed)
{
    check_side(checker, deed, false);
    check_side(checker, deed, true);
    explain_problems(checker);
    Shadow *from = deed->from.allocation ? shadow_of(checker, deed->from.allocation) : NULL;
    Shadow *to = deed->to.allocation ? shadow_of(checker, deed->to.allocation) : NULL;
    if (from && from->written) {
        copy_written_state(checker, deed, from, to);
        return;
    }
    for (int64_t row = 0; to && row < deed->extent.rows; row++)
        shadow_mark_written(to, deed->to.offset + row * deed->extent.to_pitch,
                            deed->to.offset + row * deed->extent.to_pitch + deed->extent.bytes);
}

static void check_pageable_copy(Checker *checker, const Deed *deed)
{
    const Issued *issued = &newest_work(checker)->issued, *before = &checker->pageable_copy;
    bool is_pageable =
        (pointer_kind(deed->to) == MEMORY_PAGEABLE) != (pointer_kind(deed->from) == MEMORY_PAGEABLE);
    if (!deed->is_async || !is_pageable || deed->extent.bytes * deed->extent.rows < WORTH_OVERLAPPING ||
        checker->stream == ops_default_stream(checker->ops))
        return;
    if (before->number && before->stream != issued->stream && !checker->has_told_of_pageable) {
        checker->has_told_of_pageable = true;
        ops_find_related(
            checker->ops, SEVERITY_WARNING, "no-overlap", issued->line, before->line,
            "This copy in stream %s uses pageable host memory, so the host waits for it, and "
            "cannot give stream %s its work meanwhile. Make the host's buffer pinned (cudaMallocHost).",
            issued->stream_name, before->stream_name);
    }
    checker->pageable_copy = *issued;
}

// Work in the default stream between two other streams' makes the second wait for the first. That is only
// worth telling if none of them needs the first one's results.
static void check_default_between(Checker *checker)
{
    const Issued *issued = &newest_work(checker)->issued;
    const Issued *before = checker->works->len > 1 ? &newest_work(checker)[-1].issued : NULL;
    if (checker->stream->nonblocking)
        return;
    if (checker->stream == ops_default_stream(checker->ops)) {
        if (before && before->stream != issued->stream && is_pending(checker, before) &&
            clock_covers(checker->stream->clock, before)) {
            checker->overtaken = *before;
            checker->blocker = *issued;
        }
        if (checker->depends)
            checker->overtaken = (Issued){};
        return;
    }
    const Issued *first = &checker->overtaken;
    if (is_pending(checker, first) && first->stream != issued->stream && !checker->depends) {
        g_autofree char *blocker = work_name(&checker->blocker);
        ops_find_related(
            checker->ops, SEVERITY_WARNING, "no-overlap", checker->blocker.line, issued->line,
            "Streams %s and %s cannot overlap: %s is in the default stream, which waits for the "
            "first and makes the second wait. Give it a stream of its own, or make the streams non-blocking.",
            first->stream_name, issued->stream_name, blocker);
    }
    checker->overtaken = (Issued){};
}

void check_overlap(Checker *checker, const Deed *deed)
{
    check_pageable_copy(checker, deed);
    check_default_between(checker);
}
