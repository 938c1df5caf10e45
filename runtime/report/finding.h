// A finding says what happened in the user's own names and numbers, where, and what to change.
#pragma once

#include "runtime/report/record.h"

#define SEVERITY_ERROR "error"
#define SEVERITY_WARNING "warning"
#define SEVERITY_NOTE "note"

typedef struct Finding {
    char *severity;
    char *kind;            // docs/findings.md lists them
    int line;              // in the user's source; 0 if it is about no line
    int column;            // in characters from 1; 0 if unknown
    GArray *related_lines; // of double
    char *message;         // names the place itself where that is in a header
    int64_t count;         // how many like reports this one stands for; 0 or 1 for itself alone
} Finding;
DECLARE_RECORD(Finding, finding)

// Appends to a list of findings, and returns the new one for more detail.
G_GNUC_PRINTF(5, 6)
Finding *finding_add(GPtrArray *findings, const char *severity, const char *kind, int line,
                     const char *format, ...);
// Does nothing for no line, the finding's own, or one that it has.
void finding_relate(Finding *finding, int line);
bool finding_is_error(const Finding *finding);
bool findings_have_error(const GPtrArray *findings);
GPtrArray *findings_new(void);
