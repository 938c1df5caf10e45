// The command line's --grid, --block, --shared, --stream and --set, applied to a parsed plan.
#pragma once

#include "runtime/report/request.h"
#include "runtime/source/plan.h"

// Mistakes go to the plan's findings. Returns the NAME=VALUE settings that name no let, so are macros'.
GStrv plan_override(Plan *plan, const Request *request);
