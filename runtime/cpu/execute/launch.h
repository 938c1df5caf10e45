// Runs one kernel to its end, with its blocks spread over the processor's cores.
#pragma once

#include "runtime/cpu/execute/crew.h"
#include "runtime/cpu/heap.h"
#include "runtime/cpu/program.h"

// What outlasts a launch.
typedef struct {
    const Device *device;
    Memory memory;
    Heap heap;
    GPtrArray *textures;         // of Texture, by handle less one; NULL once destroyed
    const Allocation *workspace; // for cooperative launches
    Crew *crew;
    GMutex print_lock;
    GString *printed, *failed_asserts; // until the next call that waits
} Machine;

void machine_open(Machine *machine, const Device *device);
void machine_flush_output(Machine *machine);
// Tells the device's observer of incidents and progress. Returns the fault, if there was one.
cudaError_t machine_run(Machine *machine, const Program *program, const DeviceLaunch *request);
