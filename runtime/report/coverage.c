#include "runtime/report/coverage.h"

// clang-format off
DEFINE_RECORD(Coverage, coverage,
    FIELD(Coverage, state, TEXT),
    FIELD(Coverage, reason, TEXT, .shown = SHOWN_IF_SET),
    FIELD(Coverage, launches, INT64),
    FIELD(Coverage, blocks, INT64))
// clang-format on

bool coverage_is(const Coverage *coverage, const char *state)
{
    return g_strcmp0(coverage->state, state) == 0;
}

// The first reason stands.
void coverage_cut(Coverage *coverage, const char *format, ...)
{
    if (coverage->reason)
        return;
    va_list arguments;
    va_start(arguments, format);
    coverage->reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_free(coverage->state);
    coverage->state = g_strdup(COVERAGE_PARTIAL);
}
