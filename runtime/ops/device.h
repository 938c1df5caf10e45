// The small interface that the GPU and the CPU device both implement. It is the Driver API cut down,
// with the same ordering rules and status codes. Checks and explanations belong to ops, above it: a
// device may assume that a launch fits the architecture and that a copy stays inside its buffers.
//
// As under the driver, kernels print to standard output, and failed asserts to standard error, by the
// next call that waits. A fault in a kernel is returned by that call and by every call after it.
#pragma once

#include <driver_types.h>
#include <texture_types.h>

#include "runtime/compile/architecture.h"
#include "runtime/ops/incident.h"
#include "runtime/ops/probe.h"

typedef uint64_t Address; // for pinned, managed and pageable memory, also the host's pointer
typedef struct DeviceModule DeviceModule;
typedef struct DeviceKernel DeviceKernel;
typedef struct DeviceStream DeviceStream; // NULL is the legacy default stream
typedef struct DeviceEvent DeviceEvent;

typedef enum { MEMORY_DEVICE, MEMORY_PINNED, MEMORY_MANAGED, MEMORY_PAGEABLE } MemoryKind;

typedef struct {
    DeviceKernel *kernel;
    Dim3 grid, block;
    size_t shared;
    DeviceStream *stream;
    void **arguments; // a pointer to each
    bool cooperative;
} DeviceLaunch;

// Rows of bytes between an array and memory of any kind.
typedef struct {
    cudaArray_t array;
    bool to_array;
    size_t x_bytes, y; // where in the array
    Address memory;
    size_t pitch, width_bytes, height;
    DeviceStream *stream;
    bool async;
} ArrayCopy;

typedef struct {
    Address to, from;
    size_t to_pitch, from_pitch, bytes, rows;
    DeviceStream *stream;
    bool async;
} RowsCopy;

// Only the CPU device calls these: from inside launch, on the thread that called it.
typedef struct {
    void (*incident)(void *data, const Incident *incident);
    void (*progress)(void *data, double fraction); // some times a second in a long launch
    void *data;
} DeviceObserver;

typedef struct Device Device;

struct Device {
    const Architecture *architecture;
    bool checks_accesses; // it reports overruns itself, so buffers need no guard zones
    bool reads_pageable;  // kernels may use any host memory
    int driver_version;   // 0 if there is no driver
    DeviceObserver observer;
    const Probe *probe; // only the CPU device heeds it; set it before loading modules

    cudaError_t (*load_module)(Device *, GBytes *cubin, GBytes *ptx, DeviceModule **module);
    void (*unload_module)(Device *, DeviceModule *module);
    // Also does any lazy loading, so that the first launch is timed like the rest.
    cudaError_t (*find_kernel)(Device *, DeviceModule *module, const char *symbol, DeviceKernel **kernel);
    cudaError_t (*find_variable)(Device *, DeviceModule *module, const char *symbol, Address *address,
                                 size_t *bytes);
    cudaError_t (*allow_dynamic_shared)(Device *, DeviceKernel *kernel, size_t bytes);

    // Aligned to 256 bytes. Pageable memory is the host's own and does not come from here.
    cudaError_t (*allocate)(Device *, MemoryKind kind, size_t bytes, Address *address);
    void (*release)(Device *, MemoryKind kind, Address address);
    // cuMemcpyAsync, or cuMemcpy unless `async`. Either side may be any kind of memory.
    cudaError_t (*copy)(Device *, Address to, Address from, size_t bytes, DeviceStream *stream, bool async);
    // cuMemsetD8Async or cuMemsetD32Async, for a `width` of 1 or 4.
    cudaError_t (*fill)(Device *, Address to, uint32_t value, int width, size_t count, DeviceStream *stream);
    cudaError_t (*launch)(Device *, const DeviceLaunch *launch);

    // A height of 0 makes a 1-D array.
    cudaError_t (*create_array)(Device *, const struct cudaChannelFormatDesc *format, size_t width,
                                size_t height, cudaArray_t *array);
    void (*destroy_array)(Device *, cudaArray_t array);
    cudaError_t (*copy_array)(Device *, const ArrayCopy *copy);
    cudaError_t (*create_texture)(Device *, const struct cudaResourceDesc *resource,
                                  const struct cudaTextureDesc *sampling, cudaTextureObject_t *texture);
    void (*destroy_texture)(Device *, cudaTextureObject_t texture);

    cudaError_t (*create_stream)(Device *, bool nonblocking, int priority, DeviceStream **stream);
    void (*destroy_stream)(Device *, DeviceStream *stream);
    cudaError_t (*create_event)(Device *, DeviceEvent **event);
    void (*destroy_event)(Device *, DeviceEvent *event);
    cudaError_t (*record)(Device *, DeviceEvent *event, DeviceStream *stream);
    cudaError_t (*wait)(Device *, DeviceStream *stream, DeviceEvent *event);
    // cudaErrorNotReady until the event is reached. Another thread may call these two at any time.
    cudaError_t (*query)(Device *, DeviceEvent *event);
    cudaError_t (*elapsed)(Device *, DeviceEvent *from, DeviceEvent *to, double *ms);

    cudaError_t (*sync_event)(Device *, DeviceEvent *event);
    cudaError_t (*sync_stream)(Device *, DeviceStream *stream);
    cudaError_t (*sync)(Device *);

    // NULL on the CPU device. Work queued on held streams waits until all are let go, which happens by itself
    // after some milliseconds. The first returns whether the hold took, and the second whether it lasted.
    bool (*hold)(Device *, DeviceStream *stream);
    bool (*let_go)(Device *);
    double
        empty_pair_ms; // between two events queued behind a hold; 0 until measured, or if holds do not last

    // The rest serve whole programs. Each of their threads enters before its first call.
    void (*enter)(Device *);
    cudaError_t (*copy_rows)(Device *, const RowsCopy *copy);
    cudaError_t (*fill_rows)(Device *, Address to, size_t pitch, uint8_t value, size_t bytes, size_t rows,
                             DeviceStream *stream);
    cudaError_t (*adopt_host)(Device *, Address address, size_t bytes); // cuMemHostRegister
    void (*forget_host)(Device *, Address address);
    cudaError_t (*prefetch)(Device *, Address address, size_t bytes, bool to_device, DeviceStream *stream);
    cudaError_t (*query_stream)(Device *, DeviceStream *stream);
    cudaError_t (*call_host)(Device *, DeviceStream *stream, void (*function)(void *), void *data);
    cudaError_t (*attribute)(Device *, int which, int *value);          // a cudaDeviceAttr
    cudaError_t (*limit)(Device *, int which, size_t *value, bool set); // a cudaLimit
    size_t (*free_memory)(Device *);
    // Of a kernel that we did not compile.
    void (*measure_kernel)(Device *, DeviceKernel *kernel, int *registers, int *static_shared);
};
