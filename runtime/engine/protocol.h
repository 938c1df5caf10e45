// The messages between our processes, other than requests, reports and jobs.
//
// - client to engine: request and aside (Request, with an id), stop, trace (WarpChoice), ping, the questions
//   of runtime/results/questions.h, and the files of runtime/remote/mirror.h
// - engine to client: news (part of a Report, with its request's id), restart (drop the news so far), aside
//   (a whole Report), pong, and the answers to those questions
// - engine to compiler: compile (CompileJob)
// - compiler to engine: hello (CompilerHello), compiled (a result, with its PTX and cubin)
// - engine to worker: open (WorkerSetup), run and rehearse (PlanJob, with its modules), program (ProgramJob,
//   likewise)
// - worker to engine: probed, ready (both WorkerState), news (part of a Report), done (RunOutcome)
#pragma once

#include "runtime/gpu/gpu.h"
#include "runtime/report/trace.h"

typedef struct CompilerHello {
    int version;           // NVRTC's; 0 if it cannot be used
    GArray *architectures; // of double
    char *problem;
} CompilerHello;
DECLARE_RECORD(CompilerHello, compiler_hello)

// The probe that a CPU worker runs its one job under.
typedef enum { PASS_NONE, PASS_CHECK, PASS_COUNT } Pass;

typedef struct WorkerSetup {
    char *cpu_arch; // NULL for a GPU
    int gpu;
    bool probe_only; // take no context
    bool is_spare;   // no run is waiting for it
    Pass pass;
    double budget;    // seconds, for a pass
    bool follows_run; // only what the probe finds is wanted
    WarpChoice warp;  // for PASS_COUNT to follow
} WorkerSetup;
DECLARE_RECORD(WorkerSetup, worker_setup)

typedef struct WorkerState {
    GpuInfo gpu;
    int64_t free_memory;
    char *problem;
} WorkerState;
DECLARE_RECORD(WorkerState, worker_state)
