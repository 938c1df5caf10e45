// Turns one warp's instructions into steps of a trace. The optimiser shuffles the instructions of
// neighbouring lines together, so between two branches a line is one step, placed where it touches memory if
// it does.
#pragma once

#include "runtime/count/cost.h"
#include "runtime/report/trace.h"

typedef struct Recorder Recorder;

typedef enum { ACT_COMPUTES, ACT_ACCESSES, ACT_BRANCHES, ACT_WAITS } Act;

typedef struct {
    int line;
    Act act;
    uint32_t lanes, live;
    uint32_t parted; // by a branch, from the other lanes
} RecordedInstruction;

Recorder *recorder_new(WarpTrace *trace);
// Completes the trace.
void recorder_free(Recorder *recorder);

void recorder_instruction(Recorder *recorder, RecordedInstruction instruction);
// Of the last instruction. `start` is that of the memory that it lies in, which is left unnamed.
void recorder_access(Recorder *recorder, const MemoryRequest *request, uint64_t start);
