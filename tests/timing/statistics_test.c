#include "runtime/timing/statistics.h"
#include "tests/support/test.h"

TEST(spread, "/timing/outliers-move-neither-median-nor-histogram")
{
    g_autoptr(GArray) samples = samples_new();
    for (int i = 0; i < 100; i++)
        g_array_append_vals(samples, &(double){0.002 + 0.000032 * (i % 3)}, 1);
    g_array_append_vals(samples, &(double){5}, 1);
    g_autoptr(Spread) spread = spread_new();
    spread_add(spread, samples);
    g_assert_cmpfloat_with_epsilon(spread->ms, 0.002032, 1e-9);
    g_assert_cmpfloat_with_epsilon(spread->high_ms - spread->low_ms, 0.000064, 1e-9);
    g_assert_true(spread->steady);
    const double bins[16] = {[6] = 34, 33, 33, [15] = 1};
    g_assert_cmpmem(spread->histogram->data, spread->histogram->len * sizeof(double), bins, sizeof bins);
    spread_add(spread, samples);
    g_assert_cmpfloat_with_epsilon(spread->ms, 0.004064, 1e-9);
    g_assert_cmpint(spread->samples, ==, 101);
}

TEST(steadiness, "/timing/wide-samples-are-not-steady-and-hide-small-differences")
{
    g_autoptr(GArray) samples = samples_new();
    for (int i = 0; i < 100; i++)
        g_array_append_vals(samples, &(double){1 + 0.005 * i}, 1);
    g_assert_false(samples_are_steady(samples));
    Spread wide = {1.2, 1.0, 1.5, .samples = 100}, tight = {1.2, 1.19, 1.21, .samples = 100},
           other = {1.3, 1.29, 1.31, .samples = 100};
    g_assert_true(spreads_are_alike(&wide, &other));
    g_assert_false(spreads_are_alike(&tight, &other));
}
