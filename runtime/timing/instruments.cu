// The kernels that bench needs for itself. instruments.c launches them.

// Reading leaves L2 full of clean lines. After writing, the next kernel would pay to write them back.
extern "C" __global__ void read_all(const uint4 *memory, unsigned long long count, unsigned *never)
{
    unsigned folded = 0;
#pragma unroll 4
    for (unsigned long long i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
        uint4 four = memory[i];
        folded ^= four.x ^ four.y ^ four.z ^ four.w;
    }
    if (folded == 0x5EED5EED)
        *never = folded;
}

// 256 multiply-adds a round, in eight chains that do not wait for each other.
extern "C" __global__ void multiply_add(int rounds, float factor, float *never)
{
    float chains[8], sum = 0;
    for (int k = 0; k < 8; k++)
        chains[k] = threadIdx.x + k;
#pragma unroll 1
    for (int round = 0; round < rounds; round++)
#pragma unroll
        for (int k = 0; k < 256; k++)
            chains[k % 8] = fmaf(chains[k % 8], factor, 1.0f);
    for (int k = 0; k < 8; k++)
        sum += chains[k];
    if (sum < 0)
        *never = sum;
}

extern "C" __global__ void spin(long long cycles)
{
    for (long long start = clock64(); clock64() - start < cycles;)
        ;
}

// Sets verdict[0] if the two differ, and verdict[1] if the first holds anything but poison.
extern "C" __global__ void compare(const unsigned char *before, const unsigned char *after,
                                   unsigned long long bytes, unsigned poison, unsigned *verdict)
{
    bool differs = false, is_written = false;
    unsigned long long first = blockIdx.x * blockDim.x + threadIdx.x;
    for (unsigned long long i = first; i < bytes / 4; i += gridDim.x * blockDim.x) {
        unsigned word = ((const unsigned *)before)[i];
        differs |= word != ((const unsigned *)after)[i];
        is_written |= word != poison;
    }
    if (first < bytes % 4) {
        unsigned char byte = before[bytes / 4 * 4 + first];
        differs |= byte != after[bytes / 4 * 4 + first];
        is_written |= byte != (poison >> 8 * first & 0xFF);
    }
    if (__syncthreads_or(differs) && threadIdx.x == 0)
        verdict[0] = 1;
    if (__syncthreads_or(is_written) && threadIdx.x == 0)
        verdict[1] = 1;
}
