// A slip in a plan line, as a finding with its place.
#pragma once

#include "runtime/report/finding.h"

// Of a compile, or of a plan. Those after them are left out.
enum { MAX_MISTAKES = 100 };

G_GNUC_PRINTF(4, 5) void mistake_add(GPtrArray *findings, int line, int column, const char *format, ...);
G_GNUC_PRINTF(4, 0)
void mistake_add_list(GPtrArray *findings, int line, int column, const char *format, va_list arguments);
