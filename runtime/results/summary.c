// Elements go by in blocks that stay in the first cache. Each component becomes doubles, for one vector
// loop; only a block with poison or a NaN in it is looked at element by element.
#include "runtime/results/summary.h"

#include <math.h>

#include "runtime/results/poison.h"
#include "runtime/results/values.h"
#include "runtime/results/vectorized.h"

enum {
    BLOCK = 1024,
    LANES = 4,
    PLOT_POINTS = 256,
    FIRST_VALUES = 32,
    THREADED_BYTES = 512 << 10,
    MAX_THREADS = 8
};

typedef struct {
    double value;
    const Component *component; // NULL until a number is seen
    guint8 bytes[8];
} Extreme;

// What one thread has seen.
typedef struct {
    Extreme least, greatest;
    int64_t nan, unwritten, changed, first_changed;
    double sums[PLOT_POINTS], counts[PLOT_POINTS];
} Tally;

struct Summary {
    const ElementType *type;
    int64_t count, done;
    int points;
    bool may_be_unwritten;
    GStrv first;
    Tally tallies[MAX_THREADS];
};

// Elements [from, to) of those that summary_add was given.
typedef struct {
    const Summary *summary;
    Tally *tally;
    const guint8 *elements, *previous;
    guint8 *copy;
    size_t bytes;
    int64_t from, to;
    GAsyncQueue *finished;
} Share;

typedef struct {
    double least, greatest, sum, count;
} Figures;

Summary *summary_new(const ElementType *type, int64_t count, bool may_be_unwritten)
{
    Summary *summary = g_new0(Summary, 1);
    summary->type = type;
    summary->count = count;
    summary->points = (int)MIN(count, PLOT_POINTS);
    summary->may_be_unwritten = may_be_unwritten;
    return summary;
}

// `numbers` is padded with NaN to a whole number of lanes.
VECTORIZED static Figures figures_of(const double *numbers, size_t count)
{
    typedef double Lanes __attribute__((vector_size(LANES * sizeof(double)), aligned(sizeof(double))));
    typedef int64_t Mask __attribute__((vector_size(LANES * sizeof(double))));
    Lanes sum = {}, least = sum + INFINITY, greatest = sum - INFINITY;
    Mask seen = {};
    for (size_t i = 0; i < count; i += LANES) {
        Lanes value = *(const Lanes *)&numbers[i];
        Mask lower = value<least, higher = value> greatest, is_number = value >= -INFINITY;
        least = (Lanes)(((Mask)value & lower) | ((Mask)least & ~lower));
        greatest = (Lanes)(((Mask)value & higher) | ((Mask)greatest & ~higher));
        sum += (Lanes)((Mask)value & is_number);
        seen -= is_number;
    }
    Figures all = {INFINITY, -INFINITY, 0, 0};
    for (int lane = 0; lane < LANES; lane++)
        all = (Figures){MIN(all.least, least[lane]), MAX(all.greatest, greatest[lane]), all.sum + sum[lane],
                        all.count + (double)seen[lane]};
    return all;
}

VECTORIZED static size_t poisoned_words(const guint8 *bytes, size_t words)
{
    uint32_t found = 0, word;
    for (size_t i = 0; i < words; i++)
        found += *(uint32_t *)memcpy(&word, bytes + 4 * i, 4) == POISON;
    return found;
}

VECTORIZED static int64_t count_changed(const guint8 *now, const guint8 *before, size_t size, size_t count)
{
    uint32_t changed = 0, a, b;
    if (size == sizeof a)
        for (size_t i = 0; i < count; i++)
            changed += *(uint32_t *)memcpy(&a, now + 4 * i, 4) != *(uint32_t *)memcpy(&b, before + 4 * i, 4);
    else
        for (size_t i = 0; i < count; i++)
            changed += memcmp(now + i * size, before + i * size, size) != 0;
    return changed;
}

