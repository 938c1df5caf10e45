// What bench does to a GPU besides the user's work: flush its cache, read its clock, and find its ceilings.
#pragma once

#include "runtime/ops/device.h"
#include "runtime/report/timing.h"

#define INSTRUMENTS_SOURCE "runtime/timing/instruments.cu"

typedef struct {
    Device *device;
    DeviceStream *stream;
    DeviceKernel *read_all, *multiply_add, *spin, *compare;
    Address expanse; // several times L2; 0 until it is needed, or if there is no room
    size_t expanse_bytes;
    double pair_ms; // what two events take with nothing between them
} Instruments;

// `cubin` is INSTRUMENTS_SOURCE's. It stays loaded for the next run.
cudaError_t instruments_open(Instruments *instruments, Device *device, DeviceStream *stream, GBytes *cubin);
void instruments_close(Instruments *instruments);

// Returns whether there is room for what flushing needs.
bool instruments_can_flush(Instruments *instruments);
cudaError_t instruments_flush(Instruments *instruments);

typedef struct {
    double sm_mhz, peak_mhz;
    double waited_ms; // for the GPU to take our work up, which is long when another process has it
} Pulse;

// Also measures the empty pair anew.
Pulse instruments_pulse(Instruments *instruments);
// Keeps an idle GPU busy for as long as that raises its clock.
void instruments_wake(Instruments *instruments);
// Zeros where it cannot be measured.
Ceiling instruments_ceiling(Instruments *instruments);
// Queues the comparison: see `compare` in the source.
cudaError_t instruments_compare(Instruments *instruments, Address before, Address after, size_t bytes,
                                Address verdict);
