#include <inttypes.h>

#include "runtime/report/wording.h"
#include "tui/view/warp.h"

enum { LABEL_WIDTH = 6, CELLS_IN_A_SECTOR = SECTOR_BYTES / BANK_BYTES, SECTOR_WIDTH = CELLS_IN_A_SECTOR + 1 };
enum { NUMBERED_CELL = 3 }; // wide enough for a lane's number and a gap

// From 1 to 32.
static int power_of_two_up_to(int most)
{
    int power = WARP_SIZE;
    while (power > MAX(most, 1))
        power /= 2;
    return power;
}

MemoryRequest access_request(const WarpAccess *access, uint64_t addresses[WARP_SIZE])
{
    for (guint lane = 0; lane < WARP_SIZE; lane++)
        addresses[lane] =
            lane < access->addresses->len ? (uint64_t)g_array_index(access->addresses, double, lane) : 0;
    return (MemoryRequest){CLAMP(access->kind, 0, TRAFFIC_KINDS - 1), access->lanes,
                           power_of_two_up_to(access->bytes), addresses, access->is_combined};
}

static int64_t element_at(const WarpAccess *access, uint64_t address)
{
    return ((int64_t)address - access->start) / MAX(access->element_bytes, 1);
}

int64_t access_element(const WarpAccess *access, int lane)
{
    uint64_t addresses[WARP_SIZE];
    return element_at(access, access_request(access, addresses).addresses[lane]);
}

static Row *labelled_row(Sheet *sheet, const char *label, int width)
{
    Row *row = sheet_row(sheet, 0);
    row_add(row, STYLE_FAINT, "%s", label);
    row_cut(row, width - 1);
    row_pad(row, width);
    return row;
}

// Lanes and banks are both 32 columns, as wide as the sheet allows.
static int cell_width(const Sheet *sheet)
{
    return CLAMP((sheet->width - LABEL_WIDTH) / WARP_SIZE, 1, NUMBERED_CELL);
}

static void draw_ruler(Sheet *sheet, const char *label)
{
    int cell = cell_width(sheet), stride = cell == NUMBERED_CELL ? 1 : 8 / cell;
    Row *row = labelled_row(sheet, label, LABEL_WIDTH);
    for (int i = 0; i < WARP_SIZE; i += stride) {
        row_pad(row, LABEL_WIDTH + i * cell);
        row_add(row, STYLE_FAINT, "%*d", stride == 1 ? 2 : 1, i);
    }
    if (stride > 1) {
        row_pad(row, LABEL_WIDTH + (WARP_SIZE - 1) * cell - 1);
        row_add(row, STYLE_FAINT, "31");
    }
}

static void add_cell(Row *row, int width, Style style, const char *mark)
{
    int end = row->width + width;
    bool is_dot = g_str_equal(mark, "·");
    for (int i = 0; i < MAX(width - 1, 1); i++)
        row_add(row, style, "%s", is_dot && i < width - 2 ? " " : mark);
    row_pad(row, end);
}

void draw_lanes(Sheet *sheet, const WarpStep *step)
{
    draw_ruler(sheet, "lane");
    Row *row = labelled_row(sheet, "runs", LABEL_WIDTH);
    for (int lane = 0; lane < WARP_SIZE; lane++) {
        if (lanes_have(step->parted, lane))
            add_cell(row, cell_width(sheet), STYLE_CHANGED, "▒");
        else if (lanes_have(step->lanes, lane))
            add_cell(row, cell_width(sheet), STYLE_GOOD, "█");
        else
            add_cell(row, cell_width(sheet), STYLE_FAINT, lanes_have(step->live, lane) ? "░" : "·");
    }
}

typedef struct {
    uint64_t number;
    uint32_t lanes, used_bytes; // a bit for each
} Sector;

static int by_number(const void *a, const void *b)
{
    uint64_t first = ((const Sector *)a)->number, second = ((const Sector *)b)->number;
    return (first > second) - (first < second);
}

static int sectors_of(const MemoryRequest *request, Sector sectors[WARP_SIZE])
{
    int count = 0;
    for (int lane = 0; lane < WARP_SIZE; lane++) {
        if (!lanes_have(request->lanes, lane))
            continue;
        uint64_t address = request->addresses[lane];
        int at = 0;
        while (at < count && sectors[at].number != address / SECTOR_BYTES)
            at++;
        if (at == count)
            sectors[count++] = (Sector){.number = address / SECTOR_BYTES};
        sectors[at].lanes |= 1U << lane;
        sectors[at].used_bytes |= UINT32_MAX >> (SECTOR_BYTES - request->bytes) << address % SECTOR_BYTES;
    }
    qsort(sectors, count, sizeof *sectors, by_number);
    return count;
}

