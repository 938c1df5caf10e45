#include "runtime/timing/statistics.h"

#include <math.h>

enum { HISTOGRAM_BINS = 16 };
static const double EVENT_RESOLUTION_MS = 0.000032, STEADY_SHARE = 0.0025;

GArray *samples_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(double));
}

static int ascending(const void *a, const void *b)
{
    return (*(double *)a > *(double *)b) - (*(double *)a < *(double *)b);
}

static GArray *sorted(const GArray *samples, guint first, guint end)
{
    GArray *copy = g_array_append_vals(samples_new(), &g_array_index(samples, double, first), end - first);
    g_array_sort(copy, ascending);
    return copy;
}

static double quantile(const GArray *in_order, double share)
{
    double place = CLAMP(share, 0, 1) * (in_order->len - 1);
    double below = g_array_index(in_order, double, (guint)floor(place));
    return below + (g_array_index(in_order, double, (guint)ceil(place)) - below) * (place - floor(place));
}

double samples_median(const GArray *samples, guint first, guint end)
{
    g_autoptr(GArray) in_order = sorted(samples, first, end);
    return quantile(in_order, 0.5);
}

bool samples_are_steady(const GArray *samples)
{
    enum { FEWEST = 6 }; // below which not even the extremes bound the median that well
    g_autoptr(GArray) in_order = sorted(samples, 0, samples->len);
    // The rank of the true median among n samples is binomial, with a deviation of sqrt(n) / 2.
    double reach = 1.96 / 2 / sqrt(samples->len);
    double margin = (quantile(in_order, 0.5 + reach) - quantile(in_order, 0.5 - reach)) / 2;
    return samples->len >= FEWEST &&
           margin <= fmax(STEADY_SHARE * quantile(in_order, 0.5), EVENT_RESOLUTION_MS);
}

// Bins are whole steps of the events' clock, or some would catch more of its values than others.
static void fill_histogram(Spread *spread, const GArray *in_order)
{
    double low = quantile(in_order, 0.02), high = quantile(in_order, 0.98);
    double steps = round((high - low) / EVENT_RESOLUTION_MS) + 1, steps_a_bin = ceil(steps / HISTOGRAM_BINS);
    double bin_ms = steps_a_bin * EVENT_RESOLUTION_MS;
    double margin_steps = floor((steps_a_bin * HISTOGRAM_BINS - steps) / 2) + 0.5;
    spread->histogram_from_ms = low - margin_steps * EVENT_RESOLUTION_MS;
    spread->histogram_to_ms = spread->histogram_from_ms + HISTOGRAM_BINS * bin_ms;
    double counts[HISTOGRAM_BINS] = {};
    for (guint i = 0; i < in_order->len; i++) {
        double bin = (g_array_index(in_order, double, i) - spread->histogram_from_ms) / bin_ms;
        counts[(int)CLAMP(bin, 0, HISTOGRAM_BINS - 1)]++;
    }
    g_array_append_vals(spread->histogram, counts, HISTOGRAM_BINS);
}

void spread_add(Spread *spread, const GArray *samples)
{
    g_autoptr(GArray) in_order = sorted(samples, 0, samples->len);
    spread->ms += quantile(in_order, 0.5);
    spread->low_ms += quantile(in_order, 0.05);
    spread->high_ms += quantile(in_order, 0.95);
    if (spread->samples)
        return;
    spread->samples = (int)samples->len;
    spread->steady = samples_are_steady(samples);
    fill_histogram(spread, in_order);
}
