// A launch in progress. A Worker is a thread of the host; it runs the Blocks that it holds in turn, and a
// block's Warps in turn, each until it must wait. The lanes of a warp that are at one place form a Path.
#pragma once

#include <stdatomic.h>

#include "runtime/cpu/execute/effects.h"
#include "runtime/cpu/execute/launch.h"
#include "runtime/cpu/schedule.h"

enum { BARRIER_COUNT_PER_BLOCK = 16, RECENT_ALLOCATIONS = 64 };

// A warp lets others run after this many loop turns or calls, and sooner if it looks to be waiting for them.
enum { TURN_BUDGET = 1 << 15, POLL_COST = TURN_BUDGET / 8, GLANCE_COST = 16 };

typedef struct {
    Machine *machine;
    const Program *program;
    Dim3 grid, block;
    u64 block_count;
    u32 thread_count, warp_count; // of a block
    u32 shared_end;
    uint8_t *parameters, *launch_rows, *thread_rows;
    u64 resident_limit, blocks_per_claim;
    gint64 alone_until; // when to call for help; 0 for never, or no more
    bool parallel;      // other workers may be running

    const Probe *probe; // NULL if none watches
    ProbeLaunch probed;
    _Atomic bool is_cut_short;
    _Atomic u64 first_failed_block; // UINT64_MAX if none has

    char spacer[ROW_ALIGN]; // keeps what workers write out of the cache lines that they only read
    _Atomic u64 next_block, finished_blocks, extra_residents;
    GMutex lock;
    GArray *incidents; // of Incident
} Launch;

// Memory that addresses from `start` on may use. Local memory is spread over rows.
typedef struct {
    uint8_t *host;
    u64 start, bytes;
    Space space;
} Region;

typedef struct Frame Frame;
struct Frame {
    const Function *function;
    Frame *caller; // or the next spare frame
    const Step *call;
    Lanes lanes; // that have not yet returned
    u32 depth;
    u32 local_start, local_end;
    alignas(ROW_ALIGN) uint8_t registers[];
};

typedef struct Backlog Backlog;

typedef struct {
    Launch *launch;
    GPtrArray *frames;    // owns them all
    Frame **spare_frames; // for each function
    const Allocation *recent[RECENT_ALLOCATIONS];
    GArray *incidents; // of Incident
    Backlog *backlog;  // of atomics; NULL until there is one
    u64 deferred_in;   // a bit, by hash, for each allocation that the backlog may touch
    void *probe_state;
} Worker;

typedef enum { PATH_READY, PATH_YIELDED, PATH_AT_COLLECTIVE, PATH_AT_BARRIER } PathState;

typedef struct {
    const Step *at;
    Frame *frame;
    Lanes lanes;
    PathState state;
} Path;

typedef struct Block Block;

struct Warp {
    uint8_t *banks[BANK_COUNT];
    Lanes active; // in the step in hand
    Lanes live;   // not exited
    Frame *frame;
    Block *block;
    Worker *worker;
    u32 index;
    int budget;
    int patience;   // what it may still spend on watching global memory before that counts as polling
    bool polled;    // it has looked for something that another block could change
    u64 watched[2]; // the last addresses that it looked at for any thread's change
    // Word after word of local memory, each as a row, so that lanes at one address are side by side.
    uint8_t *local;
    u32 local_capacity; // for each lane
    int path_count;     // of those that are not running
    Path paths[WARP_SIZE];
};

typedef struct {
    u32 arrived, waiting; // a bit for each warp
    u32 arrivals;         // of warps
    u32 expected;         // threads; 0 for all that have not exited
    u32 votes, true_votes;
} Barrier;

struct Block {
    alignas(ROW_ALIGN) u32 position[3][WARP_SIZE];
    u64 index;
    u32 live, runnable; // a bit for each warp
    bool failed;
    void *probe_state;
    Region shared;
    Barrier barriers[BARRIER_COUNT_PER_BLOCK];
    Warp warps[];
};

struct Exchange {
    Lanes lanes;
    const Row *members, *values[3];
    Row results[2];
};

// launch.c
void seek_help(Launch *launch);

// paths.c
void warp_start(Warp *warp, Lanes lanes);
// Leaves lanes at a step of the current frame or another, together with any that are there in the same state.
void warp_park(Warp *warp, Frame *frame, const Step *at, Lanes lanes, PathState state);
Path warp_take_path(Warp *warp, int index);
// Makes the frame the current one.
void warp_enter(Warp *warp, Frame *frame);
// These act for the active lanes, and park them where they go on.
void warp_call(Warp *warp, const Step *step);
void warp_return(Warp *warp);
void warp_exit(Warp *warp);

