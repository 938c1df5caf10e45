// A report as styled lines, for the panes and the batch printer alike. Each part fits the sheet's width
// and says the most important thing first, as a small pane shows only the first rows.
#pragma once

#include "runtime/report/report.h"
#include "tui/view/sheet.h"

// "NVIDIA H100 · sm_90 · 132 SMs"
void describe_device(Row *row, const DeviceInfo *device);
bool device_is_cpu(const DeviceInfo *device);

// NULL if the report has no such kernel.
const KernelInfo *limits_kernel(const Report *report, const Limits *limits);
// Its line, sizes and stream; nothing for a kernel that no line launches.
void describe_launch_line(Sheet *sheet, const Limits *limits);
void describe_limits(Sheet *sheet, const Report *report, const Limits *limits, int chart_height);
void describe_limits_in_a_row(Sheet *sheet, const Report *report, const Limits *limits);

// Errors, then warnings, then notes. Each row's item is its Finding. With a file name, places are
// spelled as compilers spell them.
void describe_findings(Sheet *sheet, const GPtrArray *findings, const char *file_name);
// How much the checkers covered, and whether they found nothing. No rows if there was no check.
void describe_coverage(Sheet *sheet, const Report *report);
Style finding_style(const Finding *finding);
const char *finding_mark(const Finding *finding);

// Buffers with an expectation come first. Each row's item is its BufferInfo.
void describe_buffers(Sheet *sheet, const Report *report);
// One buffer without its values, and with a plot of that many rows.
void describe_buffer_in_full(Sheet *sheet, const Report *report, const BufferInfo *buffer, int plot_height);

// `before` is the run to compare with, or NULL.
void describe_timings(Sheet *sheet, const Report *report, const Report *before);
