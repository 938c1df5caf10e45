#include <array>
#include <chrono>
#include <complex>
#include <iostream>
#include <limits>
#include <random>
#include <stdexcept>
#include <string>
#include <tuple>
#include <type_traits>
using Clock = std::chrono::high_resolution_clock;
using std::cout;
using std::endl;
using std::size_t;
using namespace std::chrono;
using namespace std::string_literals;
namespace fs = std::chrono;
constexpr int ceil_div(int a, int b)
{
    return (a + b - 1) / b;
}
constexpr auto N = ceil_div(100, 3);
template <class T> constexpr T one = T(1);
const std::string title = "t";
static std::mt19937 gen(1);
constexpr std::array<int, 2> sizes{1, 2};
const char *names[] = {"a", "b"};
struct CudaError : std::runtime_error {
    using std::runtime_error::runtime_error;
};
struct Timer {
    Clock::time_point t = Clock::now();
    double ms() const
    {
        return duration<double>(Clock::now() - t).count();
    }
};
template <class T, std::enable_if_t<std::is_floating_point_v<T>, int> = 0> __global__ void k(T *o)
{
    *o = one<T> + N;
}
template <class T, std::enable_if_t<std::is_integral<T>::value, int> = 0> __global__ void k(T *o)
{
    atomicAdd(o, 5);
}
template <class... A> __global__ void v(A... a)
{
    auto f = [&](int z) { return (z + ... + a); };
    printf("%d\n", f(1));
}
template <class K, class... A> void launch(K kernel, A... a)
{
    kernel<<<1, 1>>>(a...);
    if (cudaDeviceSynchronize())
        throw CudaError("x");
}
int main()
try {
    float *f;
    int *i;
    cudaMallocManaged(&f, 4);
    cudaMallocManaged(&i, 4);
    *i = 1;
    k<<<1, 1>>>(f);
    k<<<1, 1>>>(i);
    launch(v<int, int>, 2, 3);
    cout << *f << *i << title << sizes[1] << endl;
} catch (...) {
    return 1;
}
