// A run's timeline in the Trace Event format, which Perfetto and chrome://tracing open.
#pragma once

#include "runtime/report/report.h"

bool trace_write(const Report *report, const char *path, GError **error);
