// The paths and call frames of a warp. Lanes that call together share a frame, and may leave it one by one.
#include "runtime/cpu/execute/state.h"

enum { MAX_LOCAL_BYTES = 512 << 10, MAX_CALL_DEPTH = 4096 };

static const Step *first_step(const Function *function)
{
    return (const Step *)function->steps->data;
}

void warp_park(Warp *warp, Frame *frame, const Step *at, Lanes lanes, PathState state)
{
    for (int i = 0; i < warp->path_count; i++) {
        Path *path = &warp->paths[i];
        bool both_can_run = path->state <= PATH_YIELDED && state <= PATH_YIELDED;
        if (path->at == at && path->frame == frame && (path->state == state || both_can_run)) {
            path->lanes |= lanes;
            path->state = MAX(path->state, state);
            return;
        }
    }
    warp->paths[warp->path_count++] = (Path){at, frame, lanes, state};
}

Path warp_take_path(Warp *warp, int index)
{
    Path path = warp->paths[index];
    warp->paths[index] = warp->paths[--warp->path_count];
    return path;
}

void warp_enter(Warp *warp, Frame *frame)
{
    warp->frame = frame;
    warp->banks[BANK_REGISTER] = frame->registers;
}

static void reserve_local(Warp *warp, u32 bytes)
{
    if (bytes <= warp->local_capacity)
        return;
    u32 capacity = MAX(bytes, 2 * warp->local_capacity);
    uint8_t *larger = g_aligned_alloc0(capacity, WARP_SIZE, ROW_ALIGN);
    if (warp->local)
        memcpy(larger, warp->local, (size_t)warp->local_capacity * WARP_SIZE);
    g_aligned_free(warp->local);
    warp->local = larger;
    warp->local_capacity = capacity;
}

static Frame *open_frame(Warp *warp, const Function *function, Frame *caller, Lanes lanes)
{
    Frame **spare = &warp->worker->spare_frames[function->source->index], *frame = *spare;
    if (frame)
        *spare = frame->caller;
    else
        g_ptr_array_add(warp->worker->frames,
                        frame = g_aligned_alloc0(1, sizeof(Frame) + function->register_bytes, ROW_ALIGN));
    *frame = (Frame){.function = function, .caller = caller, .lanes = lanes};
    if (caller) {
        frame->depth = caller->depth + 1;
        frame->local_start = caller->local_end;
        row_fill((Row *)(frame->registers + FRAME_BASE_OFFSET), false, frame->local_start);
    }
    frame->local_end = frame->local_start + function->local_bytes;
    reserve_local(warp, frame->local_end);
    return frame;
}

// Gives the caller's frame.
static Frame *leave_frame(Warp *warp, Frame *frame, Lanes lanes)
{
    Frame *caller = frame->caller, **spare = &warp->worker->spare_frames[frame->function->source->index];
    frame->lanes &= ~lanes;
    if (!frame->lanes) {
        frame->caller = *spare;
        *spare = frame;
    }
    return caller;
}

static void report_overflow(Warp *warp, const Step *step, Lanes lanes, const Function *function)
{
    size_t limit = function->local_bytes > MAX_LOCAL_BYTES ? MAX_LOCAL_BYTES : 0;
    report_incident(warp, step, first_lane(lanes),
                    (Incident){.kind = INCIDENT_STACK_OVERFLOW, .near_bytes = limit});
}

void warp_start(Warp *warp, Lanes lanes)
{
    const Function *kernel = warp->worker->launch->program->kernel;
    warp->live = lanes;
    warp->budget = warp->patience = TURN_BUDGET;
    warp->polled = false;
    warp->path_count = 0;
    warp->frame = NULL;
    if (kernel->local_bytes > MAX_LOCAL_BYTES)
        report_overflow(warp, first_step(kernel), lanes, kernel);
    else
        warp_park(warp, open_frame(warp, kernel, NULL, lanes), first_step(kernel), lanes, PATH_READY);
}

static void copy_parameter(Warp *warp, Lanes lanes, const Frame *to_frame, Extent to, const Frame *from_frame,
                           Extent from)
{
    for (u32 at = 0; at < MIN(to.bytes, from.bytes); at += sizeof(u32))
        row_blend((Row *)(warp->local + local_offset(to_frame->local_start + to.offset + at, 0)),
                  (Row *)(warp->local + local_offset(from_frame->local_start + from.offset + at, 0)), false,
                  lanes);
}

static void call_function(Warp *warp, const Step *step, const Function *callee, Lanes lanes)
{
    Frame *caller = warp->frame;
    if (!callee || callee->source->is_kernel) {
        report_incident(warp, step, first_lane(lanes), (Incident){.kind = INCIDENT_BAD_CALL});
        return;
    }
    if (caller->depth == MAX_CALL_DEPTH || caller->local_end + callee->local_bytes > MAX_LOCAL_BYTES) {
        report_overflow(warp, step, lanes, callee);
        return;
    }
    Frame *frame = open_frame(warp, callee, caller, lanes);
    frame->call = step;
    for (u32 i = 0; i < MIN(step->call->argument_count, callee->parameters->len); i++)
        copy_parameter(warp, lanes, frame, g_array_index(callee->parameters, Extent, i), caller,
                       step->call->arguments[i]);
    warp_park(warp, frame, first_step(callee), lanes,
              --warp->budget < -TURN_BUDGET ? PATH_YIELDED : PATH_READY);
}

void warp_call(Warp *warp, const Step *step)
{
    if (step->call->callee) {
        call_function(warp, step, step->call->callee, warp->active);
        return;
    }
    const Program *program = warp->worker->launch->program;
    const u64 *addresses = source_row(warp, step, 0)->wide;
    for (Lanes left = warp->active, same; left; left &= ~same) {
        u64 address = addresses[first_lane(left)], index = address - program->code_address;
        same = 0;
        EACH_LANE (left)
            same |= addresses[lane] == address ? lane_bits[lane] : 0;
        call_function(warp, step, index < program->functions->len ? program->functions->pdata[index] : NULL,
                      same);
    }
}

void warp_return(Warp *warp)
{
    Frame *frame = warp->frame;
    copy_parameter(warp, warp->active, frame->caller, frame->call->call->result, frame,
                   frame->function->result);
    warp_park(warp, frame->caller, frame->call + 1, warp->active, PATH_READY);
    leave_frame(warp, frame, warp->active);
}

void warp_exit(Warp *warp)
{
    warp->live &= ~warp->active;
    for (Frame *frame = warp->frame; frame;)
        frame = leave_frame(warp, frame, warp->active);
}
