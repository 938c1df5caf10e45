#include "runtime/source/mistake.h"

void mistake_add_list(GPtrArray *findings, int line, int column, const char *format, va_list arguments)
{
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    if (findings->len < MAX_MISTAKES)
        finding_add(findings, SEVERITY_ERROR, "compile", line, "%s", message)->column = column;
}

void mistake_add(GPtrArray *findings, int line, int column, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    mistake_add_list(findings, line, column, format, arguments);
    va_end(arguments);
}
