#include "runtime/count/recorder.h"

enum { MOST_PENDING = 32, ACCESSES_IN_A_STEP = 4 };

typedef struct {
    MemoryRequest request;
    uint64_t start, addresses[WARP_SIZE];
} PendingAccess;

// Plain data, as most steps of a long kernel are only counted.
typedef struct {
    RecordedInstruction last; // with no line once the step has been moved to a later place
    int access_count;
    PendingAccess accesses[ACCESSES_IN_A_STEP];
} PendingStep;

struct Recorder {
    WarpTrace *trace;
    GArray *visits; // of int64_t, by line
    int count;
    PendingStep pending[MOST_PENDING];
};

Recorder *recorder_new(WarpTrace *trace)
{
    Recorder *recorder = g_new0(Recorder, 1);
    recorder->trace = trace;
    recorder->visits = g_array_new(FALSE, TRUE, sizeof(int64_t));
    return recorder;
}

static WarpAccess *kept_access(const PendingAccess *pending)
{
    WarpAccess *access = warp_access_new();
    access->kind = pending->request.kind;
    access->bytes = (int)pending->request.bytes;
    access->lanes = pending->request.lanes;
    access->is_combined = pending->request.is_combined;
    access->start = (int64_t)pending->start;
    access->element_bytes = access->bytes;
    for (int lane = 0; lane < WARP_SIZE; lane++) {
        double address = lanes_have(pending->request.lanes, lane) ? (double)pending->addresses[lane] : 0;
        g_array_append_val(access->addresses, address);
    }
    return access;
}

static void complete(Recorder *recorder, const PendingStep *pending)
{
    WarpTrace *trace = recorder->trace;
    RecordedInstruction last = pending->last;
    if ((guint)last.line >= recorder->visits->len)
        g_array_set_size(recorder->visits, last.line + 1);
    int64_t number = ++trace->step_count, visit = ++g_array_index(recorder->visits, int64_t, last.line);
    if (trace->steps->len >= TRACE_MOST_STEPS || (number > TRACE_WHOLE_STEPS && visit > TRACE_VISITS_KEPT))
        return;
    WarpStep *step = warp_step_new();
    *step = (WarpStep){
        number, visit, last.line, last.lanes, last.live, last.parted, last.act == ACT_WAITS, step->accesses};
    for (int i = 0; i < pending->access_count; i++)
        g_ptr_array_add(step->accesses, kept_access(&pending->accesses[i]));
    g_ptr_array_add(trace->steps, step);
}

static void complete_all(Recorder *recorder)
{
    for (int i = 0; i < recorder->count; i++)
        if (recorder->pending[i].last.line)
            complete(recorder, &recorder->pending[i]);
    recorder->count = 0;
}

void recorder_free(Recorder *recorder)
{
    complete_all(recorder);
    g_array_unref(recorder->visits);
    g_free(recorder);
}

static PendingStep *pending_on(Recorder *recorder, int line)
{
    for (int i = recorder->count - 1; i >= 0; i--)
        if (recorder->pending[i].last.line == line)
            return &recorder->pending[i];
    return NULL;
}

static void begin_step(Recorder *recorder, RecordedInstruction instruction)
{
    if (recorder->count == MOST_PENDING)
        complete_all(recorder);
    // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): the count is never negative
    PendingStep *step = &recorder->pending[recorder->count++];
    step->last = instruction;
    step->access_count = 0;
}

void recorder_instruction(Recorder *recorder, RecordedInstruction instruction)
{
    if (recorder->count && recorder->pending[0].last.lanes != instruction.lanes)
        complete_all(recorder);
    PendingStep *earlier = pending_on(recorder, instruction.line);
    if (earlier && earlier == &recorder->pending[recorder->count - 1]) {
        earlier->last = instruction;
    } else if (!earlier || instruction.act != ACT_COMPUTES) {
        if (earlier && !earlier->access_count)
            earlier->last.line = 0;
        begin_step(recorder, instruction);
    }
    if (instruction.act >= ACT_BRANCHES)
        complete_all(recorder);
}

void recorder_access(Recorder *recorder, const MemoryRequest *request, uint64_t start)
{
    if (!recorder->count)
        return;
    if (recorder->pending[recorder->count - 1].access_count == ACCESSES_IN_A_STEP)
        begin_step(recorder, recorder->pending[recorder->count - 1].last);
    PendingStep *step = &recorder->pending[recorder->count - 1];
    PendingAccess *access = &step->accesses[step->access_count++];
    access->request = *request;
    access->start = start;
    memcpy(access->addresses, request->addresses, sizeof access->addresses);
}
