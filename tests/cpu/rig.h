// Compiles CUDA source and runs its kernels on a device, with nothing of the engine in between.
#pragma once

#include "runtime/ops/device.h"

typedef struct {
    Device *device;
    DeviceModule *module;
    GArray *buffers;     // of NamedRange
    GPtrArray *findings; // what the device's incidents were explained as
    IncidentScene scene;
    int *progress_reports; // where to count them, if anywhere
} Rig;

typedef struct {
    Dim3 grid, block;
    size_t shared;
    DeviceStream *stream;
    bool cooperative;
} Shape;

#define SHAPE(blocks, threads, ...) ((Shape){.grid = {blocks, 1, 1}, .block = {threads, 1, 1}, __VA_ARGS__})

Rig *rig_on_cpu(const Architecture *architecture);
// "cpu", or else the first GPU.
Rig *rig_on_named(const char *name);
bool rig_is_gpu(const Rig *rig);

// Options are parted by spaces. The module that was loaded before stays loaded.
void rig_load(Rig *rig, const char *source, const char *options);
// Compiles once for all the rigs. The file may include others of its folder.
void rig_load_file(Rig *const *rigs, int count, const char *path, const char *options);

// Of zeros, unless `contents` are given.
Address rig_buffer(Rig *rig, const char *name, size_t count, size_t element_bytes, const void *contents);
void *rig_read(Rig *rig, Address address, size_t bytes);
uint32_t rig_word(Rig *rig, Address address, size_t index);

void rig_launch(Rig *rig, const char *kernel, Shape shape, void **arguments);
// Launches, and waits for the outcome.
cudaError_t rig_run(Rig *rig, const char *kernel, Shape shape, void **arguments);
#define RUN(rig, kernel, shape, ...) rig_run(rig, kernel, shape, (void *[]){__VA_ARGS__})

#define assert_success(call) g_assert_cmpint(call, ==, cudaSuccess)
