// What bench and sweep add to a report. docs/timing.md says how each figure is taken.
#pragma once

#include "runtime/report/counts.h"

// Samples of one time on a GPU. For a line that repeats, the three times are sums over its repeats, and
// the rest is of the first.
typedef struct Spread {
    double ms, low_ms, high_ms; // the median, and the 5th and 95th percentiles
    int samples;
    bool steady;       // more samples would not move the median
    GArray *histogram; // of double: samples in each of equal bins, the outer two taking all beyond them
    double histogram_from_ms, histogram_to_ms;
} Spread;
DECLARE_RECORD(Spread, spread)

// One launch line, or one span between two events.
typedef struct Timing {
    int line;
    char *label; // the kernel, or "start → stop"
    bool is_span;
    int64_t repeats, replayed; // a repeat that was not replayed counts with the time of its one run
    Spread warm, cold;         // without samples on the CPU device
    double sm_mhz;
} Timing;
DECLARE_RECORD(Timing, timing)

// What this GPU was measured to reach.
typedef struct Ceiling {
    double gb_per_s, gflop_per_s;
} Ceiling;
DECLARE_RECORD(Ceiling, ceiling)

typedef struct SweepPoint {
    GStrv settings; // "block=128", "TILE=16": one for each of the request's axes
    double ms;      // summed over the timings that count; 0 on the CPU device, or if nothing ran
    double low_ms, high_ms;
    int64_t instructions, transactions; // on the CPU device
    int registers, spills;              // the most of any kernel launched; the second in bytes
    double occupancy;                   // the least of any launch, in percent
    bool passed;
    char *problem; // why not
} SweepPoint;
DECLARE_RECORD(SweepPoint, sweep_point)

// Whether ranking and sweeps go by this one: the spans if there are any, else the launch lines.
bool timing_counts(const GPtrArray *timings, const Timing *timing);
// What stands in for time on the CPU device: instructions and transactions together.
int64_t counts_work(const Counts *counts);
// Whether two times differ by no more than their samples do among themselves.
bool spreads_are_alike(const Spread *a, const Spread *b);

// Its time, or on the CPU device its instructions and transactions together.
double sweep_point_cost(const SweepPoint *point);
// The cheapest of those that passed, or NULL.
const SweepPoint *sweep_best(const GPtrArray *points);
