// The command line's --grid, --block, --shared, --stream and --set, applied to a parsed plan.
#pragma once

#include "runtime/report/request.h"
#include "runtime/source/plan.h"

// Mistakes go to the plan's findings. Returns the NAME=VALUE settings that name no let, so are macros'.
GStrv plan_override(Plan *plan, const Request *request);

// "16x16" and "16,16" stand for dim3(16, 16), whose brackets a shell would take for its own.
char *size_as_code(const char *text);
