#pragma once

// For a loop over a whole buffer: compiled once for each width of vector, and chosen at load time.
#if defined(__x86_64__) && !defined(__clang__)
#define VECTORIZED __attribute__((target_clones("avx2", "default"), optimize("O3")))
#else
#define VECTORIZED
#endif
