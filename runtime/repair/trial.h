// Builds the repaired text after the source itself, and offers the repair only if it does better.
#pragma once

#include "runtime/compile/build_state.h"

// For a build that is finished but for this. As build_advance. Where the request asks for the repair, the
// build becomes that of the repaired text.
bool repair_advance(Build *build, CompileService compile);
// Whether the first error is on a line that is damaged, so that no other compiler need be asked.
bool repair_explains(Build *build, const GPtrArray *findings);