// "5", "0-7" or "1,9,17,…"
static void add_lane_set(Row *row, uint32_t lanes)
{
    g_autoptr(Row) set = row_new();
    for (int first = 0; first < WARP_SIZE; first++) {
        if (!lanes_have(lanes, first))
            continue;
        row_add(set, STYLE_PLAIN, "%s%d", set->width ? "," : "", first);
        int last = first;
        while (last + 1 < WARP_SIZE && lanes_have(lanes, last + 1))
            last++;
        if (last > first)
            row_add(set, STYLE_PLAIN, "-%d", last);
        first = last;
    }
    row_cut(set, CELLS_IN_A_SECTOR);
    row_append(row, set);
}

static void add_sector(Row *row, const Sector *sector)
{
    enum { WHOLE_CELL = (1 << BANK_BYTES) - 1 };
    for (int cell = 0; cell < CELLS_IN_A_SECTOR; cell++) {
        uint32_t used = sector->used_bytes >> cell * BANK_BYTES & WHOLE_CELL;
        row_add(row, used ? STYLE_GOOD : STYLE_WARNING, used == WHOLE_CELL ? "█" : used ? "▒" : "░");
    }
}

// Each sector is eight cells of four bytes, with its lanes above it and its first element below.
void draw_sectors(Sheet *sheet, const WarpAccess *access, int rows)
{
    uint64_t addresses[WARP_SIZE];
    MemoryRequest request = access_request(access, addresses);
    Sector sectors[WARP_SIZE];
    int count = sectors_of(&request, sectors);
    // Without labels, the four sectors of a perfect request fit the narrowest pane.
    int label = sheet->width + 1 >= LABEL_WIDTH + 4 * SECTOR_WIDTH ? LABEL_WIDTH : 2;
    int across = MAX((sheet->width + 1 - label) / SECTOR_WIDTH, 1);
    across = count <= across ? across : power_of_two_up_to(across);
    int shown = count <= rows / 3 * across ? count : MIN(MAX((rows - 1) / 3, 1) * across, count);
    for (int first = 0; first < shown; first += across) {
        bool labelled = label == LABEL_WIDTH;
        Row *lanes = labelled_row(sheet, labelled ? "lane" : "", label);
        Row *boxes = labelled_row(sheet, labelled ? "bytes" : "", label);
        Row *elements = labelled_row(sheet, labelled ? "from" : "", label);
        for (int i = first; i < MIN(first + across, shown); i++) {
            int column = label + (i - first) * SECTOR_WIDTH;
            row_pad(lanes, column);
            // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): `across` is at least 1
            add_lane_set(lanes, sectors[i].lanes);
            if (i > first)
                row_add(boxes, STYLE_FAINT, sectors[i].number == sectors[i - 1].number + 1 ? " " : "…");
            add_sector(boxes, &sectors[i]);
            row_pad(elements, column);
            row_add(elements, STYLE_FAINT, "[%" PRId64 "]",
                    element_at(access, sectors[i].number * SECTOR_BYTES));
        }
    }
    if (shown < count)
        row_add(sheet_row(sheet, label), STYLE_FAINT, "… and %d more", count - shown);
}

static void draw_pass(Sheet *sheet, const MemoryRequest *request, const uint8_t *pass_of, int pass,
                      Style style)
{
    uint32_t lanes_at[SHARED_BANKS] = {};
    for (int lane = 0; lane < WARP_SIZE; lane++)
        for (uint32_t byte = 0; byte < request->bytes; byte += BANK_BYTES)
            if (lanes_have(request->lanes, lane) && pass_of[lane] == pass)
                lanes_at[(request->addresses[lane] + byte) / BANK_BYTES % SHARED_BANKS] |= 1U << lane;
    int last_digit = pass / 10 == 1 ? 9 : pass % 10;
    g_autofree char *label =
        g_strdup_printf("%2d%s", pass + 1, (const char *[]){"st", "nd", "rd", "th"}[MIN(last_digit, 3)]);
    Row *row = labelled_row(sheet, label, LABEL_WIDTH);
    for (int bank = 0, cell = cell_width(sheet); bank < SHARED_BANKS; bank++) {
        bool is_shared = lanes_count(lanes_at[bank]) > 1;
        if (!lanes_at[bank])
            add_cell(row, cell, STYLE_FAINT, "·");
        else if (cell == NUMBERED_CELL)
            row_add(row, style, "%2d%s", g_bit_nth_lsf(lanes_at[bank], -1), is_shared ? "+" : " ");
        else
            add_cell(row, cell, style, is_shared ? "▒" : "█");
    }
}

