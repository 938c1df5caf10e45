#include "tui/view/counters.h"

#include <math.h>

#include "runtime/compile/architecture.h"

enum { MOST_WASTES_TOLD = 4, TABLE_WIDTH = 38, SHORTEST_QUOTE = 16 };

// A line is pointed out if it is this many times worse than it could be, and that loses its launch this
// share.
static const double WASTEFUL_RATIO = 1.3, TELLING_SHARE = 0.05;

#define NEIGHBOURS "Let neighbouring lanes use neighbouring elements."
#define BANKS "Lanes meet in a bank: pad the rows, or let neighbouring lanes use neighbouring words."
#define QUEUES "Lanes at one address take turns: combine them in the warp or the block first."
#define OWN_ARRAYS "Lanes index their own arrays differently."

static const struct {
    const char *name, *cure;
} kinds[TRAFFIC_KINDS] = {
    [GLOBAL_LOADS] = {"global loads", NEIGHBOURS},
    [GLOBAL_STORES] = {"global stores", NEIGHBOURS},
    [GLOBAL_ATOMICS] = {"global atomics", QUEUES},
    [SHARED_LOADS] = {"shared loads", BANKS},
    [SHARED_STORES] = {"shared stores", BANKS},
    [SHARED_ATOMICS] = {"shared atomics", QUEUES},
    [LOCAL_LOADS] = {"local loads", OWN_ARRAYS},
    [LOCAL_STORES] = {"local stores", OWN_ARRAYS},
    [CONSTANT_LOADS] = {"constant loads", "Constant memory serves one address at a time."},
};

static double ratio(int64_t part, int64_t whole)
{
    return whole ? (double)part / (double)whole : 0;
}

// "4", "3.9", "32"
static Words mean_in_words(double mean)
{
    Words words;
    bool is_whole = mean >= 9.95 || fabs(mean - round(mean)) < 0.05;
    g_ascii_formatd(words.text, sizeof words.text, is_whole ? "%.0f" : "%.1f", mean);
    return words;
}

// In four columns: "9999", "66k", "1.2M"
static Words short_count(int64_t count)
{
    if (count < 10000)
        return grouped(count);
    const char *unit = "kMGTPE";
    double amount = (double)count / 1000;
    for (; amount >= 999.5; unit++)
        amount /= 1000;
    Words words = mean_in_words(amount);
    g_strlcat(words.text, (char[]){*unit, '\0'}, sizeof words.text);
    return words;
}

Words transactions_in_words(TrafficKind kind, double amount)
{
    Words number = mean_in_words(amount), words;
    const char *noun = traffic_is_shared(kind) ? "pass" : kind == CONSTANT_LOADS ? "address" : "sector";
    g_snprintf(words.text, sizeof words.text, "%s %s%s", number.text, noun,
               g_str_equal(number.text, "1") ? ""
               : g_str_has_suffix(noun, "s") ? "es"
                                             : "s");
    return words;
}

// NULL if there is no such line.
static const char *lines_on(const char *source, int count)
{
    for (; source && count > 0; count--) {
        source = strchr(source, '\n');
        source += source != NULL;
    }
    return source;
}

char *source_line(const char *source, int line)
{
    source = lines_on(source, line - 1);
    return source ? g_strstrip(g_strndup(source, strcspn(source, "\n"))) : g_strdup("");
}

static double active_lanes(const Counts *counts)
{
    return ratio(counts->thread_instructions, counts->instructions);
}

static double excess(const Traffic *traffic)
{
    // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): callers pass only real kinds
    return ratio(traffic->transactions, traffic->fewest);
}

enum { IDLE_LANES = TRAFFIC_KINDS };

typedef struct {
    const LineCounts *line;
    int cause;    // a TrafficKind, or IDLE_LANES
    double share; // of the launch's transactions or instructions; 0 for no waste
} Waste;

// Lanes that the block's size leaves empty on every line are not one line's fault.
static double idle_share(const LaunchCounts *launch, const Counts *counts)
{
    double lanes = active_lanes(counts), full = MIN(launch->threads_per_block, WARP_SIZE);
    if (lanes * WASTEFUL_RATIO > full)
        return 0;
    return ratio(counts->instructions, launch->total.instructions) * (1 - lanes / full);
}

