// Counts what a run's kernels do, line by line, and follows one warp. docs/counters.md says what is counted.
#pragma once

#include "runtime/ops/ops.h"

typedef struct Counter Counter;

// For a run on the CPU device. Past `deadline`, on the monotonic clock, a launch is cut short and `give_up`
// is called, which must not return. If it `samples`, some blocks of the later launches are counted first,
// which leaves their results unsound. A counter lasts as long as its process.
Counter *counter_attach(Ops *ops, WarpChoice warp, int64_t deadline, bool samples, void (*give_up)(Ops *ops));
// Adds the counts, their coverage and any traces to the news.
void counter_finish(Counter *counter);