// `sign` is 1 for the greatest. Doubles cannot tell large 64-bit integers apart, so ties go by the bits.
static void consider(Extreme *extreme, const Extreme *other, int sign)
{
    if (!other->component)
        return;
    uint64_t held, offered;
    memcpy(&held, extreme->bytes, sizeof held);
    memcpy(&offered, other->bytes, sizeof offered);
    bool wins_tie = other->value == extreme->value && other->component->kind != SCALAR_REAL &&
                    (sign > 0 ? offered > held : offered < held);
    if (!extreme->component || other->value * sign > extreme->value * sign || wins_tie)
        *extreme = *other;
}

static void find_extreme(Extreme *extreme, int sign, double value, const Component *component,
                         const double *numbers, const guint8 *elements, size_t stride, size_t count)
{
    bool is_inexact = component->kind != SCALAR_REAL && fabs(value) >= 0x1p53;
    if (extreme->component &&
        (is_inexact ? value * sign < extreme->value * sign : value * sign <= extreme->value * sign))
        return;
    // From the end that a rising buffer would have it at, as most are.
    for (size_t step = 0; step < count; step++) {
        size_t i = sign > 0 ? count - 1 - step : step;
        if (numbers[i] != value)
            continue;
        Extreme found = {.value = value, .component = component};
        memcpy(found.bytes, elements + i * stride + component->offset, component->size);
        consider(extreme, &found, sign);
        if (!is_inexact)
            return;
    }
}

static void tally_block(const Share *share, int64_t first, size_t count, int point)
{
    enum { IS_NAN = 1, IS_UNWRITTEN = 2 };
    const ElementType *type = share->summary->type;
    Tally *tally = share->tally;
    size_t stride = type->size, offset = first * stride;
    const guint8 *elements = share->elements + offset;
    size_t first_word = offset / 4, end_word = MIN((offset + count * stride + 3) / 4, share->bytes / 4);
    size_t words = end_word > first_word ? end_word - first_word : 0;
    bool has_odd_tail = offset + count * stride > end_word * 4;
    size_t poisoned =
        share->summary->may_be_unwritten ? poisoned_words(share->elements + first_word * 4, words) : 0;
    if (poisoned == words && words && !has_odd_tail) {
        tally->unwritten += (int64_t)count;
        return;
    }
    bool suspect = share->summary->may_be_unwritten && (poisoned || has_odd_tail), any_marked = false;
    guint8 marks[BLOCK] = {};
    double numbers[BLOCK + LANES];
    EACH (Component, component, type->components) {
        values_read(component, elements, stride, count, numbers);
        for (size_t i = count; i < count + LANES; i++)
            numbers[i] = NAN;
        for (size_t i = 0; suspect && i < count; i++) {
            if (is_unwritten(share->elements, share->bytes, offset + i * stride + component->offset,
                             component->size)) {
                numbers[i] = NAN;
                marks[i] |= IS_UNWRITTEN;
                any_marked = true;
            }
        }
        Figures figures = figures_of(numbers, count);
        for (size_t i = 0; figures.count < (double)count && component->kind != SCALAR_OPAQUE && i < count;
             i++) {
            marks[i] |= isnan(numbers[i]) ? IS_NAN : 0;
            any_marked = true;
        }
        tally->sums[point] += figures.sum;
        tally->counts[point] += figures.count;
        if (figures.count > 0) {
            find_extreme(&tally->least, -1, figures.least, component, numbers, elements, stride, count);
            find_extreme(&tally->greatest, 1, figures.greatest, component, numbers, elements, stride, count);
        }
    }
    for (size_t i = 0; any_marked && i < count; i++) {
        tally->unwritten += marks[i] >= IS_UNWRITTEN;
        tally->nan += marks[i] == IS_NAN;
    }
}

static void tally_changes(const Share *share, int64_t first, size_t count)
{
    size_t size = share->summary->type->size;
    const guint8 *now = share->elements + first * size, *before = share->previous + first * size;
    if (memcmp(now, before, count * size) == 0)
        return;
    if (!share->tally->changed) {
        size_t byte = 0;
        while (now[byte] == before[byte])
            byte++;
        share->tally->first_changed = share->summary->done + first + (int64_t)(byte / size);
    }
    share->tally->changed += count_changed(now, before, size, count);
}

