#include "runtime/timing/sampler.h"

#include "runtime/timing/statistics.h"

enum { MOST_SAMPLES = 2000, SAMPLES_BETWEEN_LOOKS = 10, MOST_SLIPS = 3, LONG_MS = 50 };

// Sampling ends once it is steady with `enough`; or after `soon` ms with `fewest`; or after `latest` ms.
static const struct {
    guint warm_ups, fewest, enough;
    int soon, latest;
} efforts[] = {
    [EFFORT_FULL] = {2, 10, 100, 25, 500},
    [EFFORT_QUICK] = {1, 3, 20, 3, 100},
    [EFFORT_REPEAT] = {0, 5, 5, 0, 10},
};

static cudaError_t take_one(const Sampling *sampling, Take *take)
{
    cudaError_t status = snapshot_restore(sampling->inputs);
    if (status || (sampling->is_cold && (status = instruments_flush(sampling->instruments))))
        return status;
    return tape_play(sampling->tape, sampling->from, sampling->to, take);
}

static bool is_finished(const Sampling *sampling, const GArray *samples, gint64 began)
{
    gint64 now = g_get_monotonic_time(), ms = (now - began) / 1000;
    guint count = samples->len;
    if (!count)
        return false;
    return now > sampling->deadline || ms >= efforts[sampling->effort].latest || count == MOST_SAMPLES ||
           (count >= efforts[sampling->effort].fewest && ms >= efforts[sampling->effort].soon) ||
           (count >= efforts[sampling->effort].enough && count % SAMPLES_BETWEEN_LOOKS == 0 &&
            samples_are_steady(samples));
}

cudaError_t sample(const Sampling *sampling, GArray *samples, bool *were_held)
{
    gint64 began = g_get_monotonic_time();
    for (guint taken = 0, slips = 0; !is_finished(sampling, samples, began); taken++) {
        Take take;
        cudaError_t status = take_one(sampling, &take);
        if (status != cudaSuccess)
            return status;
        // One hold may lapse because the host was busy. Several in a row mean that none will last.
        slips = take.was_held ? 0 : slips + 1;
        bool is_usable = take.was_held || slips > MOST_SLIPS;
        if (take.ms < LONG_MS && (taken < efforts[sampling->effort].warm_ups || !is_usable))
            continue;
        *were_held = *were_held && (take.was_held || take.ms >= LONG_MS);
        g_array_append_vals(samples, &(double){less_empty_pair(take.ms, sampling->instruments->pair_ms)}, 1);
    }
    return cudaSuccess;
}
