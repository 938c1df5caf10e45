#include "tui/view/timing.h"

Words fine_duration(double ms)
{
    double amount = ms < 0.9995 ? ms * 1000 : ms < 999.5 ? ms : ms / 1000;
    Words words = duration(ms);
    g_snprintf(words.text, sizeof words.text, "%.*f%s",
               amount < 9.9995 && ms >= 0.9995 ? 3
               : amount < 99.995               ? 2
                                               : 1,
               amount, strchr(duration(ms).text, ' '));
    return words;
}

// What a timing is judged by: its time, or on the CPU device its counts, which have no spread.
static Spread cost_of(const Report *report, const Timing *timing)
{
    const LaunchCounts *counts = launch_counts_find(report->counters, timing->label, timing->line);
    if (!device_is_cpu(&report->device) || !counts)
        return timing->warm;
    double cost = (double)counts_work(&counts->total);
    return (Spread){cost, cost, cost, .samples = 0};
}

static void describe_ratio(Sheet *sheet, Spread now, Spread other, bool on_cpu, const char *name)
{
    if (now.ms <= 0 || other.ms <= 0)
        return;
    double ratio = MAX(now.ms, other.ms) / MIN(now.ms, other.ms);
    bool is_better = now.ms < other.ms;
    const char *way = on_cpu ? (is_better ? "less work" : "more work") : is_better ? "faster" : "slower";
    if (on_cpu ? now.ms == other.ms : spreads_are_alike(&now, &other))
        sheet_phrase(sheet, STYLE_FAINT, on_cpu ? "the same as %s" : "within noise of %s", name);
    else
        sheet_phrase(sheet, is_better ? STYLE_GOOD : STYLE_WARNING, "%.2f× %s than %s", ratio, way, name);
}

// Lines move as the text is edited, so the n-th with a label is paired with the n-th before.
static const Timing *counterpart(const Report *report, const Timing *timing, const Report *before)
{
    int earlier = 0;
    for (Timing **other = (Timing **)report->timings->pdata; *other != timing; other++)
        earlier += g_str_equal((*other)->label, timing->label);
    EACH (Timing, candidate, before->timings)
        if (g_str_equal(candidate->label, timing->label) && earlier-- == 0)
            return candidate;
    return NULL;
}

static void describe_histogram(Sheet *sheet, const Spread *spread)
{
    enum { FEWEST_TO_DRAW = 10 };
    if (spread->samples < FEWEST_TO_DRAW)
        return;
    double most = 0;
    for (guint i = 0; i < spread->histogram->len; i++)
        most = MAX(most, g_array_index(spread->histogram, double, i));
    g_autoptr(Row) bars = row_new();
    for (guint i = 0; i < spread->histogram->len; i++) {
        double count = g_array_index(spread->histogram, double, i);
        row_add_character(bars, count > 0 ? STYLE_ACCENT : STYLE_FAINT,
                          count > 0 ? L'▁' + (int)(count / most * 7) : L'·');
    }
    Words from = fine_duration(MAX(spread->histogram_from_ms, 0)),
          to = fine_duration(spread->histogram_to_ms);
    Row *row = sheet_row(sheet, 2);
    bool has_room = 4 + text_width(from.text) + bars->width + text_width(to.text) <= sheet->width;
    if (has_room)
        row_add(row, STYLE_FAINT, "%s ", from.text);
    row_append(row, bars);
    if (has_room)
        row_add(row, STYLE_FAINT, " %s", to.text);
}

static void describe_samples(Sheet *sheet, const Timing *timing)
{
    const Spread *warm = &timing->warm;
    sheet_row(sheet, 2);
    if (!warm->samples) {
        sheet_phrase(sheet, STYLE_WARNING, "not replayed");
        return;
    }
    Words low = fine_duration(warm->low_ms), high = fine_duration(warm->high_ms);
    if (g_str_has_suffix(high.text, strchr(low.text, ' ')))
        *strchr(low.text, ' ') = '\0';
    sheet_phrase(sheet, STYLE_PLAIN, "90%% in %s…%s", low.text, high.text);
    sheet_phrase(sheet, STYLE_FAINT, "%s", counted(warm->samples, "sample").text);
    if (timing->replayed < timing->repeats)
        sheet_phrase(sheet, STYLE_FAINT, "the first %s replayed", grouped(timing->replayed).text);
    if (timing->cold.samples)
        sheet_phrase(sheet, STYLE_PLAIN, "cold L2 %s", fine_duration(timing->cold.ms).text);
    if (timing->repeats == 1)
        describe_histogram(sheet, warm);
}