// warp.c
// Runs until it has exited, failed or reached a barrier, or has used its turn: then it returns true.
bool warp_run(Warp *warp);

// collective.c
// For the active lanes. False if they must wait for more of their members.
bool collective_try(Warp *warp, const Step *step);
// Completes any that waiting paths can do between them. False if there are none.
bool collectives_settle(Warp *warp);

// block.c
typedef enum { BLOCK_FINISHED, BLOCK_BUSY, BLOCK_POLLING } BlockStatus;
Block *block_new(Worker *worker);
void block_free(Block *block);
void block_start(Block *block, u64 index);
BlockStatus block_run(Block *block);
// For a warp that has nothing more to run.
void block_warp_stopped(Block *block, Warp *warp);

// locate.c
typedef struct {
    Space space;
    u64 address;
    u32 bytes;
    bool writes;
} Touch;
// Empty if the address is in none.
Region region_at(Warp *warp, const Step *step, Space named, u64 address);
// NULL if the access must be left out: it has been reported, and block->failed tells whether to go on.
uint8_t *locate(Warp *warp, const Step *step, u32 lane, Touch touch, Space *space);
// One lane's access. What cannot be read is zero. False after a fault.
bool lane_access(Warp *warp, const Step *step, u32 lane, Touch touch, void *value);

// atomic.c
// Carries out the worker's backlog.
void complete_atomics(Worker *worker);

// incidents.c
// Fills in where it happened. False if it ends the launch.
bool report_incident(Warp *warp, const Step *step, u32 lane, Incident incident);
int user_line(const Frame *frame, const Step *step);
void fold_incident(GArray *incidents, const Incident *incident);
cudaError_t deliver_incidents(Launch *launch);

ALWAYS_INLINE Row *source_row(const Warp *warp, const Step *step, int index)
{
    return row_at(warp->banks, step->sources[index]);
}

ALWAYS_INLINE Row *result_row(const Warp *warp, const Step *step, int index)
{
    return (Row *)(warp->banks[BANK_REGISTER] + step->results[index]);
}

ALWAYS_INLINE u64 lane_address(const Warp *warp, const Step *step, u32 lane)
{
    bool wide = has_wide_addresses(step->access.space);
    u64 address = row_get(source_row(warp, step, 0), wide, lane) + step->access.offset;
    return wide ? address : (u32)address;
}

ALWAYS_INLINE Region shared_region(const Warp *warp, u64 window)
{
    Region region = warp->block->shared;
    region.start += window;
    return region;
}

// The allocation that the step last reached, unless another step has taken its place.
ALWAYS_INLINE const Allocation **recent_allocation(Worker *worker, const Step *step)
{
    return &worker->recent[(uintptr_t)step / sizeof *step % RECENT_ALLOCATIONS];
}

ALWAYS_INLINE u32 local_offset(u32 address, u32 lane)
{
    return address / 4 * ROW_BYTES + lane * 4 + address % 4;
}

// True of an atomic whose result is not used, and that orders nothing, while it may meet contention.
ALWAYS_INLINE bool may_be_deferred(const Worker *worker, const Step *step)
{
    return step->is_atomic && !step->result_count && step->source_count == 2 && !step->access.strong &&
           worker->launch->parallel;
}

ALWAYS_INLINE Space space_of(Space named, u64 address)
{
    if (named != SPACE_GENERIC)
        return named;
    Space window = address >> WINDOW_SHIFT;
    return window >= SPACE_SHARED && window <= SPACE_PARAM ? window : SPACE_GLOBAL;
}

// The warp has read what another thread may change. That is most likely a wait if it reads one place again
// and again, and only in global memory can it be a wait for another block.
ALWAYS_INLINE void warp_watch(Warp *warp, Space named, u64 address)
{
    bool is_again = address == warp->watched[0] || address == warp->watched[1];
    warp->watched[1] = warp->watched[0];
    warp->watched[0] = address;
    int cost = is_again ? POLL_COST : GLANCE_COST;
    warp->budget = MAX(warp->budget - cost, 0);
    if (space_of(named, address) == SPACE_GLOBAL) {
        warp->patience = MAX(warp->patience - cost, 0);
        warp->polled |= !warp->patience;
    }
}

ALWAYS_INLINE void warp_poll(Warp *warp)
{
    warp->polled = true;
    warp->budget = MAX(warp->budget - POLL_COST, 0);
}
