#include "runtime/ops/printing.h"
#include "runtime/ops/state.h"
#include "runtime/ops/status.h"

static void note_reach(Ops *ops, const LaunchShape *shape, Allocation *allocation, guint argument)
{
    allocation->may_be_written = true;
    ops->may_hide_pointers |= allocation->kind != MEMORY_DEVICE;
    for (guint i = 0; i < allocation->launches->len; i++)
        if (g_array_index(allocation->launches, LaunchShape, i).line == shape->line)
            return;
    g_array_append_vals(allocation->launches, shape, 1);
    if (allocation->kind == MEMORY_PAGEABLE)
        ops_find(ops, ops->device->reads_pageable ? SEVERITY_WARNING : SEVERITY_ERROR, "host-pointer",
                 shape->line,
                 "Argument %u of %s points into %s, which is pageable host memory: %s. Copy it into a device "
                 "buffer, or make it pinned.",
                 argument + 1, shape->kernel->name, allocation->name,
                 ops->device->reads_pageable ? "this GPU can reach it, but most fault"
                                             : "a kernel that uses it faults");
}

// Pointers inside structs count too, so every aligned word is tried.
static void scan_arguments(Ops *ops, const LaunchRequest *request)
{
    const GArray *sizes = request->shape.kernel->parameter_sizes;
    for (guint argument = 0; argument < sizes->len; argument++) {
        for (size_t at = 0; at + sizeof(Address) <= (size_t)g_array_index(sizes, double, argument);
             at += sizeof(Address)) {
            Address word;
            memcpy(&word, (char *)request->arguments[argument] + at, sizeof word);
            Allocation *allocation = allocation_at(ops, word);
            if (allocation)
                note_reach(ops, &request->shape, allocation, argument);
        }
    }
}

cudaError_t ops_launch(Ops *ops, const LaunchRequest *request)
{
    Device *device = ops->device;
    const LaunchShape *shape = &request->shape;
    g_autoptr(GPtrArray) findings = findings_new();
    cudaError_t refusal = launch_check(device->architecture, shape, findings);
    if (refusal) {
        ops_report(ops, findings);
    } else {
        scan_arguments(ops, request);
        printing_note_launch(ops, shape);
        bench_before_launch(ops, shape);
        ops->last_launch = *shape;
        ops->launch_count++;
    }
    ops->scene = (IncidentScene){shape->kernel->name, shape->line, shape->grid, shape->block,
                                 .dynamic_shared = shape->shared};
    DeviceLaunch launch = {request->kernel,         shape->grid,        shape->block,      shape->shared,
                           request->stream->handle, request->arguments, shape->cooperative};
    Launch *entry = launch_describe(device->architecture, shape, request->stream->name);
    entry->status = refusal ? g_strdup(status_name(refusal)) : NULL;
    Timed *timed = timeline_begin(
        ops, timeline_operation(shape->line, "launch", shape->kernel->name, request->stream, 0), entry,
        request->stream);
    if (!refusal)
        watcher_tell(ops, request->stream,
                     (Deed){shape->line, "launch", shape->kernel->name, .is_launch = true});
    cudaError_t status = refusal ? refusal : device->launch(device, &launch);
    if (!refusal && ops->watcher.launched)
        ops->watcher.launched(ops->watcher.data);
    timeline_end(ops, timed, request->stream, status);
    bench_after_launch(ops, shape, &launch, status);
    // The CPU device has finished by now, so its fault is put down to this launch and no later one.
    if (status == cudaSuccess && ops->saw_fatal_incident)
        status = device->sync(device);
    return refusal ? refusal : ops_settle(ops, shape->line, status, "This launch");
}
