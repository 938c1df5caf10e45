// Many ways of writing a launch, in one program.
#include <cstdint>
#include <iostream>
#include <vector>
#include "styles.cuh"
using namespace std;

#define LAUNCH(name, n, ...) name##_kernel<<<((n) + 31) / 32, 32>>>(__VA_ARGS__)
#ifdef __CUDACC__
#define BOTH __host__ __device__
#else
#define BOTH
#endif

int index_of_last = 3, error = 1; // the C library has an `error` too
__constant__ int offsets[2];
static __device__ int total;
__managed__ int seen = 5, others[2];

struct Scale {
    float by;
    Scale(float by) : by(by) { cout << "made " << seen << endl; }
    BOTH float operator()(float x) const { return x * by + where(); }
    BOTH static int where()
    {
#ifdef __CUDA_ARCH__
        return 1;
#else
        return 0;
#endif
    }
    __device__ int lane() const { return threadIdx.x % 32; }
} doubled(2);

template <class T, class F> __global__ void apply(T *x, F f) { x[threadIdx.x] = f(x[threadIdx.x]) + f.lane(); }
template <int N> __global__ void add(int *x) { *x += N; }
template <int N> __global__ void add(int *x, int times) { *x += N * times; }
__global__ void set(int *x, int to = 7) { *x = to; }
__global__ void set(float *x) { x[threadIdx.x] = threadIdx.x; }
__global__ void wide_kernel(int *x, int64_t by, uint64_t) { if (threadIdx.x == 0) *x += by >> 32; }
namespace outer { namespace { static __global__ void hidden(int *x) { total = *x + offsets[1]; seen++; others[1] = 9; } } }
extern "C" __global__ void plain(const int *from, int *to) { *to = *from * 2; }

template <class T> void fill(T *x) { set<<<1, 4>>>(x); }

int main(int argc, char **argv)
{
    int *x, *y, host;
    float *f;
    cudaMalloc((void **)&x, sizeof(int)); cudaMalloc(reinterpret_cast<void **>(&y), sizeof(int));
    cudaMalloc(&f, 4 * sizeof(float));
    const int pair[] = {100, 200};
    cudaMemcpyToSymbol(offsets, pair, sizeof pair);

    set << <1, 1 >> > (x);
    if (index_of_last > 1 + error) add<3><<<1, 1>>>(x); else add<4><<<1, 1>>>(x);
    add<(8 >> 1)><<<dim3(1, 1),
                   1>>>(x, 10);
    LAUNCH(wide, 1, x, 5ll << 32, 0);
    void (*chosen[])(const int *, int *) = {plain};
    (*chosen[0])<<<1, 1>>>(x, y);
    ::outer::hidden<<<1, 1>>>(y);
    in_header::triple<<<1, 1>>>(y);
    fill(f);
    apply<<<1, 4>>>(f, doubled);

    vector<float> result(4);
    cudaMemcpy(result.data(), f, 4 * sizeof(float), cudaMemcpyDeviceToHost);
    for (float value : result)
        cout << value << ' ';
    cudaMemcpyFromSymbol(&host, total, sizeof host);
    cout << host << ' ' << in_header::fetch(y) << ' ' << seen << ' ' << others[1] << ' ' << doubled(1) << ' '
         << min(1, 2u) << ' ' << max(1.5f, 1.0) << ' ' << rsqrtf(4) << ' ' << argc << ' ' << __LINE__ << endl;
    exit(cudaDeviceReset());
}
