#include <cub/block/block_reduce.cuh>
#include <iostream>
#include <string>
#include <vector>
class Sim;
__global__ void step(Sim s);
struct Params {
    int n;
    float dt;
    Params() : n(2), dt(0.5f) {}
};
template <typename T> struct View {
    T *p;
    int n;
    View(T *p, int n);
    __device__ T &operator[](int i) const;
    void dump() const;
};
template <typename T> View<T>::View(T *p, int n) : p(p), n(n) {}
template <typename T> __device__ T &View<T>::operator[](int i) const
{
    return p[i];
}
template <typename T> void View<T>::dump() const
{
    std::cout << p[0] << "\n";
}
class Sim
{
  public:
    Sim();
    void run();
    friend __global__ void step(Sim s);
    friend std::ostream &operator<<(std::ostream &, const Sim &);

  private:
    __device__ void go();
    Params q;
    View<float> v;
};
Sim::Sim() : v(nullptr, 1)
{
    cudaMallocManaged(&v.p, 4);
}
using Reduce = cub::BlockReduce<float, 32>;
__device__ void Sim::go()
{
    __shared__ Reduce::TempStorage t;
    float s = Reduce(t).Sum(q.dt);
    if (!threadIdx.x)
        v[0] = s;
}
__global__ void step(Sim s)
{
    s.go();
}
void Sim::run()
{
    step<<<1, 32>>>(*this);
    cudaDeviceSynchronize();
    v.dump();
}
int main()
{
    Sim().run();
}
