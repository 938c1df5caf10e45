#include "runtime/report/finding.h"

// clang-format off
DEFINE_RECORD(Finding, finding,
    FIELD(Finding, severity, TEXT),
    FIELD(Finding, kind, TEXT),
    FIELD(Finding, line, INT),
    FIELD(Finding, column, INT, .shown = SHOWN_IF_SET),
    FIELD(Finding, related_lines, NUMBERS),
    FIELD(Finding, message, TEXT),
    FIELD(Finding, count, INT64, .shown = SHOWN_IF_SET))
// clang-format on

Finding *finding_add(GPtrArray *findings, const char *severity, const char *kind, int line,
                     const char *format, ...)
{
    Finding *finding = finding_new();
    finding->severity = g_strdup(severity);
    finding->kind = g_strdup(kind);
    finding->line = line;
    va_list arguments;
    va_start(arguments, format);
    finding->message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(findings, finding);
    return finding;
}

void finding_relate(Finding *finding, int line)
{
    if (line <= 0 || line == finding->line)
        return;
    double related = line;
    for (guint i = 0; i < finding->related_lines->len; i++)
        if (g_array_index(finding->related_lines, double, i) == related)
            return;
    g_array_append_val(finding->related_lines, related);
}

bool finding_is_error(const Finding *finding)
{
    return g_strcmp0(finding->severity, SEVERITY_ERROR) == 0;
}

bool findings_have_error(const GPtrArray *findings)
{
    EACH (Finding, finding, findings)
        if (finding_is_error(finding))
            return true;
    return false;
}

GPtrArray *findings_new(void)
{
    return g_ptr_array_new_with_free_func(finding_type.free);
}