static Waste waste_by(const LaunchCounts *launch, const LineCounts *line, int cause)
{
    double share = 0;
    if (cause == IDLE_LANES) {
        share = idle_share(launch, &line->counts);
    } else if (excess(&line->counts.traffic[cause]) >= WASTEFUL_RATIO) {
        const Traffic *traffic = &line->counts.traffic[cause];
        share = ratio(traffic->transactions - traffic->fewest, counts_transactions(&launch->total));
    }
    return (Waste){line, cause, share >= TELLING_SHARE ? share : 0};
}

static Waste worst_waste(const LaunchCounts *launch, const LineCounts *line)
{
    Waste worst = {line, IDLE_LANES, 0};
    for (int cause = 0; cause <= IDLE_LANES; cause++) {
        Waste waste = waste_by(launch, line, cause);
        worst = waste.share > worst.share ? waste : worst;
    }
    return worst;
}

static int by_falling_share(const void *a, const void *b)
{
    double first = ((const Waste *)a)->share, second = ((const Waste *)b)->share;
    return (first < second) - (first > second);
}

static GArray *wastes_of(const LaunchCounts *launch)
{
    GArray *wastes = g_array_new(FALSE, FALSE, sizeof(Waste));
    EACH (LineCounts, line, launch->lines) {
        Waste waste = worst_waste(launch, line);
        if (waste.share > 0)
            g_array_append_val(wastes, waste);
    }
    g_array_sort(wastes, by_falling_share);
    return wastes;
}

static Words per_request(const Traffic *traffic, int64_t amount)
{
    return mean_in_words(ratio(amount, traffic->requests));
}

Words waste_label(const LaunchCounts *launch, const LineCounts *line)
{
    Waste waste = worst_waste(launch, line);
    Words label = {};
    if (waste.cause == IDLE_LANES) {
        if (waste.share > 0)
            g_snprintf(label.text, sizeof label.text, "%s of 32 lanes",
                       mean_in_words(active_lanes(&line->counts)).text);
        return label;
    }
    const Traffic *traffic = &line->counts.traffic[waste.cause];
    if (waste.cause == SHARED_LOADS || waste.cause == SHARED_STORES)
        g_snprintf(label.text, sizeof label.text, "%s-way bank conflict",
                   mean_in_words(excess(traffic)).text);
    else
        g_snprintf(label.text, sizeof label.text, "%s, not %s",
                   transactions_in_words(waste.cause, ratio(traffic->transactions, traffic->requests)).text,
                   per_request(traffic, traffic->fewest).text);
    return label;
}

// A cure is told once: `cures` holds those that have been.
static void describe_waste(Sheet *sheet, Waste waste, GHashTable *cures)
{
    const Counts *counts = &waste.line->counts;
    g_autofree char *fact = NULL;
    const char *cure = "The others wait: let whole warps take the same way.";
    if (waste.cause == IDLE_LANES) {
        fact = g_strdup_printf(" runs with %s of 32 lanes.", mean_in_words(active_lanes(counts)).text);
    } else {
        const Traffic *traffic = &counts->traffic[waste.cause];
        fact = g_strdup_printf(
            " %s take %s each, where %s would do.", kinds[waste.cause].name,
            transactions_in_words(waste.cause, ratio(traffic->transactions, traffic->requests)).text,
            per_request(traffic, traffic->fewest).text);
        cure = kinds[waste.cause].cure;
    }
    sheet->item = waste.line;
    row_add(sheet_row(sheet, 0), STYLE_WARNING, "● line %d:", waste.line->line);
    sheet_prose(sheet, STYLE_PLAIN, 2, fact);
    g_autofree char *spaced = g_strconcat(" ", cure, NULL);
    if (g_hash_table_add(cures, (char *)cure))
        sheet_prose(sheet, STYLE_ACCENT, 2, spaced);
    sheet->item = NULL;
}

