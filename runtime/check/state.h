// What the files of the checkers share.
#pragma once

#include "runtime/check/checker.h"
#include "runtime/check/shadow.h"
#include "runtime/ops/watcher.h"

enum { BARRIER_NUMBERS = 16, SIGNAL_SLOTS = 4096, CACHED_SITES = 256, CACHED_SHADOWS = 16 };

#define EACH_BIT(bit, bits)                                                                        \
    for (uint32_t rest_##bit = (bits), bit; rest_##bit && (bit = __builtin_ctz(rest_##bit), true); \
         rest_##bit &= rest_##bit - 1)

typedef enum {
    PROBLEM_RACE,
    PROBLEM_SAME_VALUE,
    PROBLEM_LOCKSTEP, // volatile shared memory between the lanes of a warp
    PROBLEM_UNFENCED, // volatile data that an atomic announces
    PROBLEM_UNORDERED_WORK,
    PROBLEM_UNWRITTEN,
    PROBLEM_BARRIER_SKIPPED,
    PROBLEM_BARRIER_LEFT, // by threads that have returned
    PROBLEM_BARRIERS_DIFFER,
    PROBLEM_NOT_IN_MASK,
    PROBLEM_MASKS_DIFFER,
    PROBLEM_SOURCE_ABSENT,
    PROBLEM_LANES_ABSENT,
} ProblemKind;

typedef enum { SAME_THREAD, SAME_WARP, SAME_BLOCK, OTHER_BLOCK, OTHER_WORK } Distance;

// One thread's part in a problem.
typedef struct {
    uint64_t block;
    uint32_t thread;
    Site site;
} Party;

// A launch, copy or memset.
typedef struct {
    Issued issued;
    uint32_t first_serial;
} Work;

// Like problems of a launch fold into the one between the farthest threads, and of those the earliest.
typedef struct {
    ProblemKind kind;
    Party one, other;
    Distance distance;
    const Shadow *global; // NULL for shared memory
    uint64_t offset;      // in that, or in shared memory
    uint32_t bytes;
    uint32_t lanes, other_lanes; // masks, or a count of threads
    const Work *work;            // the other's, if it is not this launch
    int64_t count;
} Problem;

// The signals that a warp has seen, itself or through others. Signals are numbered in the order that they are
// sent, and each has a bit, by hash, for the place that it was sent through.
typedef struct {
    uint64_t last, places;
} Knowledge;

// What a fence has made visible: the accesses of the block before one time, and of the warp before another.
typedef struct {
    uint32_t block_before, warp_before;
} Fenced;

enum { SCOPE_BLOCK, SCOPE_DEVICE, SCOPES };

typedef struct {
    uint32_t time;
    bool is_time_used;
    uint32_t all_met; // accesses before this are ordered before all that its lanes do now
    bool has_pairs;
    bool has_unfenced_volatile;
    Knowledge knows;
    Fenced fenced[SCOPES];
    uint64_t stored_from; // a bit, by hash, for each site that it has stored from since the last barrier
    uint32_t returned, arrived; // lanes
    int return_line;
    uint32_t met[WARP_SIZE][WARP_SIZE]; // as `all_met`, for each lane and each other one, if `has_pairs`
} WarpState;

typedef struct {
    uint64_t index;
    uint32_t serial;
    uint32_t settled;        // accesses before this time are ordered before all that the block does now
    bool is_untimed;         // a clock has run out
    bool has_fenced[SCOPES]; // since the last barrier
    uint64_t last_counter;   // the address of its last atomic in global memory
    Shadow *shared;
    ProbeArrival first_arrival; // at the barrier of the whole block that is filling; no step if there is none
    Knowledge at_barrier[BARRIER_NUMBERS];
    WarpState warps[];
} BlockState;

typedef struct {
    Checker *checker;
    GArray *problems;       // of Problem
    GPtrArray *idle_blocks; // of BlockState
    struct {
        uint32_t key, index;
    } sites[CACHED_SITES];
    Shadow *shadows[CACHED_SHADOWS];
    const Work *recent_work;
    int64_t block_ended_at; // the last one before the deadline
} ThreadState;

// The part of a shadow that work may still be using.
typedef struct {
    Issued issued;
    Shadow *shadow;
    uint64_t from, to;
    bool writes;
} Hold;

struct Checker {
    Ops *ops;
    Probe probe;
    void (*give_up)(Ops *ops);
    Coverage coverage;
    int64_t began_at, block_ended_at;
    GHashTable *told; // problems, by kind and lines

    GMutex lock;         // while a launch runs, for the next three, `reached_on_host` and `signals`
    GHashTable *shadows; // by their start
    Site sites[MAX_SITES];
    uint32_t site_count;

    // Work, in the order of issue.
    GArray *works;
    uint32_t next_serial;
    GArray *holds; // of Hold, in memory that the host can touch
    // Of the newest work:
    const Stream *stream;
    bool has_company; // another stream has work that the host has not waited for
    bool has_told_of_pageable;
    atomic_bool depends;       // it uses what that work does
    Issued overtaken, blocker; // work of a stream, and the default stream's that made others wait for it
    Issued pageable_copy;      // the last that was asked to be asynchronous

    // The launch in progress.
    const ProbeLaunch *launch;
    uint32_t first_serial;
    bool is_launch_due, ran_out_of_time, is_cut_in_launch;
    atomic_bool has_untimed_block;
    GArray *problems;
    GPtrArray *reached_on_host; // of Shadow
    GHashTable *signals;        // a block's serial to an array of those that it has sent
    _Atomic uint64_t signal_count;
    struct {
        _Atomic uint64_t last, places;
    } sent_through[SIGNAL_SLOTS];
};

// checker.c
Shadow *shadow_of(Checker *checker, const Allocation *allocation);
// The allocation is one that a kernel has reached.
Shadow *shadow_reached(ThreadState *thread, const ProbeAccess *access);
uint32_t site_number(ThreadState *thread, Site site);

// accesses.c
void check_access(const ProbeAccess *access);

// ordering.c
void order_fence(const ProbePlace *at, bool is_device_wide);
void order_strong_write(const ProbeAccess *access);
void order_strong_read(const ProbeAccess *access);
void order_meeting(const ProbeMeeting *meeting);
void order_counted_arrival(const ProbeArrival *arrival);
void order_counted_barrier(BlockState *block, uint32_t number, uint32_t warps);
void order_whole_barrier(BlockState *block, uint32_t warp_count);
// Whether the warp has seen a signal that was sent after the stamp's access was fenced.
bool order_was_signalled(Checker *checker, const BlockState *block, const WarpState *warp, Stamp stamp);
// Whether it has seen a signal that followed the stamp's volatile store, but none with a fence between.
bool order_lacks_fence(Checker *checker, const WarpState *warp, Stamp stamp);

// convergence.c
void check_early_return(const ProbePlace *at);
void check_arrival(const ProbeArrival *arrival);
void check_barrier(void *state, void *block_state, uint32_t number, uint32_t warps);
void check_meeting(const ProbeMeeting *meeting);

// streams.c
// The newest work has one serial, until it is given more.
void work_begin(Checker *checker, const Issued *issued, const Stream *stream);
void work_reserve(Checker *checker, uint64_t serials);
const Work *work_of(const Checker *checker, uint32_t serial, const Work **recent);
// The earlier work that made the stamp, if the newest is not ordered after it.
const Work *unordered_work(Checker *checker, Stamp stamp, bool conflicts, const Work **recent);
void check_transfer(Checker *checker, const Deed *deed);
void check_overlap(Checker *checker, const Deed *deed);

// host.c
void hold_for_newest(Checker *checker, Shadow *shadow, uint64_t from, uint64_t to, bool writes);
void holds_drop(Checker *checker, const Shadow *shadow);
void check_host(void *data, bool runs);

// explain.c
void problem_fold(GArray *problems, const Problem *problem);
void explain_problems(Checker *checker);
char *element_name(const Shadow *shadow, uint64_t offset, uint32_t bytes);
// "saxpy", "the copy d <- h"
char *work_name(const Issued *issued);

static inline const Work *newest_work(const Checker *checker)
{
    return &g_array_index(checker->works, Work, checker->works->len - 1);
}

static inline Party party_at(const ProbePlace *at, uint32_t lane)
{
    return (Party){((const BlockState *)at->block)->index, at->warp * WARP_SIZE + lane, {.line = at->line}};
}

static inline void note_problem(void *thread, Problem problem)
{
    problem.count = 1;
    problem_fold(((ThreadState *)thread)->problems, &problem);
}
