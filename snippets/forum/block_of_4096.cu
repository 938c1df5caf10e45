// block_of_4096: "my kernel does nothing, and there is no error".
// A block holds 1024 threads at most. A larger launch is refused, and
// only cudaGetLastError() says so: the next synchronisation succeeds.
// Cure: more blocks of fewer threads, <<<cover(n), 256>>>.
//@ let n = 4096
//@ buffer int x[n] = 0
//@ launch number<<<1, n>>>(x)
//@ expect x == i
__global__ void number(int *x)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    x[i] = i;
}