static void describe_rate(Sheet *sheet, double rate, double ceiling, const char *unit, const char *whose)
{
    if (rate <= 0)
        return;
    sheet_row(sheet, 2);
    sheet_phrase(sheet, STYLE_STRONG, "%.*f %s", rate < 10 ? 2 : 0, rate, unit);
    if (ceiling > 0)
        sheet_phrase(sheet, STYLE_PLAIN, "%.*f%% of %s %.0f", rate < ceiling / 10, rate / ceiling * 100,
                     whose, ceiling);
}

static void describe_rates(Sheet *sheet, const Report *report, const Timing *timing,
                           const LaunchCounts *counts)
{
    if (!counts || counts->counted_blocks < counts->blocks || counts->launches != timing->repeats)
        return;
    double giga_seconds = timing->warm.ms * 1e6;
    double gb_per_s = (double)counts_global(&counts->total).bytes / giga_seconds;
    describe_rate(sheet, gb_per_s, report->ceiling.gb_per_s, "GB/s", "memory's");
    if (gb_per_s > report->ceiling.gb_per_s && report->ceiling.gb_per_s > 0)
        sheet_phrase(sheet, STYLE_FAINT, "caches serve it");
    describe_rate(sheet, (double)counts->total.flops / giga_seconds, report->ceiling.gflop_per_s, "GFLOP/s",
                  "float's");
}

static void describe_cost(Sheet *sheet, const Timing *timing, const LaunchCounts *counts, bool on_cpu)
{
    sheet_row(sheet, 0);
    sheet_prose(sheet, STYLE_PLAIN, 2, timing->label);
    if (!on_cpu) {
        sheet_phrase(sheet, STYLE_STRONG, "%s", fine_duration(timing->warm.ms).text);
    } else if (counts) {
        sheet_phrase(sheet, STYLE_STRONG, "%s", counted(counts->total.instructions, "instruction").text);
        sheet_phrase(sheet, STYLE_STRONG, "%s",
                     counted(counts_transactions(&counts->total), "transaction").text);
    }
    if (timing->repeats > 1)
        sheet_phrase(sheet, STYLE_PLAIN, "for all %s", grouped(timing->repeats).text);
    if (timing->repeats > 1 && !on_cpu)
        sheet_phrase(sheet, STYLE_PLAIN, "%s each",
                     fine_duration(timing->warm.ms / (double)timing->repeats).text);
}

static bool label_repeats(const Report *report, const Timing *timing)
{
    EACH (Timing, other, report->timings)
        if (other != timing && g_str_equal(other->label, timing->label))
            return true;
    return false;
}

static void describe_timing(Sheet *sheet, const Report *report, const Timing *timing, const Timing *first,
                            const Report *before)
{
    bool on_cpu = device_is_cpu(&report->device);
    const LaunchCounts *counts = launch_counts_find(report->counters, timing->label, timing->line);
    describe_cost(sheet, timing, counts, on_cpu);
    if (label_repeats(report, timing))
        sheet_phrase(sheet, STYLE_FAINT, "line %d", timing->line);
    const Timing *earlier = before ? counterpart(report, timing, before) : NULL;
    if (earlier)
        describe_ratio(sheet, cost_of(report, timing), cost_of(before, earlier), on_cpu, "before");
    if (earlier && !on_cpu)
        sheet_phrase(sheet, STYLE_FAINT, "was %s", fine_duration(earlier->warm.ms).text);
    if (first && first != timing) {
        g_autofree char *name =
            label_repeats(report, first) ? g_strdup_printf("line %d", first->line) : g_strdup(first->label);
        describe_ratio(sheet, cost_of(report, timing), cost_of(report, first), on_cpu, name);
    }
    if (on_cpu)
        return;
    describe_samples(sheet, timing);
    describe_rates(sheet, report, timing, counts);
}

void describe_bench(Sheet *sheet, const Report *report, const Report *before)
{
    before = before && g_strcmp0(before->device.name, report->device.name) == 0 ? before : NULL;
    const Timing *first = NULL;
    for (int ranked = true; ranked >= false; ranked--) {
        EACH (Timing, timing, report->timings) {
            if (timing_counts(report->timings, timing) != ranked)
                continue;
            first = first ? first : timing;
            describe_timing(sheet, report, timing, ranked ? first : NULL, before);
        }
    }
    if (!first || !device_is_cpu(&report->device))
        return;
    sheet_paragraph(
        sheet, STYLE_FAINT,
        "Counted on the CPU device. These are not a GPU's times, and rank only roughly as those would.");
}
