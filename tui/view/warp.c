#include "tui/view/warp.h"

#include <inttypes.h>

#include "tui/view/counters.h"

enum { WORDS_ROWS = 2 }; // that an access takes beside its drawing

static const struct {
    const char *verb, *memory;
} deeds[TRAFFIC_KINDS] = {
    [GLOBAL_LOADS] = {"reads", "global"},     [GLOBAL_STORES] = {"writes", "global"},
    [GLOBAL_ATOMICS] = {"updates", "global"}, [SHARED_LOADS] = {"reads", "shared"},
    [SHARED_STORES] = {"writes", "shared"},   [SHARED_ATOMICS] = {"updates", "shared"},
    [LOCAL_LOADS] = {"reads", "local"},       [LOCAL_STORES] = {"writes", "local"},
    [CONSTANT_LOADS] = {"reads", "constant"},
};

void describe_warp_heading(Sheet *sheet, const WarpTrace *trace)
{
    int64_t first = (int64_t)trace->warp * WARP_SIZE;
    int64_t last = MIN(first + WARP_SIZE, (int64_t)dim3_volume(trace->block)) - 1;
    sheet_row(sheet, 0);
    sheet_prose(sheet, STYLE_STRONG, 2, trace->kernel);
    sheet_phrase(sheet, STYLE_PLAIN, "block %s",
                 dim3_position(position_in(trace->block_index, trace->grid), trace->grid).text);
    sheet_phrase(sheet, STYLE_PLAIN, "warp %d", trace->warp);
    g_autofree char *threads = g_strdup_printf(
        "  threads %s to %s", dim3_position(position_in(first, trace->block), trace->block).text,
        dim3_position(position_in(last, trace->block), trace->block).text);
    if (sheet_last(sheet)->width + text_width(threads) <= sheet->width)
        row_add(sheet_last(sheet), STYLE_FAINT, "%s", threads);
}

static void describe_place(Sheet *sheet, const WarpTrace *trace, guint index)
{
    const WarpStep *step = trace->steps->pdata[index];
    row_add(sheet_row(sheet, 0), STYLE_HEADING, "line %d", step->line);
    if (step->visit > 1)
        sheet_phrase(sheet, STYLE_PLAIN, "visit %s", grouped(step->visit).text);
    sheet_phrase(sheet, STYLE_FAINT, "step %s of %s%s", grouped(step->number).text,
                 grouped(trace->step_count).text, trace->is_whole ? "" : " seen");
    bool is_last = index + 1 == trace->steps->len;
    int64_t next = is_last ? trace->step_count + 1 : ((WarpStep *)trace->steps->pdata[index + 1])->number;
    if (next > step->number + 1)
        sheet_phrase(sheet, STYLE_WARNING, "the next %s not kept",
                     counted(next - step->number - 1, "step").text);
}

// It is the key to the row of lanes too.
static void describe_activity(Sheet *sheet, const WarpStep *step)
{
    int running = lanes_count(step->lanes), parted = lanes_count(step->parted);
    int waiting = lanes_count(step->live & ~step->lanes), gone = WARP_SIZE - running - waiting;
    sheet_row(sheet, 0);
    if (parted) {
        sheet_phrase(sheet, STYLE_WARNING, "splits:");
        sheet_phrase(sheet, STYLE_GOOD, "█ %d one way", running - parted);
        sheet_phrase(sheet, STYLE_CHANGED, "▒ %d the other", parted);
    } else {
        sheet_phrase(sheet, STYLE_GOOD, running == WARP_SIZE ? "█ all %d active" : "█ %d active", running);
    }
    if (waiting)
        sheet_phrase(sheet, STYLE_FAINT, "░ %d waiting", waiting);
    if (gone)
        sheet_phrase(sheet, STYLE_FAINT, "· %d exited or absent", gone);
    if (step->waits)
        sheet_phrase(sheet, STYLE_ACCENT, "waits for the block");
}

