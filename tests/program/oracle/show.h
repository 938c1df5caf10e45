#pragma once
#include <stdio.h>

// The call's own status, and then what cudaGetLastError makes of it.
#define SHOW(call)                                                                     \
    do {                                                                               \
        cudaError_t own = (call);                                                      \
        printf("%s: %s, %d\n", #call, cudaGetErrorName(own), (int)cudaGetLastError()); \
    } while (0)
#define SHOW_LAST(what) printf("%s: %s\n", what, cudaGetErrorName(cudaGetLastError()))
