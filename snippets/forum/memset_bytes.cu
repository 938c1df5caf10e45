// memset_bytes: "I set my array to 1, and it holds 16843009".
// cudaMemset sets each byte, so each int becomes 0x01010101. Only
// values whose bytes are all alike, such as 0 and -1, come out right.
// Press Enter on x in Results, then x for hex.
// Cure: in place of the memset, `launch fill<<<4, 256>>>(x, 1)`.
//@ buffer int x[1024]
//@ memset x, 1
//@ expect x == 1
__global__ void fill(int *x, int value)
{
    x[blockIdx.x * blockDim.x + threadIdx.x] = value;
}
