// hello: every thread says who it is.
// Try a grid of 5, or a block of 40: in what order do the lines come?
//@ launch hello<<<2, 4>>>()
#include <stdio.h>

__global__ void hello()
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    printf("thread %d of block %d is number %d\n", threadIdx.x,
           blockIdx.x, i);
}
