#define TILE 16
struct Pair { float a; int b[2]; };
__constant__ float weights[2][4];
__device__ int total;
template <int N> __global__ void k(float *x, Pair *p, int n) {}
//@ options -use_fast_math
//@ let n = (1 << 10) / TILE % 100 + sizeof(Pair) * 2
//@ let r = n > 3 && !on_gpu ? sqrt(2.0) : -(float)max(n, sm_count)
//@ buffer float x[n][TILE] = row * r + col
//@ buffer Pair p[sizeof(x) / sizeof(x[0])]
//@ buffer float weights[2][4] = random()
//@ pinned double h[n] = file("h.npy")
//@ pageable unsigned char g[ceil(r * r)] = i
//@ stream a nonblocking
//@ stream s[2]
//@ repeat 2 as j
//@   wait e[j] on s[j ^ 1]
//@   launch k<j><<<cover(n, 2), dim3(8, 2), block.x * 4, s[j]>>>(x + j, &p[1], grid.x)
//@   record e[j] on s[j]
//@ end
//@ copy h + 1, &x[2], 8 on a
//@ memset total, 0xff, 4 on default
//@ elapsed e[0], e[1]
//@ sleep 0.5
//@ sync a
//@ expect p.a ~= x[i] within 1e-3
//@ expect total == ~0
