#include "runtime/report/timing.h"

#include <math.h>

#define IF_SET .shown = SHOWN_IF_SET

// clang-format off
DEFINE_RECORD(Spread, spread,
    FIELD(Spread, ms, DOUBLE),
    FIELD(Spread, low_ms, DOUBLE),
    FIELD(Spread, high_ms, DOUBLE),
    FIELD(Spread, samples, INT),
    FIELD(Spread, steady, BOOL),
    FIELD(Spread, histogram, NUMBERS),
    FIELD(Spread, histogram_from_ms, DOUBLE),
    FIELD(Spread, histogram_to_ms, DOUBLE))

DEFINE_RECORD(Timing, timing,
    FIELD(Timing, line, INT),
    FIELD(Timing, label, TEXT),
    FIELD(Timing, is_span, BOOL),
    FIELD(Timing, repeats, INT64),
    FIELD(Timing, replayed, INT64, IF_SET),
    FIELD(Timing, warm, RECORD, IF_SET, .record = &spread_type),
    FIELD(Timing, cold, RECORD, IF_SET, .record = &spread_type),
    FIELD(Timing, sm_mhz, DOUBLE, IF_SET))

DEFINE_RECORD(Ceiling, ceiling,
    FIELD(Ceiling, gb_per_s, DOUBLE),
    FIELD(Ceiling, gflop_per_s, DOUBLE))

DEFINE_RECORD(SweepPoint, sweep_point,
    FIELD(SweepPoint, settings, SETTINGS),
    FIELD(SweepPoint, ms, DOUBLE, IF_SET),
    FIELD(SweepPoint, low_ms, DOUBLE, IF_SET),
    FIELD(SweepPoint, high_ms, DOUBLE, IF_SET),
    FIELD(SweepPoint, instructions, INT64, IF_SET),
    FIELD(SweepPoint, transactions, INT64, IF_SET),
    FIELD(SweepPoint, registers, INT),
    FIELD(SweepPoint, spills, INT),
    FIELD(SweepPoint, occupancy, DOUBLE),
    FIELD(SweepPoint, passed, BOOL),
    FIELD(SweepPoint, problem, TEXT, IF_SET))
// clang-format on

bool timing_counts(const GPtrArray *timings, const Timing *timing)
{
    EACH (Timing, other, timings)
        if (other->is_span)
            return timing->is_span;
    return true;
}

int64_t counts_work(const Counts *counts)
{
    return counts->instructions + counts_transactions(counts);
}

bool spreads_are_alike(const Spread *a, const Spread *b)
{
    // Medians move by about this much from one bench to the next, however tight each one's samples are.
    const double least_share = 0.02, least_ms = 0.0001;
    double noise = (a->high_ms - a->low_ms + b->high_ms - b->low_ms) / 2;
    return fabs(a->ms - b->ms) <= fmax(noise, fmax(least_share * fmin(a->ms, b->ms), least_ms));
}

double sweep_point_cost(const SweepPoint *point)
{
    return point->ms > 0 ? point->ms : (double)(point->instructions + point->transactions);
}

const SweepPoint *sweep_best(const GPtrArray *points)
{
    const SweepPoint *best = NULL;
    EACH (SweepPoint, point, points)
        if (point->passed && (!best || sweep_point_cost(point) < sweep_point_cost(best)))
            best = point;
    return best;
}