static void describe_wastes(Sheet *sheet, const LaunchCounts *launch)
{
    g_autoptr(GArray) wastes = wastes_of(launch);
    g_autoptr(GHashTable) cures = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < MIN(wastes->len, MOST_WASTES_TOLD); i++)
        describe_waste(sheet, g_array_index(wastes, Waste, i), cures);
    if (!wastes->len && launch->total.instructions) {
        sheet_row(sheet, 0);
        sheet_prose(sheet, STYLE_GOOD, 2, "✓ No line wastes many lanes, sectors or passes.");
    }
}

static void describe_heading(Sheet *sheet, const LaunchCounts *launch)
{
    sheet_row(sheet, 0);
    sheet_prose(sheet, STYLE_STRONG, 2, launch->kernel);
    if (launch->line)
        sheet_phrase(sheet, STYLE_FAINT, "line %d", launch->line);
    if (launch->launches > 1)
        sheet_phrase(sheet, STYLE_FAINT, "%s launches together", grouped(launch->launches).text);
    if (launch->counted_blocks < launch->blocks)
        sheet_phrase(sheet, STYLE_WARNING, "cut short: %s of %s ran to their end",
                     grouped(launch->counted_blocks).text, counted(launch->blocks, "block").text);
    if (launch->follows_a_cut)
        sheet_phrase(sheet, STYLE_WARNING, "on data that may be unfinished");
}

static void describe_totals(Sheet *sheet, const Counts *total)
{
    sheet_row(sheet, 0);
    sheet_phrase(sheet, STYLE_PLAIN, "%s", counted(total->instructions, "warp instruction").text);
    sheet_phrase(sheet, STYLE_PLAIN, "%s lanes active", mean_in_words(active_lanes(total)).text);
    if (total->divergent_branches)
        sheet_phrase(sheet, STYLE_PLAIN, "%s of %s branches split", grouped(total->divergent_branches).text,
                     grouped(total->branches).text);
    int64_t global_bytes = counts_global(total).bytes;
    if (total->flops)
        sheet_phrase(sheet, STYLE_PLAIN, "%s FLOP", grouped(total->flops).text);
    if (total->flops && global_bytes)
        sheet_phrase(sheet, STYLE_PLAIN, "%.2f FLOP a global byte", ratio(total->flops, global_bytes));
    for (int kind = 0; kind < TRAFFIC_KINDS; kind++) {
        const Traffic *traffic = &total->traffic[kind];
        if (!traffic->bytes)
            continue;
        row_add(sheet_row(sheet, 0), STYLE_PLAIN, "%-14s %9s", kinds[kind].name,
                byte_size(traffic->bytes).text);
        Words many = transactions_in_words(kind, traffic->transactions == 1 ? 1 : 2);
        if (traffic->transactions)
            row_add(sheet_last(sheet), STYLE_PLAIN, " %4s%s", short_count(traffic->transactions).text,
                    strchr(many.text, ' '));
        if (traffic->transactions > traffic->fewest)
            sheet_phrase(sheet, STYLE_FAINT, "%s would do", short_count(traffic->fewest).text);
    }
}

// The line's most wasteful kind in shared memory, or outside it; -1 if it has no such requests.
static int worst_kind(const Counts *counts, bool shared)
{
    int worst = -1;
    for (int kind = 0; kind < TRAFFIC_KINDS; kind++)
        if (traffic_is_shared(kind) == shared && counts->traffic[kind].requests &&
            (worst < 0 || excess(&counts->traffic[kind]) > excess(&counts->traffic[worst])))
            worst = kind;
    return worst;
}

static Style waste_style(const LaunchCounts *launch, const LineCounts *line, int cause, Style otherwise)
{
    return cause >= 0 && waste_by(launch, line, cause).share > 0 ? STYLE_WARNING : otherwise;
}

static void add_traffic_cell(Row *row, const LaunchCounts *launch, const LineCounts *line, bool shared)
{
    int kind = worst_kind(&line->counts, shared);
    const Traffic *traffic = &line->counts.traffic[MAX(kind, 0)];
    g_autofree char *cell = g_strjoin("/", per_request(traffic, traffic->transactions).text,
                                      per_request(traffic, traffic->fewest).text, NULL);
    row_add(row, waste_style(launch, line, kind, STYLE_PLAIN), " %7s", kind < 0 ? "" : cell);
}

