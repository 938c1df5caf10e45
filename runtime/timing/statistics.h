// Samples are a GArray of milliseconds, in the order in which they were taken. None of these takes an
// empty one.
#pragma once

#include "runtime/report/timing.h"

GArray *samples_new(void);
double samples_median(const GArray *samples, guint first, guint end);
// Whether the median is known, with 95% confidence, to a quarter of a percent or the events' resolution.
bool samples_are_steady(const GArray *samples);
// Adds the median and percentiles to the spread's, and sets the rest if it has no samples yet.
void spread_add(Spread *spread, const GArray *samples);
