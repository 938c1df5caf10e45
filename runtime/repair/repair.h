// Undoes what web pages, word processors and Markdown do to pasted code. Only what is certain is changed, and
// every line keeps its number. Whether the result is worth offering is for the compiler to say: see trial.h.
#pragma once

#include "runtime/report/finding.h"

typedef struct {
    char *text;
    char *damage; // in words: "curly quotes and line numbers"
    int line;     // the first that differs
} Repair;

// NULL if there is nothing to mend.
Repair *repair_new(const char *source);
void repair_free(Repair *repair);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Repair, repair_free)

bool repair_changes_line(const Repair *repair, const char *source, int line);
// Adds a finding for each place where something was lost that cannot be put back for certain.
void repair_point_at_losses(const char *text, GPtrArray *findings);
