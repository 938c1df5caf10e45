// The checks that posts take from the header of "CUDA by Example".
#pragma once
#include <stdio.h>
#include <stdlib.h>

inline void warpbox_handle(const char *problem, const char *file, int line)
{
    if (problem) {
        printf("%s:%d: %s\n", file, line, problem);
        exit(EXIT_FAILURE);
    }
}
inline const char *warpbox_problem(cudaError_t status) { return status ? cudaGetErrorString(status) : 0; }

#define HANDLE_ERROR(call) warpbox_handle(warpbox_problem(call), __FILE__, __LINE__)
#define HANDLE_NULL(pointer) warpbox_handle((pointer) ? 0 : "no host memory", __FILE__, __LINE__)

inline void *big_random_block(int bytes)
{
    unsigned char *block = (unsigned char *)malloc(bytes);
    HANDLE_NULL(block);
    for (int i = 0; i < bytes; i++)
        block[i] = rand();
    return block;
}
