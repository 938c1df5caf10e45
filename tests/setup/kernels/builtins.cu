// nvcc compiles this with no include.
using namespace std;

// Names that nvcc leaves to the user.
typedef unsigned long uint64_t;
typedef unsigned char uchar;
typedef unsigned int uint;
const float FLT_MAX = 1;
struct Pair {
    char tag;
    double value;
};

static_assert(INT_MAX == 2147483647 && UINT_MAX + 1 == 0 && LONG_MIN < 0 && CHAR_BIT == 8, "limits");
static_assert(offsetof(Pair, value) == 8 && sizeof(int64_t) == 8 && sizeof(std::size_t) == 8, "sizes");
static_assert(M_PI > 3.14159 && M_PI < 3.1416 && -INFINITY < -3e38f, "constants");
static_assert(sizeof(pow(2, 3)) == 8 && sizeof(pow(2.f, 3.f)) == 4 && sizeof(std::sqrt(2.f)) == 4, "types");

__device__ float lowest = -INFINITY;

__global__ void use(float *out, uint n, ushort s, ssize_t at)
{
    assert(out != NULL);
    out[at] = pow(2, n) + pow(out[0], 0.5) + std::pow(s, 2) + std::abs(out[1]) + sqrt(out[2]) + lowest +
              (std::isnan(out[3]) ? NAN : HUGE_VALF) + max(n, 1u) / (float)RAND_MAX + FLT_MAX;
}
