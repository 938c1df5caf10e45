// The engine's workers: one that runs jobs, and on a GPU a spare with a context ready, to take over at
// once after a fault or a stop. Idle ones are stopped, and given up after some minutes, and their GPU memory
// with them. A check gets a worker of its own, and the others are kept for the run after it.
#pragma once

#include "runtime/engine/output.h"
#include "runtime/engine/protocol.h"
#include "runtime/plan/job.h"
#include "runtime/report/message.h"

typedef struct {
    void (*progressed)(void); // a worker has probed its GPU, become ready, or become free
    // About the run in progress, unless it was abandoned:
    void (*news)(const Message *news, const Output *output);
    void (*printed)(const char *text, bool is_error, bool is_cut);
    void (*done)(RunOutcome *outcome);
    void (*died)(const char *cause);
} WorkerEvents;

void workers_init(WorkerEvents events, int store);
// What is known of a GPU, for which a worker is started if need be; NULL until it has answered.
const WorkerState *workers_gpu(int number, bool probe_only);
// The architecture of the GPU that runs have been using, or 0.
int workers_gpu_architecture(void);
// Lets a GPU that would not give a context be tried again.
void workers_forget_refusal(void);
// Wakes the worker, so that it is ready by the time that the job is.
void workers_expect_run(void);
// Starts the job if a worker for that device is ready and free, and returns whether it did.
bool workers_run(const WorkerSetup *setup, Message **job, bool reusable, bool keep_spare);
// Nothing more is heard of the run in progress. It has a moment to end by itself, unless `at_once`.
void workers_abandon_run(bool at_once);
void workers_end(void);
