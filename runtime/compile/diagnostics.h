// NVRTC's log as findings, each on the user's own line and column.
#pragma once

#include "runtime/compile/generated.h"
#include "runtime/source/schedule.h"
#include "runtime/source/unit.h"

typedef struct {
    const Unit *unit;
    const char *source_name;    // as NVRTC knows the source
    const Generated *generated; // NULL for the user's own module
    const Schedule *schedule;   // NULL until there is one
    const Plan *plan;
    int options_line;
    // Of int: the source's line for each compiled one; NULL or empty if they are the same.
    const GArray *source_lines;
} DiagnosticScene;

// A compile that failed gives at least one error, whatever its log says.
void diagnostics_read(const char *log, bool succeeded, const DiagnosticScene *scene, GPtrArray *findings);
