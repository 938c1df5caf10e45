// What bench.c, which follows the run, shares with replay.c, which measures.
#pragma once

#include "runtime/ops/bench.h"
#include "runtime/timing/sampler.h"

enum { MOST_REPLAYED_REPEATS = 32 };

typedef struct {
    Timing *timing;
    int64_t cold_repeats;
    bool is_spoiled; // a span with replays in it, which could not be replayed itself
} Entry;

struct Bench {
    bool can_replay, is_quick;
    gint64 deadline;
    Instruments instruments;
    GArray *variables;   // of Region: the module's own
    GPtrArray *entries;  // of Entry, as they first came
    GHashTable *by_name; // the same, by line and label
    GArray *replayed;    // of bool, for each place in the order's history
    bool is_awake, was_kept_waiting;

    GPtrArray *discarded; // of Snapshot: freeing waits for the device, so these are left until it is idle
    Snapshot *before_launch;
    Tape *tape;
    Snapshot *before_tape;
    bool tape_was_read;
    GHashTable *records; // how many times each line has recorded an event
    int64_t last_replay; // the operation count at that time, or -1
};

// Waits for the device to be idle, and copies its memory. NULL, with a note, if either cannot be had.
Snapshot *replay_snapshot(Ops *ops, int line);
// Takes the snapshot, which may be NULL.
void replay_discard(Ops *ops, Snapshot *snapshot);
// Adds the times of the stretch of tape to the entry, and returns its warm median, or 0 if there is none.
double replay(Ops *ops, Entry *entry, Tape *tape, int from, int to, Snapshot *before);
