// The runs of the open file, each with its source, and the one that the others are compared with.
#pragma once

#include "runtime/report/report.h"

typedef struct {
    int number;
    char *source;
    Report *report; // only what comparing needs
} PastRun;

typedef struct {
    GPtrArray *runs; // of PastRun, oldest first
    const PastRun *pinned;
    int count; // of all that were ever added
} History;

History *history_new(void);
void history_free(History *history);

// Another run of the newest source takes its place, unless that would lose a bench or the pin. Returns
// whether the history has changed.
bool history_add(History *history, const char *source, const Report *report);
// The pinned run, or else the last of another source; with `benched`, the last that has timings. May be NULL.
const PastRun *history_baseline(const History *history, bool benched);
const PastRun *history_newest(const History *history);
