#include "tui/view/sheet.h"

#include "runtime/report/record.h"

#include <math.h>

enum { PHRASE_GAP = 2 };

Row *row_new(void)
{
    Row *row = g_new0(Row, 1);
    row->glyphs = g_array_new(FALSE, FALSE, sizeof(Glyph));
    return row;
}

void row_free(Row *row)
{
    g_array_unref(row->glyphs);
    g_free(row);
}

void row_add_character(Row *row, int style, gunichar character)
{
    Glyph glyph = glyph_for(character == '\t' ? ' ' : character);
    glyph.style = style;
    for (int copies = character == '\t' ? TAB_WIDTH - row->width % TAB_WIDTH : 1; copies > 0; copies--) {
        g_array_append_val(row->glyphs, glyph);
        row->width += glyph.width;
    }
}

void row_add_text(Row *row, int style, const char *text, size_t length)
{
    for (const char *end = text + length; text < end;)
        row_add_character(row, style, character_read(&text, end));
}

void row_add(Row *row, int style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    row_add_text(row, style, text, strlen(text));
}

void row_append(Row *row, const Row *more)
{
    g_array_append_vals(row->glyphs, more->glyphs->data, more->glyphs->len);
    row->width += more->width;
}

void row_pad(Row *row, int column)
{
    while (row->width < column)
        row_add_character(row, STYLE_PLAIN, ' ');
}

void row_cut(Row *row, int width)
{
    if (row->width <= MAX(width, 0))
        return;
    guint kept = row->glyphs->len;
    while (kept > 0 && row->width >= width)
        row->width -= g_array_index(row->glyphs, Glyph, --kept).width;
    g_array_set_size(row->glyphs, kept);
    if (width > 0)
        row_add(row, STYLE_FAINT, "…");
}

// NaN if the column's share holds no number.
static double column_mean(Bars bars, int column)
{
    guint first = column * bars.values->len / bars.columns;
    guint end = MAX(first + 1, (column + 1) * bars.values->len / bars.columns);
    double mean = 0;
    int count = 0;
    for (guint i = first; i < end; i++) {
        double value = g_array_index(bars.values, double, i);
        if (isfinite(value))
            mean += (value - mean) / ++count;
    }
    return count ? mean : NAN;
}

void row_add_bars(Row *row, int style, Bars bars, int storey)
{
    enum { LOWEST_BAR = 0x2581, EIGHTHS = 8 };
    for (int column = 0; column < bars.columns; column++) {
        double mean = column_mean(bars, column), share = (mean - bars.low) / (bars.high - bars.low);
        int level =
            (share > 0 ? (int)lround(MIN(share, 1) * (EIGHTHS * bars.height - 1)) : 0) - EIGHTHS * storey;
        if (level < 0)
            row_add_character(row, STYLE_PLAIN, ' ');
        else if (isnan(mean))
            row_add(row, STYLE_FAINT, "·");
        else
            row_add_character(row, style, LOWEST_BAR + MIN(level, EIGHTHS - 1));
    }
}

int text_width(const char *text)
{
    int width = 0;
    for (const char *end = text + strlen(text); text < end;) {
        gunichar character = character_read(&text, end);
        width += character == '\t' ? TAB_WIDTH - width % TAB_WIDTH : glyph_for(character).width;
    }
    return width;
}

Sheet *sheet_new(int width)
{
    Sheet *sheet = g_new0(Sheet, 1);
    sheet->rows = g_ptr_array_new_with_free_func((GDestroyNotify)row_free);
    sheet->width = width;
    return sheet;
}

void sheet_free(Sheet *sheet)
{
    g_ptr_array_unref(sheet->rows);
    g_free(sheet);
}

Row *sheet_row(Sheet *sheet, int indent)
{
    Row *row = row_new();
    row->item = sheet->item;
    row_pad(row, indent);
    g_ptr_array_add(sheet->rows, row);
    return row;
}

Row *sheet_last(const Sheet *sheet)
{
    return sheet->rows->pdata[sheet->rows->len - 1];
}

static bool ends_in_space(const Row *row)
{
    return row->glyphs->len == 0 || g_array_index(row->glyphs, Glyph, row->glyphs->len - 1).code == ' ';
}

void sheet_phrase(Sheet *sheet, int style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    Row *row = sheet_last(sheet);
    int start = row->width + (ends_in_space(row) ? 0 : PHRASE_GAP);
    if (start > PHRASE_GAP && start + text_width(text) > sheet->width)
        sheet_row(sheet, PHRASE_GAP);
    else
        row_pad(row, start);
    sheet_prose(sheet, style, PHRASE_GAP, text);
}

void sheet_prose(Sheet *sheet, int style, int indent, const char *text)
{
    Row *row = sheet_last(sheet);
    while (*text) {
        if (*text == '\n') {
            if (*++text)
                row = sheet_row(sheet, indent);
            continue;
        }
        size_t spaces = strspn(text, " ");
        const char *end = text + spaces + strcspn(text + spaces, " \n");
        g_autofree char *word = g_strndup(text, end - text);
        if (row->width > indent && row->width + text_width(word) > sheet->width) {
            row = sheet_row(sheet, indent);
            text += spaces;
        }
        while (text < end) {
            gunichar character = character_read(&text, end);
            if (row->width > indent && row->width + glyph_for(character).width > sheet->width)
                row = sheet_row(sheet, indent);
            row_add_character(row, style, character);
        }
    }
}

void sheet_paragraph(Sheet *sheet, int style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    sheet_row(sheet, 0);
    sheet_prose(sheet, style, 0, text);
}

static void append_look(GString *text, Style style)
{
    Look look = style_look(style);
    g_string_append_printf(text, "\033[0%s%s", look.bold ? ";1" : "", look.dim ? ";2" : "");
    if (look.of_8 != DEFAULT_COLOUR)
        g_string_append_printf(text, ";3%d", look.of_8);
    g_string_append_c(text, 'm');
}

static char *render(const Sheet *sheet, bool coloured)
{
    GString *text = g_string_new(NULL);
    EACH (Row, row, sheet->rows) {
        Style style = STYLE_PLAIN;
        for (guint i = 0; i < row->glyphs->len; i++) {
            Glyph glyph = g_array_index(row->glyphs, Glyph, i);
            if (coloured && glyph.style != style)
                append_look(text, style = glyph.style);
            g_string_append_unichar(text, glyph.code);
        }
        g_string_append(text, style == STYLE_PLAIN ? "\n" : "\033[0m\n");
    }
    return g_string_free(text, FALSE);
}

void sheet_print(const Sheet *sheet, FILE *stream, bool coloured)
{
    g_autofree char *text = render(sheet, coloured);
    fputs(text, stream);
}

char *sheet_text(const Sheet *sheet)
{
    return render(sheet, false);
}
