// Styled lines of text, laid out for a width. Panes draw them and the batch printer prints them.
#pragma once

#include "tui/view/glyph.h"
#include "tui/view/style.h"

#include <stdio.h>

typedef struct {
    GArray *glyphs;
    int width;        // in columns
    const void *item; // the finding, buffer or the like that the row is about
} Row;

Row *row_new(void);
void row_free(Row *row);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Row, row_free)

void row_add_character(Row *row, int style, gunichar character);
void row_add_text(Row *row, int style, const char *text, size_t length);
G_GNUC_PRINTF(3, 4) void row_add(Row *row, int style, const char *format, ...);
void row_append(Row *row, const Row *more);
void row_pad(Row *row, int column);
// Shortens a row that is wider, and ends it with an ellipsis.
void row_cut(Row *row, int width);
int text_width(const char *text);

// A chart with a bar in each column, for the mean of its share of the values.
typedef struct {
    const GArray *values; // of double
    double low, high;
    int columns, height;
} Bars;

// Appends one of the chart's rows, counted from the bottom.
void row_add_bars(Row *row, int style, Bars bars, int storey);

typedef struct {
    GPtrArray *rows;
    int width;
    const void *item; // for the rows added from now on
} Sheet;

Sheet *sheet_new(int width);
void sheet_free(Sheet *sheet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sheet, sheet_free)

Row *sheet_row(Sheet *sheet, int indent);
Row *sheet_last(const Sheet *sheet);
// Adds to the last row after a gap, or to a new indented row if it does not fit there.
G_GNUC_PRINTF(3, 4) void sheet_phrase(Sheet *sheet, int style, const char *format, ...);
// Adds to the last row, and goes on in indented rows, breaking between words.
void sheet_prose(Sheet *sheet, int style, int indent, const char *text);
// Prose that begins a row of its own, with no indent.
G_GNUC_PRINTF(3, 4) void sheet_paragraph(Sheet *sheet, int style, const char *format, ...);

void sheet_print(const Sheet *sheet, FILE *stream, bool coloured);
// The rows as plain text, each ended by a newline.
char *sheet_text(const Sheet *sheet);
