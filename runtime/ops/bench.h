// Bench: each launch, and each span between two events, is done as usual and then replayed many times. Memory
// is put back afterwards, so that the run goes on as if nothing had happened.
#pragma once

#include "runtime/ops/ops.h"
#include "runtime/report/request.h"
#include "runtime/timing/tape.h"

typedef struct Bench Bench;

// For a worker, before the run. `ptx` is the module's, and `instruments` a cubin of INSTRUMENTS_SOURCE.
void ops_bench(Ops *ops, const Request *request, DeviceModule *module, GBytes *ptx, GBytes *instruments);

// The rest is for ops itself, and does nothing unless the run is benched.
void bench_before_launch(Ops *ops, const LaunchShape *shape);
void bench_after_launch(Ops *ops, const LaunchShape *shape, const DeviceLaunch *launch, cudaError_t status);
void bench_before_record(Ops *ops, int line, const Event *event, const Stream *stream);
// Where work goes that may turn out to lie in a span; NULL if there is no need.
Tape *bench_tape(Ops *ops);
// For what the tape cannot hold, or the end of something that it names.
void bench_drop_tape(Ops *ops);
// Replaces the span's time, which has replays in it, by its median.
void bench_elapsed(Ops *ops, int line, const Event *from, const Event *to, double *ms);
// Puts the timings in the news, whose lock the caller holds.
void bench_finish(Ops *ops);
void bench_free(Bench *bench);