// "x[5]", "x[0…31]" or "x[0, 8, … 248]"
static char *elements_in_words(const WarpAccess *access)
{
    int64_t elements[WARP_SIZE] = {};
    int count = 0;
    for (int lane = 0; lane < WARP_SIZE; lane++)
        if (lanes_have(access->lanes, lane))
            elements[count++] = access_element(access, lane);
    int64_t stride = count > 1 ? elements[1] - elements[0] : 0, last = elements[MAX(count - 1, 0)];
    bool is_even = true;
    for (int i = 2; i < count; i++)
        is_even &= elements[i] - elements[i - 1] == stride;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s[%" PRId64, access->array, elements[0]);
    if (is_even && stride == 1 && count > 2)
        g_string_append_printf(text, " … %" PRId64, last);
    else if (count > 3 && (stride || !is_even))
        g_string_append_printf(text, ", %" PRId64 ", … %" PRId64, elements[1], last);
    else
        for (int i = 1; i < count && (stride || !is_even); i++)
            g_string_append_printf(text, ", %" PRId64, elements[i]);
    return g_string_free(g_string_append_c(text, ']'), FALSE);
}

static bool lanes_share_an_address(const MemoryRequest *request)
{
    for (int lane = 0; lane < WARP_SIZE; lane++)
        for (int other = 0; other < lane; other++)
            if (lanes_have(request->lanes, lane) && lanes_have(request->lanes, other) &&
                request->addresses[lane] == request->addresses[other])
                return true;
    return false;
}

static const char *verdict(const MemoryRequest *request, bool is_wasteful)
{
    bool is_atomic = request->kind == GLOBAL_ATOMICS || request->kind == SHARED_ATOMICS;
    bool share = lanes_share_an_address(request);
    if (is_atomic && share)
        return is_wasteful ? "lanes take turns" : "summed in the warp";
    if (traffic_is_shared(request->kind))
        return is_wasteful                              ? "bank conflict"
               : share && request->kind == SHARED_LOADS ? "broadcast"
                                                        : "no conflict";
    if (request->kind == CONSTANT_LOADS)
        return is_wasteful ? "one at a time" : "broadcast";
    return is_wasteful ? "not coalesced" : "coalesced";
}

static void add_cost(Row *row, const MemoryRequest *request)
{
    Traffic cost = request_cost(request);
    Words transactions = transactions_in_words(request->kind, (double)cost.transactions);
    if (cost.transactions > cost.fewest)
        row_add(row, STYLE_WARNING, "! %s, not %" PRId64 ": %s", transactions.text, cost.fewest,
                verdict(request, true));
    else
        row_add(row, STYLE_GOOD, "✓ %s: %s", transactions.text, verdict(request, false));
}

static void describe_access(Sheet *sheet, const WarpAccess *access, int rows)
{
    uint64_t addresses[WARP_SIZE];
    MemoryRequest request = access_request(access, addresses);
    g_autofree char *elements = elements_in_words(access);
    row_add(sheet_row(sheet, 0), STYLE_PLAIN, "%s ", deeds[request.kind].verb);
    sheet_prose(sheet, STYLE_STRONG, 2, elements);
    sheet_phrase(sheet, STYLE_FAINT, "%s", deeds[request.kind].memory);
    if (access->bytes != access->element_bytes || access->bytes != BANK_BYTES)
        sheet_phrase(sheet, STYLE_FAINT, "%d B a lane", access->bytes);
    g_autoptr(Row) cost = row_new();
    add_cost(cost, &request);
    if (sheet_last(sheet)->width + 2 + cost->width <= sheet->width)
        row_add(sheet_last(sheet), STYLE_PLAIN, "  ");
    else
        sheet_row(sheet, 0);
    row_append(sheet_last(sheet), cost);
    if (traffic_is_shared(request.kind))
        draw_banks(sheet, access, rows);
    else if (request.kind <= GLOBAL_ATOMICS)
        draw_sectors(sheet, access, rows);
}

void describe_warp_step(Sheet *sheet, const WarpTrace *trace, guint index, const char *quote, int height)
{
    const WarpStep *step = trace->steps->pdata[index];
    describe_place(sheet, trace, index);
    if (quote)
        row_add(sheet_row(sheet, 2), STYLE_STRONG, "%s", quote);
    draw_lanes(sheet, step);
    describe_activity(sheet, step);
    int left = (int)step->accesses->len;
    bool is_roomy = height - (int)sheet->rows->len >= left * (WORDS_ROWS + 4);
    EACH (WarpAccess, access, step->accesses) {
        if (is_roomy)
            sheet_row(sheet, 0);
        describe_access(sheet, access, (height - (int)sheet->rows->len) / left-- - WORDS_ROWS);
    }
    if (step->accesses->len) {
        sheet_row(sheet, 0);
        draw_lane_table(sheet, step);
    }
    EACH (Row, row, sheet->rows)
        row_cut(row, sheet->width);
}

void describe_warp_step_in_a_row(Sheet *sheet, const WarpStep *step)
{
    Row *row = sheet_row(sheet, 0);
    row_add(row, STYLE_HEADING, "line %d", step->line);
    row_add(row, STYLE_PLAIN, "  %s", counted(lanes_count(step->lanes), "lane").text);
    EACH (WarpAccess, access, step->accesses) {
        uint64_t addresses[WARP_SIZE];
        MemoryRequest request = access_request(access, addresses);
        row_add(row, STYLE_STRONG, "  %s ", access->array);
        add_cost(row, &request);
    }
    row_cut(row, sheet->width);
}
