// What only a whole program's report has, for the panes and the batch printer alike.
#pragma once

#include "runtime/report/report.h"
#include "tui/view/sheet.h"

// Every call in order. Each row's item is its ApiCall.
void describe_calls(Sheet *sheet, const Report *report);
// Calls that are alike share a row, and the rows are few.
void describe_calls_briefly(Sheet *sheet, const Report *report);
// "12 CUDA calls  2 failed"
void describe_call_count(Sheet *sheet, const Report *report);
// Nothing unless the program has ended.
void describe_exit(Sheet *sheet, const Report *report);

// Whether these are a kernel's limits for no launch, and the run has since launched it.
bool limits_are_superseded(const Report *report, const Limits *limits);