// The 32 banks side by side, and a row for each pass over them, so that a conflict is a column.
void draw_banks(Sheet *sheet, const WarpAccess *access, int rows)
{
    uint64_t addresses[WARP_SIZE];
    uint8_t pass_of[WARP_SIZE];
    MemoryRequest request = access_request(access, addresses);
    Traffic cost = request_passes(&request, pass_of);
    int passes = (int)cost.transactions, shown = passes < MAX(rows, 4) ? passes : MAX(rows - 2, 2);
    draw_ruler(sheet, "bank");
    for (int pass = 0; pass < shown; pass++)
        draw_pass(sheet, &request, pass_of, pass, pass < cost.fewest ? STYLE_GOOD : STYLE_WARNING);
    if (shown < passes)
        row_add(sheet_row(sheet, LABEL_WIDTH), STYLE_FAINT, "… and %d more", passes - shown);
}

typedef struct {
    char *label;
    Style style;
    uint32_t lanes;
    int64_t values[WARP_SIZE];
} TableRow;

static void table_row_clear(void *row)
{
    g_free(((TableRow *)row)->label);
}

static void add_table_rows(GArray *table, const WarpAccess *access)
{
    uint64_t addresses[WARP_SIZE];
    MemoryRequest request = access_request(access, addresses);
    bool is_shared = traffic_is_shared(request.kind);
    TableRow elements = {g_strconcat(access->array, "[]", NULL), STYLE_PLAIN, request.lanes, {0}};
    TableRow places = {g_strdup(is_shared ? " bank" : " sector"), STYLE_ACCENT, request.lanes, {0}};
    for (int lane = 0; lane < WARP_SIZE; lane++) {
        elements.values[lane] = element_at(access, addresses[lane]);
        places.values[lane] = is_shared
                                  ? (int64_t)(addresses[lane] / BANK_BYTES % SHARED_BANKS)
                                  : (int64_t)(addresses[lane] / SECTOR_BYTES) - access->start / SECTOR_BYTES;
    }
    g_array_append_val(table, elements);
    if (request.kind <= SHARED_ATOMICS)
        g_array_append_val(table, places);
    else
        table_row_clear(&places);
}

void draw_lane_table(Sheet *sheet, const WarpStep *step)
{
    enum { NAME_WIDTH = 8 };
    g_autoptr(GArray) table = g_array_new(FALSE, FALSE, sizeof(TableRow));
    g_array_set_clear_func(table, table_row_clear);
    TableRow numbers = {g_strdup("lane"), STYLE_STRONG, UINT32_MAX, {0}};
    for (int lane = 0; lane < WARP_SIZE; lane++)
        numbers.values[lane] = lane;
    g_array_append_val(table, numbers);
    EACH (WarpAccess, access, step->accesses)
        add_table_rows(table, access);
    const TableRow *rows = (const TableRow *)table->data, *end = rows + table->len;
    int cell = 0;
    for (const TableRow *entry = rows; entry < end; entry++)
        for (int lane = 0; lane < WARP_SIZE; lane++)
            if (lanes_have(entry->lanes, lane))
                cell = MAX(cell, 1 + snprintf(NULL, 0, "%" PRId64, entry->values[lane]));
    int across = power_of_two_up_to((sheet->width + 1 - NAME_WIDTH) / cell);
    for (int first = 0; first < WARP_SIZE; first += across) {
        bool any_runs = step->lanes >> first & UINT32_MAX >> (WARP_SIZE - across);
        for (const TableRow *entry = rows; any_runs && entry < end; entry++) {
            Row *row = labelled_row(sheet, entry->label, NAME_WIDTH);
            for (int lane = first; lane < first + across; lane++) {
                int width = cell - (lane == first);
                if (lanes_have(entry->lanes, lane))
                    row_add(row, entry->style, "%*" PRId64, width, entry->values[lane]);
                else
                    row_add(row, STYLE_FAINT, "%*s·", width - 1, "");
            }
        }
    }
}
