// What the files of the runtime share. Each API function is one line: it hands its arguments to CALL, which
// takes the lock, finds the user's line, logs the call and keeps CUDA's rules for errors.
#pragma once

#include <cuda_runtime_api.h>

#include "runtime/cudart/run.h"
#include "runtime/results/keep.h"

typedef struct {
    KernelInfo *info;
    DeviceModule *module; // NULL for the program's own
    DeviceKernel *handle; // NULL until it is first needed
    int shared_limit;
} Kernel;

typedef struct {
    char *name, *symbol;
    int line;
    bool is_managed;
    Allocation *allocation; // NULL until it is first needed
} DeviceVariable;

typedef struct {
    Event *event;
    bool is_recorded, is_timed;
} ProgramEvent;

typedef struct {
    ProgramSetup setup;
    Ops *ops;
    Device *device;
    pid_t process;
    GRecMutex lock;
    int line;           // of the call in progress
    cudaError_t sticky; // a fault that some call has returned
    bool has_context;
    GHashTable *kernels, *variables; // by the host addresses that stand for them
    GHashTable *streams, *events;    // by their handles
    GHashTable *arrays;              // their names, by their handles
    Keeper keeper;
    RunOutcome *outcome;
} Program;

extern Program program;

// Reports the end of the program, and does not return. `status` is as a shell would give it.
void program_end(int status, bool may_use_device);

typedef enum {
    RUNTIME_CALL,
    RUNTIME_QUERY, // needs no context, so a fault does not spoil it
    DRIVER_CALL,
    DRIVER_QUERY,
    DRIVER_START,
} CallKind;

// Returns what the call must return without being made, or cudaSuccess.
cudaError_t call_begin(CallKind kind);
// `shown` has a letter for each argument that follows: i int, z size, p pointer, P pointer to one, s stream,
// S pointer to one, e event, E pointer to one, k kernel, v variable, c kind of copy, f pointer to a float, t
// text.
cudaError_t call_end(CallKind kind, const char *name, cudaError_t status, const char *shown, ...);

#define CALL_AS(kind, name, work, ...)      \
    cudaError_t status_ = call_begin(kind); \
    status_ = status_ ? status_ : (work);   \
    return (int)call_end(kind, name, status_, __VA_ARGS__)
#define CALL(work, ...) CALL_AS(RUNTIME_CALL, __func__, work, __VA_ARGS__)
#define QUERY(work, ...) CALL_AS(RUNTIME_QUERY, __func__, work, __VA_ARGS__)

// Stores through an out-parameter that the program may have left NULL.
#define GIVE(pointer, value) ((pointer) ? (*(pointer) = (value), cudaSuccess) : cudaErrorInvalidValue)
// Reports an error on the call's line, and gives `status`.
#define REFUSE(status, kind, ...) \
    (ops_find(program.ops, SEVERITY_ERROR, kind, program.line, __VA_ARGS__), (status))

// Each of these is the work of a runtime call and of its twin in the Driver API.
cudaError_t memory_allocate_for_program(void **address, size_t bytes, MemoryKind kind);
cudaError_t memory_allocate_pitched(void **address, size_t *pitch, size_t width, size_t height);
cudaError_t memory_free(void *address, bool is_host);
cudaError_t memory_register(void *address, size_t bytes);
cudaError_t memory_unregister(void *address);
cudaError_t memory_device_pointer(void **on_device, void *on_host);
cudaError_t memory_info(size_t *available, size_t *total);
// With a NULL `stream`, these are the synchronous calls.
cudaError_t copy_checked(void *to, const void *from, Extent extent, enum cudaMemcpyKind kind,
                         const cudaStream_t *stream);
cudaError_t memset_checked(void *to, int64_t value, int width, Extent extent, const cudaStream_t *stream);
cudaError_t stream_create(cudaStream_t *handle, unsigned flags, int priority);
cudaError_t stream_wait(cudaStream_t handle, bool only_ask);
cudaError_t stream_wait_event(cudaStream_t handle, cudaEvent_t event);
cudaError_t stream_call(cudaStream_t handle, cudaHostFn_t function, void *data);
cudaError_t event_create(cudaEvent_t *handle, unsigned flags);
cudaError_t event_record(cudaEvent_t handle, cudaStream_t stream);
cudaError_t event_wait(cudaEvent_t handle, bool only_ask);
cudaError_t event_elapsed(float *ms, cudaEvent_t from, cudaEvent_t to);
cudaError_t device_attribute(int *value, int attribute, int device);
cudaError_t device_check_number(int device);
cudaError_t device_reset(void);
// Either of `name` and `memory` may be NULL.
cudaError_t device_identity(int device, char *name, size_t name_bytes, size_t *memory);
int toolkit_version_number(void); // 13000 for 13.0
cudaError_t kernel_launch(const void *key, dim3 grid, dim3 block, void **arguments, size_t shared,
                          cudaStream_t stream, bool cooperative);
cudaError_t kernel_set_attribute(const void *key, int attribute, int value);
cudaError_t kernel_attributes(struct cudaFuncAttributes *attributes, const void *key);
cudaError_t kernel_blocks_per_sm(int *blocks, const void *key, int threads, size_t shared);

// Whole calls, which list the name of what is gone.
cudaError_t stream_destroy_call(CallKind kind, const char *call, cudaStream_t handle);
cudaError_t event_destroy_call(CallKind kind, const char *call, cudaEvent_t handle);

// Sets `*stream` from a handle, or to NULL if there is no handle.
cudaError_t stream_find(const cudaStream_t *handle, Stream **stream);
const char *stream_name(cudaStream_t handle);
const char *event_name(cudaEvent_t handle);
void streams_reset(void);

// `key` is a host address that stands for it.
Kernel *kernel_register(const void *key, KernelInfo *info, DeviceModule *module);
void kernel_register_symbol(const void *key, const char *symbol);
void variable_register(const void *key, const char *name, const char *symbol, int line);
// NULL if the device has not got it.
Allocation *variable_allocation(DeviceVariable *variable);
// The program's own module, loaded again if the device was reset.
DeviceModule *program_module(void);
void kernels_reset(void);

// Gives it the type that it is shown in, if its size suits.
void allocation_set_type(Allocation *allocation, const ElementType *type);
const ElementType *element_type_named(const char *name);
// Copies its contents into the results. All work on it must have finished.
void allocation_keep(const Allocation *allocation);
void allocations_keep_all(bool release);