static void tally_share(void *data, void *)
{
    const Share *share = data;
    const Summary *summary = share->summary;
    for (int64_t at = share->from, count; at < share->to; at += count) {
        int64_t point = (summary->done + at) * summary->points / summary->count;
        int64_t point_end =
            ((point + 1) * summary->count + summary->points - 1) / summary->points - summary->done;
        count = MIN(MIN(point_end, share->to) - at, BLOCK);
        tally_block(share, at, count, (int)point);
        if (share->previous)
            tally_changes(share, at, count);
        size_t size = summary->type->size;
        if (share->copy)
            memcpy(share->copy + at * size, share->elements + at * size, count * size);
    }
    g_async_queue_push(share->finished, data);
}

static GThreadPool *pool;

static int thread_count(void)
{
    static int count;
    return count ? count : (count = (int)MIN(g_get_num_processors(), MAX_THREADS));
}

void summary_start_threads(void)
{
    if (!pool && thread_count() > 1)
        pool = g_thread_pool_new(tally_share, NULL, thread_count() - 1, TRUE, NULL);
}

static GStrv first_values(const Summary *summary, const guint8 *elements, int64_t count)
{
    const ElementType *type = summary->type;
    GStrv texts = g_new0(char *, FIRST_VALUES + 1);
    for (int64_t i = 0; i < MIN(count, FIRST_VALUES); i++) {
        bool unwritten = summary->may_be_unwritten &&
                         element_is_unwritten(type, elements, count * type->size, i * type->size);
        texts[i] = unwritten ? g_strdup(UNWRITTEN_TEXT) : element_text(type, elements + i * type->size);
    }
    return texts;
}

void summary_add(Summary *summary, const guint8 *elements, int64_t count, const guint8 *previous,
                 guint8 *copy)
{
    if (!summary->first)
        summary->first = first_values(summary, elements, count);
    size_t bytes = count * summary->type->size;
    int threads = (int)CLAMP(bytes / THREADED_BYTES, 1, (size_t)thread_count());
    summary_start_threads();
    g_autoptr(GAsyncQueue) finished = g_async_queue_new();
    Share shares[MAX_THREADS];
    for (int i = threads; i-- > 0;) {
        shares[i] = (Share){summary,
                            &summary->tallies[i],
                            elements,
                            previous,
                            copy,
                            bytes,
                            count * i / threads,
                            count * (i + 1) / threads,
                            finished};
        if (i > 0)
            g_thread_pool_push(pool, &shares[i], NULL);
        else
            tally_share(&shares[i], NULL);
    }
    for (int i = 0; i < threads; i++)
        g_async_queue_pop(finished);
    summary->done += count;
}

static char *extreme_text(const Extreme *extreme)
{
    return extreme->component
               ? number_text(extreme->component->kind, extreme->component->size, extreme->bytes)
               : NULL;
}

void summary_finish(Summary *summary, BufferInfo *info)
{
    Extreme least = {}, greatest = {};
    for (const Tally *tally = summary->tallies; tally < summary->tallies + MAX_THREADS; tally++) {
        consider(&least, &tally->least, -1);
        consider(&greatest, &tally->greatest, 1);
        if (tally->changed && (!info->changed || tally->first_changed < info->first_changed))
            info->first_changed = tally->first_changed;
        info->changed += tally->changed;
        info->nan += tally->nan;
        info->unwritten += tally->unwritten;
    }
    double total = 0, numbers = 0;
    for (int point = 0; point < summary->points; point++) {
        double sum = 0, count = 0;
        for (int i = 0; i < MAX_THREADS; i++) {
            sum += summary->tallies[i].sums[point];
            count += summary->tallies[i].counts[point];
        }
        double mean = count > 0 ? sum / count : NAN;
        g_array_append_val(info->plot, mean);
        total += sum;
        numbers += count;
    }
    info->mean = numbers > 0 ? total / numbers : NAN;
    info->min = extreme_text(&least);
    info->max = extreme_text(&greatest);
    info->first = summary->first;
    g_free(summary);
}