static void describe_table(Sheet *sheet, const LaunchCounts *launch, const char *source)
{
    row_add(sheet_row(sheet, 0), STYLE_FAINT, "line  runs instr lanes sectors  passes");
    int source_begins = 1; // the lines are in order, so the source is gone through once
    EACH (LineCounts, line, launch->lines) {
        sheet->item = line;
        Row *row = sheet_row(sheet, 0);
        row_add(row, STYLE_STRONG, "%4d", line->line);
        row_add(row, STYLE_PLAIN, " %5s %5s", short_count(line->executions).text,
                short_count(line->counts.instructions).text);
        row_add(row, waste_style(launch, line, IDLE_LANES, STYLE_PLAIN), " %5s",
                mean_in_words(active_lanes(&line->counts)).text);
        add_traffic_cell(row, launch, line, false);
        add_traffic_cell(row, launch, line, true);
        if (source && sheet->width >= TABLE_WIDTH + SHORTEST_QUOTE) {
            source = lines_on(source, line->line - source_begins);
            source_begins = MAX(line->line, 1);
            g_autofree char *text = source_line(source, 1);
            row_add(row, STYLE_FAINT, "  %s", text);
        }
        row_cut(row, sheet->width);
    }
    sheet->item = NULL;
}

void describe_counts(Sheet *sheet, const LaunchCounts *launch, const char *source)
{
    describe_heading(sheet, launch);
    describe_wastes(sheet, launch);
    if (!launch->total.instructions)
        return;
    describe_table(sheet, launch, source);
    describe_totals(sheet, &launch->total);
}

void describe_counts_legend(Sheet *sheet, const Coverage *counted)
{
    if (counted->reason) {
        g_autofree char *text = g_strdup_printf("! Not all was counted: %s.", counted->reason);
        sheet_row(sheet, 0);
        sheet_prose(sheet, STYLE_WARNING, 2, text);
    }
    sheet_paragraph(
        sheet, STYLE_FAINT,
        "Counted on PTX by the CPU device, not measured on a GPU. Runs and instructions are of whole "
        "warps, and an unrolled loop makes several turns a run. Sectors (32 bytes) and passes over "
        "the shared banks are for one request, over the "
        "fewest possible.");
}

void describe_counts_in_a_row(Sheet *sheet, const LaunchCounts *launch)
{
    g_autoptr(GArray) wastes = wastes_of(launch);
    Row *row = sheet_row(sheet, 0);
    row_add(row, STYLE_STRONG, "%s", launch->kernel);
    for (guint i = 0; i < wastes->len; i++) {
        const LineCounts *line = g_array_index(wastes, Waste, i).line;
        row_add(row, STYLE_WARNING, "  ● line %d: %s", line->line, waste_label(launch, line).text);
    }
    row_add(row, STYLE_PLAIN, "  %s", counted(launch->total.instructions, "warp instruction").text);
    row_cut(row, sheet->width);
}

static void add_gutter_figures(Row *row, const LaunchCounts *launch, const LineCounts *line)
{
    row_add(row, STYLE_ACCENT, "%4s", short_count(line->executions).text);
    row_add(row, waste_style(launch, line, IDLE_LANES, STYLE_FAINT), " %5s",
            mean_in_words(active_lanes(&line->counts)).text);
    int kind = worst_kind(&line->counts, false), shared = worst_kind(&line->counts, true);
    const Traffic *traffic = line->counts.traffic;
    if (shared >= 0 && (kind < 0 || excess(&traffic[shared]) > excess(&traffic[kind])))
        kind = shared;
    if (kind >= 0)
        row_add(row, waste_style(launch, line, kind, STYLE_FAINT), " %3s×",
                mean_in_words(excess(&traffic[kind])).text);
}

void row_add_gutter_counts(Row *row, const LaunchCounts *launch, const LineCounts *line, bool is_top)
{
    int end = row->width + COUNTS_GUTTER_WIDTH;
    if (line)
        add_gutter_figures(row, launch, line);
    else if (is_top)
        row_add(row, STYLE_FAINT, "runs lanes  mem");
    row_pad(row, end - 1);
    row_add(row, STYLE_FAINT, "│");
}
