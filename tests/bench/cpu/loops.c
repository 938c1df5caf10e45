#include "tests/bench/cpu/loops.h"

#include <math.h>

#define LOOP(name) void name(const float *in __attribute__((unused)), float *out, int n)

LOOP(saxpy)
{
    for (int i = 0; i < n; i++)
        out[i] = 2 * in[i] + out[i];
}

LOOP(tiled_product)
{
    for (int i = 0; i < n * n; i++) {
        float sum = 0;
        for (int k = 0; k < n; k++)
            sum += in[i / n * n + k] * in[(n + k) * n + i % n];
        out[i] = sum;
    }
}

LOOP(collatz)
{
    for (int i = 0; i < n; i++) {
        int steps = 0;
        for (unsigned value = i + 1; value != 1; steps++)
            value = value % 2 ? 3 * value + 1 : value / 2;
        out[i] = (float)steps;
    }
}

LOOP(insertion_sort)
{
    for (int list = 0; list < n; list++) {
        float own[16];
        for (int i = 0; i < 16; i++) {
            int at = i;
            for (; at > 0 && own[at - 1] > in[i * n + list]; at--)
                own[at] = own[at - 1];
            own[at] = in[i * n + list];
        }
        out[list] = own[8];
    }
}

LOOP(histogram)
{
    for (int i = 0; i < n; i++)
        out[(int)(in[i] * 256)]++;
}

LOOP(shuffle_scan)
{
    for (int i = 0; i < n; i++)
        out[i] = in[i] + (i % 32 ? out[i - 1] : 0);
}

LOOP(tree_sum)
{
    for (int i = 0; i < n; i++)
        out[i / 256] += in[i];
}

LOOP(double_potential)
{
    for (int body = 0; body < n; body++) {
        double own = in[body], sum = 0;
        for (int i = 0; i < n; i++)
            sum += 1 / sqrt((in[i] - own) * (in[i] - own) + 0.01);
        out[body] = (float)sum;
    }
}

LOOP(library_calls)
{
    for (int i = 0; i < n; i++)
        out[i] = expf(in[i]) * sinf(in[i]) + logf(in[i] + 1);
}
