// Chooses the device and the architecture for a request.
#pragma once

#include "runtime/engine/protocol.h"
#include "runtime/report/report.h"
#include "runtime/report/request.h"

typedef struct {
    Architecture *architecture; // NULL if there is none to be had; the report then says why
    char *arch;                 // to compile for
    WorkerSetup worker;         // borrows `arch`
} Target;

// The number of the GPU that the request would like, or -1 for none.
int target_gpu_wanted(const Request *request);
// `gpu` is NULL if none is wanted. Sets the report's device, or adds a finding and sets its exit status.
Target target_choose(const Request *request, const char *arch, const CompilerHello *compiler,
                     const WorkerState *gpu, Report *report);
void target_clear(Target *target);
