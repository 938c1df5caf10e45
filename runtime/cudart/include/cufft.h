// Many programs include the library only for its complex type, and a fetched toolkit lacks the library.
#pragma once

#if __has_include_next(<cufft.h>)
#include_next <cufft.h>
#else
#include <cuComplex.h>

typedef float cufftReal;
typedef double cufftDoubleReal;
typedef cuComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;
#define cufftHandle _Pragma("GCC error \"this toolkit has no cuFFT: install it, or name a whole toolkit in CUDA_HOME\"") int
#endif
