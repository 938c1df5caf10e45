// What each kernel of kernels.cu works out, as a plain loop on one core.
#pragma once

typedef void Loop(const float *in, float *out, int n);

Loop saxpy, tiled_product, collatz, insertion_sort, histogram, shuffle_scan, tree_sum, double_potential,
    library_calls;
