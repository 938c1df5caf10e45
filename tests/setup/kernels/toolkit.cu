// Uses the toolkit's headers, which the test includes before it.
namespace cg = cooperative_groups;

__global__ void groups(int *out)
{
    __shared__ int staged[32];
    auto block = cg::this_thread_block();
    auto warp = cg::tiled_partition<32>(block);
    cg::memcpy_async(block, staged, out, sizeof staged);
    cg::wait(block);
    out[0] = cg::reduce(warp, staged[0], cg::plus<int>()) + cg::inclusive_scan(warp, staged[1]);
}

__global__ void tiles(const half *in, float *out, __nv_bfloat16 *small)
{
    using namespace nvcuda::wmma;
    fragment<matrix_a, 16, 16, 16, half, row_major> left;
    load_matrix_sync(left, in, 16);
    out[0] = __half2float(left.x[0]) + __bfloat162float(*small) + CUDART_PI_F;
}

__global__ void numbers(float *out, int *counter)
{
    curandState state;
    curand_init(1, 0, 0, &state);
    out[0] = curand_uniform(&state) + cuCabsf(make_cuFloatComplex(out[1], out[2]));
    out[1] = cuda::std::numeric_limits<float>::max() * cuda::std::pow(out[2], out[3]) + pow(2, *counter);
    cuda::atomic_ref<int, cuda::thread_scope_device>(*counter).fetch_add(1);
}

__global__ void collectives(int *out)
{
    using Reduce = cub::BlockReduce<int, 64>;
    using Scan = cub::WarpScan<int>;
    using Sort = cub::BlockRadixSort<int, 64, 1>;
    __shared__ Reduce::TempStorage for_reduce;
    __shared__ Scan::TempStorage for_scan;
    __shared__ Sort::TempStorage for_sort;
    int keys[1] = {Reduce(for_reduce).Sum(out[threadIdx.x])};
    Scan(for_scan).InclusiveSum(keys[0], keys[0]);
    Sort(for_sort).Sort(keys);
    out[threadIdx.x] = keys[0];
}

__global__ void Test(int) {}
