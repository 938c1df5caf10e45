#include "tui/screen/repair.h"

#include "tui/screen/actions.h"

// It is of the whole text, so one made for older text would undo what was typed since.
bool has_repair(const App *app)
{
    const Report *report = app->runs->findings;
    return report && report->repaired && report == app->runs->newest &&
           app->submitted_state == text_state(app_source(app)->text);
}

void take_repair(App *app, int)
{
    Editor *source = app_source(app);
    editor_rewrite(source, 0, text_length(source->text), app->runs->findings->repaired);
    app_say(app, STYLE_PLAIN, "The text is repaired. Undo takes that back.");
}

static void describe_change(Sheet *sheet, int line, const char *before, const char *after)
{
    size_t length = strlen(after), old_length = strlen(before), start = 0, end = length;
    while (start < length && before[start] == after[start])
        start++;
    for (; end > start && old_length > start && before[old_length - 1] == after[end - 1]; old_length--)
        end--;
    // The parts must not begin inside a character.
    while ((after[start] & 0xC0) == 0x80)
        start--;
    while ((after[end] & 0xC0) == 0x80)
        end++;
    Row *row = sheet_row(sheet, 0);
    row_add(row, STYLE_FAINT, "%3d %s", line, length ? "" : "(emptied)");
    row_add_text(row, STYLE_PLAIN, after, start);
    row_add_text(row, STYLE_CHANGED, after + start, end - start);
    row_add_text(row, STYLE_PLAIN, after + end, length - end);
    row_cut(row, sheet->width);
}

void describe_repair(const App *app, Sheet *sheet)
{
    g_auto(GStrv) before = g_strsplit(app->runs->source, "\n", -1);
    g_auto(GStrv) after = g_strsplit(app->runs->findings->repaired, "\n", -1);
    row_add(sheet_row(sheet, 0), STYLE_HEADING, "%s", action_key(take_repair).text);
    sheet_prose(sheet, STYLE_PLAIN, 0, " repairs these lines:");
    for (int i = 0; before[i] && after[i]; i++)
        if (!g_str_equal(before[i], after[i]))
            describe_change(sheet, i + 1, g_strstrip(before[i]), g_strstrip(after[i]));
}
