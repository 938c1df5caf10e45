#include <cub/cub.cuh>

#include "suite.cuh"

#define WITH(name, ...)                                   \
    __shared__ __VA_ARGS__::TempStorage name##_storage;   \
    __VA_ARGS__ name(name##_storage);

SUITE
{
    u32 value = in_u32(0), result;
    WITH(reduce, cub::BlockReduce<u64, BLOCK>)
    u64 total = reduce.Sum(in_u64(0));
    PUT("BlockReduce", threadIdx.x ? 0 : total)
    WITH(scan, cub::BlockScan<u32, BLOCK>)
    scan.ExclusiveSum(value, result);
    PUT("BlockScan", result)
    WITH(sort, cub::BlockRadixSort<f32, BLOCK, 2, int>)
    f32 keys[2] = {in_range(0, 100), in_range(1, 100)};
    int origins[2] = {int(me()), -int(me())};
    sort.Sort(keys, origins);
    PUT("BlockRadixSort keys", keys[1]) PUT("BlockRadixSort values", origins[0])
    WITH(histogram, cub::BlockHistogram<unsigned char, BLOCK, 2, BLOCK>)
    __shared__ u32 bins[BLOCK];
    unsigned char samples[2] = {(unsigned char)value, (unsigned char)random_bits(1)};
    histogram.Histogram(samples, bins);
    __syncthreads();
    PUT("BlockHistogram", bins[threadIdx.x])
    WITH(exchange, cub::BlockExchange<int, BLOCK, 2>)
    exchange.BlockedToStriped(origins, origins);
    PUT("BlockExchange", origins[1])

    __shared__ cub::WarpScan<int>::TempStorage scans[BLOCK / 32];
    __shared__ cub::WarpReduce<f32, 8>::TempStorage sums[BLOCK / 8];
    int running;
    cub::WarpScan<int>(scans[threadIdx.x / 32]).InclusiveSum(value % 1000, running);
    f32 sum = cub::WarpReduce<f32, 8>(sums[threadIdx.x / 8]).Sum(f32(value % 64));
    PUT("WarpScan", running) PUT("WarpReduce", threadIdx.x % 8 ? 0 : sum)
}
