// How much of a run the checkers saw.
#pragma once

#include "runtime/report/record.h"

#define COVERAGE_PENDING "pending"
#define COVERAGE_COMPLETE "complete"
#define COVERAGE_PARTIAL "partial"

typedef struct Coverage {
    char *state;  // NULL if nothing is checked
    char *reason; // why it is partial: "time ran out in saxpy, after 512 of its 4096 blocks"
    int64_t launches, blocks;
} Coverage;
DECLARE_RECORD(Coverage, coverage)

bool coverage_is(const Coverage *coverage, const char *state);
G_GNUC_PRINTF(2, 3)
void coverage_cut(Coverage *coverage, const char *format, ...);
