#include "runtime/report/wording.h"
#include "tui/view/describe.h"

Style finding_style(const Finding *finding)
{
    if (finding_is_error(finding))
        return STYLE_ERROR;
    return g_strcmp0(finding->severity, SEVERITY_WARNING) == 0 ? STYLE_WARNING : STYLE_ACCENT;
}

const char *finding_mark(const Finding *finding)
{
    Style style = finding_style(finding);
    return style == STYLE_ERROR ? "✗" : style == STYLE_WARNING ? "!" : "·";
}

static void add_place_in_file(Row *row, const Finding *finding, const char *file_name)
{
    row_add(row, STYLE_STRONG, "%s:", file_name);
    if (finding->line)
        row_add(row, STYLE_STRONG, "%d:", finding->line);
    if (finding->line && finding->column)
        row_add(row, STYLE_STRONG, "%d:", finding->column);
    row_add(row, finding_style(finding), " %s:", finding->severity);
}

static void describe_finding(Sheet *sheet, const Finding *finding, const char *file_name)
{
    sheet->item = finding;
    Row *row = sheet_row(sheet, 0);
    if (file_name)
        add_place_in_file(row, finding, file_name);
    else if (finding->line)
        row_add(row, finding_style(finding), "%s line %d:", finding_mark(finding), finding->line);
    else
        row_add(row, finding_style(finding), "%s", finding_mark(finding));
    g_autofree char *message = g_strconcat(" ", finding->message, NULL);
    sheet_prose(sheet, STYLE_PLAIN, 2, message);

    g_autoptr(GString) aside = g_string_new(NULL);
    if (finding->count > 1)
        g_string_append_printf(aside, " (%s times)", grouped(finding->count).text);
    guint related = finding->related_lines->len;
    for (guint i = 0; i < related; i++) {
        const char *opening = related > 1 ? " (see lines " : " (see line ";
        g_string_append_printf(aside, "%s%.0f%s", i ? ", " : opening,
                               g_array_index(finding->related_lines, double, i), i + 1 == related ? ")" : "");
    }
    if (file_name)
        g_string_append_printf(aside, " [%s]", finding->kind);
    sheet_prose(sheet, STYLE_FAINT, 2, aside->str);
    sheet->item = NULL;
}

void describe_findings(Sheet *sheet, const GPtrArray *findings, const char *file_name)
{
    static const Style order[] = {STYLE_ERROR, STYLE_WARNING, STYLE_ACCENT};
    for (size_t i = 0; i < G_N_ELEMENTS(order); i++)
        EACH (Finding, finding, findings)
            if (finding_style(finding) == order[i])
                describe_finding(sheet, finding, file_name);
}

void describe_coverage(Sheet *sheet, const Report *report)
{
    const Coverage *check = &report->check;
    if (!check->state)
        return;
    bool is_clean = report->exit_status == EXIT_CLEAN;
    EACH (Finding, finding, report->findings)
        is_clean = is_clean && finding_style(finding) == STYLE_ACCENT;
    g_autofree char *text = NULL;
    Style style = STYLE_FAINT;
    if (coverage_is(check, COVERAGE_PENDING)) {
        text = g_strdup("Checking for races and bad accesses…");
    } else if (coverage_is(check, COVERAGE_PARTIAL)) {
        text = g_strdup_printf("! Not fully checked: %s.", check->reason);
        style = STYLE_WARNING;
    } else {
        text = g_strdup_printf("%sChecked %s launch%s, %s%s.", is_clean ? "✓ " : "",
                               grouped(check->launches).text, check->launches == 1 ? "" : "es",
                               counted(check->blocks, "block").text, is_clean ? ", and found no errors" : "");
        style = is_clean ? STYLE_GOOD : STYLE_FAINT;
    }
    sheet_row(sheet, 0);
    sheet_prose(sheet, style, 2, text);
}
