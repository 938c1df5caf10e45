// One warp at a time, in the patterns that tell the rules of sectors and banks apart.
//@ buffer float4 x[2048] = make_float4(i, 0, 0, 0)
//@ buffer float4 y[2048]
//@ buffer int bins[2048] = 0
//@ launch through_shared<char, ROW><<<1, 32>>>(x, y)
//@ launch through_shared<char, STRIDE_32><<<1, 32>>>(x, y)
//@ launch through_shared<char, SCATTERED><<<16, 32>>>(x, y)
//@ launch through_shared<float, ROW><<<1, 32>>>(x, y)
//@ launch through_shared<float, SHIFTED><<<1, 32>>>(x, y)
//@ launch through_shared<float, STRIDE_2><<<1, 32>>>(x, y)
//@ launch through_shared<float, STRIDE_32><<<1, 32>>>(x, y)
//@ launch through_shared<float, STRIDE_33><<<1, 32>>>(x, y)
//@ launch through_shared<float, SAME><<<1, 32>>>(x, y)
//@ launch through_shared<float, PAIRS><<<1, 32>>>(x, y)
//@ launch through_shared<float, QUADS><<<1, 32>>>(x, y)
//@ launch through_shared<float, HALVES><<<1, 32>>>(x, y)
//@ launch through_shared<float, FIRST_HALF><<<1, 32>>>(x, y)
//@ launch through_shared<float, EVEN_LANES><<<1, 32>>>(x, y)
//@ launch through_shared<float, SCATTERED><<<16, 32>>>(x, y)
//@ launch through_shared<float, CROWDED><<<16, 32>>>(x, y)
//@ launch through_shared<float2, ROW><<<1, 32>>>(x, y)
//@ launch through_shared<float2, SHIFTED><<<1, 32>>>(x, y)
//@ launch through_shared<float2, STRIDE_2><<<1, 32>>>(x, y)
//@ launch through_shared<float2, STRIDE_32><<<1, 32>>>(x, y)
//@ launch through_shared<float2, STRIDE_33><<<1, 32>>>(x, y)
//@ launch through_shared<float2, SAME><<<1, 32>>>(x, y)
//@ launch through_shared<float2, PAIRS><<<1, 32>>>(x, y)
//@ launch through_shared<float2, QUADS><<<1, 32>>>(x, y)
//@ launch through_shared<float2, HALVES><<<1, 32>>>(x, y)
//@ launch through_shared<float2, FIRST_HALF><<<1, 32>>>(x, y)
//@ launch through_shared<float2, EVEN_LANES><<<1, 32>>>(x, y)
//@ launch through_shared<float2, SCATTERED><<<16, 32>>>(x, y)
//@ launch through_shared<float2, CROWDED><<<16, 32>>>(x, y)
//@ launch through_shared<float4, ROW><<<1, 32>>>(x, y)
//@ launch through_shared<float4, SHIFTED><<<1, 32>>>(x, y)
//@ launch through_shared<float4, STRIDE_2><<<1, 32>>>(x, y)
//@ launch through_shared<float4, STRIDE_32><<<1, 32>>>(x, y)
//@ launch through_shared<float4, STRIDE_33><<<1, 32>>>(x, y)
//@ launch through_shared<float4, SAME><<<1, 32>>>(x, y)
//@ launch through_shared<float4, PAIRS><<<1, 32>>>(x, y)
//@ launch through_shared<float4, QUADS><<<1, 32>>>(x, y)
//@ launch through_shared<float4, HALVES><<<1, 32>>>(x, y)
//@ launch through_shared<float4, FIRST_HALF><<<1, 32>>>(x, y)
//@ launch through_shared<float4, EVEN_LANES><<<1, 32>>>(x, y)
//@ launch through_shared<float4, SCATTERED><<<16, 32>>>(x, y)
//@ launch through_shared<float4, CROWDED><<<16, 32>>>(x, y)
//@ launch add_atomically<ROW><<<1, 32>>>(bins)
//@ launch add_atomically<SAME><<<1, 32>>>(bins)
//@ launch add_atomically<STRIDE_32><<<1, 32>>>(bins)
//@ launch add_atomically<CROWDED><<<1, 32>>>(bins)
//@ launch through_local<SAME><<<1, 32>>>(bins, 0)
//@ launch through_local<ROW><<<1, 32>>>(bins, 0)
//@ launch through_local<PAIRS><<<1, 32>>>(bins, 0)
enum Pattern { ROW, SHIFTED, STRIDE_2, STRIDE_32, STRIDE_33, SAME, PAIRS,
               QUADS, HALVES, FIRST_HALF, EVEN_LANES, SCATTERED, CROWDED };

// Negative for a lane that sits out.
__device__ int element(Pattern pattern)
{
    int lane = threadIdx.x;
    unsigned hash = (blockIdx.x * 32 + lane + 1) * 2654435761u;
    hash = (hash ^ hash >> 15) * 2246822519u >> 16;
    switch (pattern) {
    case ROW: return lane;
    case SHIFTED: return lane + 1;
    case STRIDE_2: return lane * 2;
    case STRIDE_32: return lane * 32;
    case STRIDE_33: return lane * 33;
    case SAME: return 5;
    case PAIRS: return lane / 2;
    case QUADS: return lane / 4 * 2 + lane % 2;
    case HALVES: return lane % 16;
    case FIRST_HALF: return lane < 16 ? lane : -1;
    case EVEN_LANES: return lane % 2 ? -1 : lane / 2;
    case SCATTERED: return hash % 2048;
    default: return hash % 48 - 8;
    }
}

template <class T, Pattern PATTERN> __global__ void through_shared(const void *x, void *y)
{
    __shared__ T tile[2048];
    int at = element(PATTERN);
    if (at >= 0)
        tile[at] = ((const T *)x)[at];
    __syncthreads();
    if (at >= 0)
        ((T *)y)[at] = tile[at];
}

template <Pattern PATTERN> __global__ void add_atomically(int *bins)
{
    __shared__ int tile[2048];
    int at = element(PATTERN) + bins[2047];
    if (at >= 0)
        atomicAdd(&bins[at], atomicAdd(&tile[at], at));
}

template <Pattern PATTERN> __global__ void through_local(int *bins, int zero)
{
    int own[64];
    own[element(PATTERN)] = threadIdx.x;
    bins[threadIdx.x] = own[element(PATTERN) + zero];
}
