// Uses the C and C++ headers, which the test includes before it.
static_assert(UINT64_MAX == ~0ull && INT32_MIN + INT32_MAX == -1 && SIZE_MAX == ~size_t(0), "stdint");
static_assert(UINT64_C(1) << 40 == 1099511627776 && sizeof(std::uintptr_t) == sizeof(void *), "stdint");
static_assert(1 + FLT_EPSILON > 1 && 1 + FLT_EPSILON / 2 == 1 && 1 + DBL_EPSILON / 2 == 1, "epsilon");
static_assert(FLT_MAX == 3.402823466e38f && FLT_MIN == 1.175494351e-38f && DBL_MAX > 1.797e308, "float");

using std::numeric_limits;
static_assert(numeric_limits<int>::min() == INT_MIN && numeric_limits<int>::max() == INT_MAX, "int");
static_assert(numeric_limits<uint8_t>::max() == 255 && numeric_limits<uint64_t>::min() == 0, "unsigned");
static_assert(numeric_limits<int8_t>::lowest() == -128 && numeric_limits<long>::digits10 == 18, "signed");
static_assert(numeric_limits<float>::lowest() == -FLT_MAX && numeric_limits<bool>::max(), "others");
static_assert(numeric_limits<double>::infinity() > DBL_MAX, "infinity");

static_assert(std::is_same_v<std::decay_t<const int (&)[3]>, const int *>, "decay");
static_assert(std::is_same_v<std::make_unsigned_t<long long>, unsigned long long>, "make_unsigned");
static_assert(std::is_same_v<std::common_type_t<char, int, float>, float>, "common_type");
static_assert(std::is_same_v<std::remove_pointer_t<float *const>, float>, "remove_pointer");
static_assert(std::is_signed_v<float> && !std::is_signed_v<float4> && std::is_unsigned_v<size_t>, "signs");
static_assert(std::is_integral<const short>::value && !std::is_pointer_v<int> && std::is_const_v<const int>, "");
static_assert(std::is_convertible_v<int, float> && !std::is_convertible_v<int *, float *>, "convertible");
static_assert(std::is_same_v<std::make_index_sequence<3>, std::index_sequence<0, 1, 2>>, "sequence");
static_assert(std::clamp(9, 1, 5) == 5 && std::min({4, 2, 3}) == 2 && std::max({4, 6, 3}) == 6, "algorithm");
static_assert(std::make_pair(1, 2.f) < std::make_pair(1, 3.f), "pair");

using namespace std;

__global__ void standard(float *out, uint64_t count)
{
    assert(count > 0);
    std::swap(out[0], out[1]);
    std::memcpy(out + 2, out, sizeof *out);
    out[3] = std::max(out[0], out[1]) + min(1, (int)count) + std::expf(out[2]) + std::clock() + CUDA_VERSION;
    out[4] = isinf(out[5]) ? NAN : -INFINITY;
    std::printf("%" PRIu64 "\n", count);
}
