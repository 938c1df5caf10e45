// What nvcc gives device code without any include, and NVRTC does not. Every compile reads this, so it
// holds no more than that: a name that nvcc leaves free, such as uint32_t or FLT_MAX, stays free.
#pragma once

#include <limits.h>
#include <math.h>
#include <stddef.h>

// Older libcu++ includes its own files as "cstddef" and the like. NVRTC hands it ours, which pass it on.
#if __CUDACC_VER_MAJOR__ == 12 && __CUDACC_VER_MINOR__ < 6 && __has_include(<cuda/std/version>)
#define __WARPBOX_HIDES_LIBCUDACXX 1
#endif
// It also defines offsetof anew, in a file whose name and place change with each version.
#if __CUDACC_VER_MAJOR__ == 12 && __CUDACC_VER_MINOR__ < 8
#pragma nv_diag_suppress bad_macro_redef
#endif

#define EOF (-1)
#define EXIT_FAILURE 1
#define EXIT_SUCCESS 0
#define RAND_MAX 2147483647
#define CLOCKS_PER_SEC 1000000L

typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
typedef long ssize_t;
typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
// Not glibc's `long`: under NVRTC the toolkit's own headers declare this type, and as `long long`.
typedef long long int64_t;

namespace std {
using ::free, ::malloc, ::labs, ::llabs;
}
