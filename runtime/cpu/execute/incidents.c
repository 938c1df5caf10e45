// The log of what went wrong. Each worker folds its own; of like incidents the one in the earliest thread is
// kept, so a report does not depend on which core ran what.
#include "runtime/cpu/execute/state.h"

int user_line(const Frame *frame, const Step *step)
{
    for (; !step->line && frame && frame->caller; frame = frame->caller)
        step = frame->call;
    return step->line;
}

// One overrun of shared memory first passes, and further out ends the launch.
static bool is_shared_overrun(const Incident *incident)
{
    return incident->memory == INCIDENT_SHARED &&
           (incident->kind == INCIDENT_OVERRUN || incident->kind == INCIDENT_WILD);
}

static bool is_alike(const Incident *a, const Incident *b)
{
    return (a->kind == b->kind || (is_shared_overrun(a) && is_shared_overrun(b))) && a->memory == b->memory &&
           (a->line == b->line || a->kind == INCIDENT_CLOCK);
}

// Of one thread's accesses, a write says more than the reads before it.
static bool comes_before(const Incident *a, const Incident *b)
{
    s64 differences[] = {a->block.z - b->block.z,   a->block.y - b->block.y,   a->block.x - b->block.x,
                         a->thread.z - b->thread.z, a->thread.y - b->thread.y, a->thread.x - b->thread.x};
    for (size_t i = 0; i < G_N_ELEMENTS(differences); i++)
        if (differences[i])
            return differences[i] < 0;
    return a->writes && !b->writes;
}

void fold_incident(GArray *incidents, const Incident *incident)
{
    for (guint i = 0; i < incidents->len; i++) {
        Incident *known = &g_array_index(incidents, Incident, i);
        if (!is_alike(known, incident))
            continue;
        s64 count = known->count + incident->count;
        IncidentKind worst = MAX(known->kind, incident->kind);
        if (comes_before(incident, known))
            *known = *incident;
        known->kind = worst;
        known->count = count;
        return;
    }
    g_array_append_vals(incidents, incident, 1);
}

bool report_incident(Warp *warp, const Step *step, u32 lane, Incident incident)
{
    Launch *launch = warp->worker->launch;
    incident.line = user_line(warp->frame, step);
    incident.block = position_in(warp->block->index, launch->grid);
    incident.thread = position_in(warp->index * WARP_SIZE + lane, launch->block);
    incident.count = 1;
    fold_incident(warp->worker->incidents, &incident);
    if (!incident_is_fatal(&incident))
        return true;
    warp->block->failed = true;
    u64 first = launch->first_failed_block;
    while (warp->block->index < first &&
           !atomic_compare_exchange_weak(&launch->first_failed_block, &first, warp->block->index))
        ;
    return false;
}

static cudaError_t status_of(const Incident *fault)
{
    switch (fault->kind) {
    case INCIDENT_MISALIGNED: return cudaErrorMisalignedAddress;
    case INCIDENT_BAD_FREE:
    case INCIDENT_TRAP: return cudaErrorLaunchFailure;
    case INCIDENT_ASSERT: return cudaErrorAssert;
    case INCIDENT_BAD_CALL: return cudaErrorInvalidPc;
    case INCIDENT_DEADLOCK: return cudaErrorLaunchTimeout;
    case INCIDENT_UNSUPPORTED: return cudaErrorNotSupported;
    default: return cudaErrorIllegalAddress;
    }
}

static int compare_lines(const void *a, const void *b)
{
    return ((const Incident *)a)->line - ((const Incident *)b)->line;
}

// Only the first fault is told: which others were reached is chance.
cudaError_t deliver_incidents(Launch *launch)
{
    const DeviceObserver *observer = &launch->machine->device->observer;
    const Incident *fault = NULL;
    g_array_sort(launch->incidents, compare_lines);
    for (guint i = 0; i < launch->incidents->len; i++) {
        const Incident *incident = &g_array_index(launch->incidents, Incident, i);
        if (incident_is_fatal(incident))
            fault = !fault || comes_before(incident, fault) ? incident : fault;
        else if (observer->incident)
            observer->incident(observer->data, incident);
    }
    if (fault && observer->incident)
        observer->incident(observer->data, fault);
    return fault ? status_of(fault) : cudaSuccess;
}
