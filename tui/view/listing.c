// PTX and SASS, with the source's line beside each instruction.
#include "tui/view/difference.h"
#include "tui/view/timing.h"

static bool is_label(const char *code)
{
    return g_str_has_suffix(code, ":");
}

static int line_at(const Listing *listing, int place)
{
    return (int)g_array_index(listing->lines, double, place);
}

static GHashTable *spill_places(const Listing *listing)
{
    GHashTable *places = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < listing->spills->len; i++)
        g_hash_table_add(places, GINT_TO_POINTER((int)g_array_index(listing->spills, double, i)));
    return places;
}

static void add_code(Row *row, const char *code, int style)
{
    // The operation comes after any predicate.
    size_t start = *code == '@' ? strcspn(code, " ") + (strchr(code, ' ') != NULL) : 0;
    size_t end = start + strcspn(code + start, " ;");
    bool is_plain = style == STYLE_PLAIN;
    row_add_text(row, style, code, start);
    row_add_text(row,
                 !is_plain        ? style
                 : is_label(code) ? STYLE_FAINT
                                  : STYLE_KEYWORD,
                 code + start, end - start);
    row_add(row, style, "%s", code + end);
}

static void describe_code(Sheet *sheet, const Listing *listing, int place, bool spills, bool is_new,
                          bool is_marked)
{
    Row *row = sheet_row(sheet, 0);
    int line = line_at(listing, place);
    if (line && (!place || line != line_at(listing, place - 1)))
        row_add(row, is_marked ? STYLE_HEADING : STYLE_FAINT, "%3d", line);
    row_pad(row, 3);
    row_add(row, STYLE_HEADING, is_marked ? "▸" : " ");
    row_add(row, is_new ? STYLE_GOOD : STYLE_PLAIN, is_new ? "+" : " ");
    if (spills)
        row_add(row, STYLE_WARNING | STYLE_SELECTED, "spill");
    row_pad(row, row->width + spills);
    add_code(row, listing->code[place], spills ? STYLE_WARNING : is_new ? STYLE_GOOD : STYLE_PLAIN);
}

// By name, or where a template's arguments have changed, by place.
static const Listing *counterpart(ListingView view, guint index)
{
    const Listing *listing = view.listings->pdata[index];
    EACH (Listing, earlier, view.before)
        if (g_str_equal(earlier->kernel, listing->kernel))
            return earlier;
    return view.before->len == view.listings->len ? view.before->pdata[index] : NULL;
}

static void describe_heading(Sheet *sheet, const Listing *listing, const GArray *pairings, bool is_compared)
{
    int instructions = 0, added = 0, removed = 0;
    for (GStrv code = listing->code; *code; code++)
        instructions += !is_label(*code) && **code != '.' && g_str_has_suffix(*code, ";");
    for (guint i = 0; i < pairings->len; i++) {
        added += g_array_index(pairings, Pairing, i).before < 0;
        removed += g_array_index(pairings, Pairing, i).now < 0;
    }
    if (sheet->rows->len)
        sheet_row(sheet, 0);
    row_add(sheet_row(sheet, 0), STYLE_STRONG, "%s", listing->kernel);
    sheet_phrase(sheet, STYLE_PLAIN, "%s", counted(instructions, "instruction").text);
    if (listing->spills->len)
        sheet_phrase(sheet, STYLE_WARNING, "%u for spills", listing->spills->len);
    if (is_compared && (added || removed))
        sheet_phrase(sheet, STYLE_CHANGED, "+%d -%d", added, removed);
    else if (is_compared)
        sheet_phrase(sheet, STYLE_FAINT, "unchanged");
}

int describe_listings(Sheet *sheet, ListingView view)
{
    int first_marked = -1;
    for (guint index = 0; index < view.listings->len; index++) {
        const Listing *listing = view.listings->pdata[index],
                      *earlier = view.before ? counterpart(view, index) : NULL;
        g_autoptr(GArray) pairings = code_difference(earlier ? earlier->code : listing->code, listing->code);
        g_autoptr(GHashTable) spills = spill_places(listing);
        describe_heading(sheet, listing, pairings, earlier);
        for (guint i = 0; i < pairings->len; i++) {
            Pairing pairing = g_array_index(pairings, Pairing, i);
            bool is_marked = pairing.now >= 0 && view.line && line_at(listing, pairing.now) == view.line;
            first_marked = is_marked && first_marked < 0 ? (int)sheet->rows->len : first_marked;
            if (pairing.now >= 0)
                describe_code(sheet, listing, pairing.now,
                              g_hash_table_contains(spills, GINT_TO_POINTER(pairing.now)), pairing.before < 0,
                              is_marked);
            else if (earlier)
                row_add(sheet_row(sheet, 4), STYLE_ERROR, "-%s", earlier->code[pairing.before]);
        }
    }
    return first_marked;
}
