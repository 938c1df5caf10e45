// Turns what a device returns or observes into findings.
#include "runtime/ops/state.h"
#include "runtime/ops/status.h"

static const struct {
    cudaError_t status;
    const char *kind, *deed, *cure;
} faults[] = {
    {cudaErrorIllegalAddress, "out-of-bounds", "used an address that is not in any of its memory",
     "Look for an index far out of range, a null or host pointer, or too little dynamic shared memory."},
    {cudaErrorMisalignedAddress, "misaligned",
     "used an address that is not a multiple of the size it read or wrote",
     "Look for a pointer cast to a wider type, such as float4 *, at an odd offset."},
    {cudaErrorAssert, "assert", "failed an assert", ""},
    {cudaErrorInvalidAddressSpace, "out-of-bounds", "used an instruction on the wrong kind of memory",
     "Look for an atomic on a local variable."},
    {cudaErrorHardwareStackError, "out-of-bounds", "overran its stack",
     "Look for deep recursion, or an overrun of a local array."},
    {cudaErrorLaunchTimeout, "timeout", "ran too long for a GPU that also drives a display",
     "Make the work smaller."},
    {cudaErrorUnknown, "fault", "was stopped by the GPU",
     "Look for __trap(), a call through a bad pointer, or an overrun of a local array."},
};

// The GPU tells only that something faulted, so all launches that were not seen to finish are suspects.
static void explain_fault(Ops *ops, int line, cudaError_t status, bool in_own_work)
{
    size_t which = 0;
    while (faults[which].status != status && faults[which].status != cudaErrorUnknown)
        which++;
    g_autoptr(GPtrArray) findings = findings_new();
    Finding *finding = finding_add(findings, SEVERITY_ERROR, faults[which].kind, 0, "%s", "");
    g_autoptr(GString) others = g_string_new(NULL);
    g_autofree char *suspect = NULL;
    g_mutex_lock(&ops->lock);
    timeline_collect(ops);
    for (GList *link = ops->in_flight.head; link; link = link->next) {
        const Launch *launch = ((Timed *)link->data)->launch;
        guint related = finding->related_lines->len;
        if (!launch || launch->status)
            continue;
        if (!suspect) {
            suspect = g_strdup(launch->kernel);
            finding->line = launch->line;
        }
        finding_relate(finding, launch->line);
        if (finding->related_lines->len > related)
            g_string_append_printf(others, ", or %s on line %d", launch->kernel, launch->line);
    }
    g_mutex_unlock(&ops->lock);
    if (!suspect) {
        bool untimed = !in_own_work && ops->last_launch.kernel;
        suspect = g_strdup(untimed ? ops->last_launch.kernel->name : "The expression on this line");
        finding->line = untimed ? ops->last_launch.line : line;
    }
    bool line_unknown =
        !ops->device->checks_accesses && status != cudaErrorAssert && status != cudaErrorLaunchTimeout;
    g_free(finding->message);
    finding->message = g_strchomp(g_strdup_printf(
        "%s%s%s %s (%s), which ended the run. %s%s", suspect, others->str, others->len ? "," : "",
        faults[which].deed, status_name(status), faults[which].cure,
        line_unknown ? " A GPU does not tell the line or the thread; a check does (^K, or `warpbox check`)."
                     : ""));
    ops_report(ops, findings);
}

cudaError_t ops_settle(Ops *ops, int line, cudaError_t status, const char *what)
{
    if (status == cudaSuccess || ops->fault)
        return status;
    if (ops->saw_fatal_incident || status_is_fault(status))
        ops->fault = status;
    if (ops->saw_fatal_incident)
        return status;
    if (ops->fault)
        explain_fault(ops, line, status, ops->scene_is_own);
    else
        ops_find(ops, SEVERITY_ERROR, "device", line, "%s failed with %s (%d).", what, status_name(status),
                 status);
    return status;
}

static void on_incident(void *data, const Incident *seen)
{
    Ops *ops = data;
    g_autoptr(GArray) buffers = g_array_new(FALSE, FALSE, sizeof(NamedRange));
    g_autoptr(GPtrArray) allocations = ops_allocations(ops);
    for (GList *link = ops->freed.head; link; link = link->next)
        if (!allocation_at(ops, ((Allocation *)link->data)->address))
            g_ptr_array_add(allocations, link->data);
    EACH (Allocation, allocation, allocations) {
        NamedRange range = {allocation->name, allocation->address, allocation->bytes,
                            allocation->element_bytes, allocation->line};
        g_array_append_val(buffers, range);
    }
    IncidentScene scene = ops->scene;
    scene.buffers = (NamedRange *)buffers->data;
    scene.buffer_count = buffers->len;
    Incident incident = *seen;
    if (ops->scene_is_own || !incident.line)
        incident.line = scene.line;
    ops->saw_fatal_incident |= incident.kind >= INCIDENT_WILD;
    g_autoptr(GPtrArray) findings = findings_new();
    incident_explain(&incident, &scene, findings);
    // A bad argument has been told on the launch's line, and its use is no second mistake.
    bool is_of_pointer = incident.kind == INCIDENT_FREED || incident.on_host;
    if (!is_of_pointer || !ops_has_reported(ops, ((Finding *)findings->pdata[0])->kind, scene.line))
        ops_report(ops, findings);
}

static void on_progress(void *data, double fraction)
{
    Ops *ops = data;
    g_mutex_lock(&ops->lock);
    ops->progress = fraction;
    g_mutex_unlock(&ops->lock);
}

void ops_observe(Ops *ops)
{
    ops->device->observer = (DeviceObserver){.incident = on_incident, .progress = on_progress, .data = ops};
}
