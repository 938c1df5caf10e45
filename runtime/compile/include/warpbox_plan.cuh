// Support for the code that is generated from plan lines. runtime/plan/routine_abi.h is the host's side.
// That code comes after the user's macros, so the names that it uses end in an underscore.
#pragma once

struct __half;
struct __nv_bfloat16;

namespace warpbox
{

template <class A, class B> constexpr bool same = false;
template <class A> constexpr bool same<A, A> = true;

template <class T> struct Plain { using type = T; };
template <class T> struct Plain<const T> : Plain<T> {};
template <class T> struct Plain<volatile T> : Plain<T> {};
template <class T> struct Plain<const volatile T> : Plain<T> {};
template <class T> struct Plain<T &> : Plain<T> {};
template <class T> using plain_ = typename Plain<T>::type;

template <class T> struct Shape_ { using element_ = plain_<T>; static constexpr long long rows_ = 0; };
template <class T, unsigned long N> struct Shape_<T[N]> { using element_ = typename Shape_<T>::element_; static constexpr long long rows_ = N; };
template <class T> struct Shape_<T &> : Shape_<T> {};
template <class T> using element_ = typename Shape_<T>::element_;

template <class T, class... Any> constexpr bool among = (same<T, Any> || ...);

// A ScalarKind.
template <class T>
constexpr int kind = among<T, float, double> ? 'f'
                     : same<T, __half> ? 'h'
                     : same<T, __nv_bfloat16> ? 'b'
                     : among<T, bool, unsigned char, unsigned short, unsigned, unsigned long, unsigned long long> ? 'u'
                     : among<T, char, signed char, short, int, long, long long> || __is_enum(T) ? 'i'
                     : 'x';
template <class T> constexpr bool is_number = kind<T> != 'x';
template <class T> constexpr bool is_short_real = kind<T> == 'h' || kind<T> == 'b';
template <class T> constexpr bool is_real_ = kind<T> == 'f' || is_short_real<T>;

// The numbers of a scalar, an array, or a vector: a struct of x, y, z and w, all of one type.
template <class P, int N, bool Lettered> struct PartsAre { using part = plain_<P>; static constexpr int count = N; static constexpr bool lettered = Lettered; };
template <int N> struct Rank : Rank<N - 1> {};
template <> struct Rank<0> {};
template <class T, class X, class... Rest>
constexpr bool is_vector = is_number<plain_<X>> && (same<X, Rest> && ...) && sizeof(T) == sizeof(X) * (1 + sizeof...(Rest));
template <bool, class T> struct OnlyIf {};
template <class T> struct OnlyIf<true, T> { using type = T; };
template <class T, class X, class... Rest> using Vector = typename OnlyIf<is_vector<T, X, Rest...>, PartsAre<X, 1 + sizeof...(Rest), true>>::type;
template <class T> __device__ Vector<T, decltype(T::x), decltype(T::y), decltype(T::z), decltype(T::w)> parts_of(Rank<4>);
template <class T> __device__ Vector<T, decltype(T::x), decltype(T::y), decltype(T::z)> parts_of(Rank<3>);
template <class T> __device__ Vector<T, decltype(T::x), decltype(T::y)> parts_of(Rank<2>);
template <class T> __device__ Vector<T, decltype(T::x)> parts_of(Rank<1>);
template <class T> __device__ PartsAre<element_<T>, sizeof(T) / sizeof(element_<T>), false> parts_of(Rank<0>);
template <class T> using Parts = decltype(parts_of<plain_<T>>(Rank<4>()));

// Kind in bits 0 to 6, whether the parts are lettered in bit 7, a part's size from bit 8, their count from 32.
template <class T, class P = Parts<T>>
constexpr long long code_ = kind<typename P::part> | P::lettered << 7 | sizeof(typename P::part) << 8 | (long long)P::count << 32;

struct Fact_ {
    long long is_real_, integer;
    double real;
};

#ifdef WARPBOX_FACTS_ONLY

template <class... T> __device__ void pack_(T &...) {}

#else

// Where this thread's launch arguments go.
static __shared__ char *packed_[128];

template <class T> __device__ void pack_one(char *to, unsigned long &at, const volatile T &argument)
{
    at = (at + alignof(T) - 1) / alignof(T) * alignof(T);
    for (unsigned long byte = 0; byte < sizeof(T); byte++)
        to[at++] = ((const char *)&argument)[byte];
}

template <class... T> __device__ void pack_(T &...arguments)
{
    unsigned long at = 0;
    char *to = packed_[threadIdx.x];
    (pack_one(to, at, arguments), ...);
    asm volatile(""); // an effect, so that even a call with no arguments stays in the PTX
}

// For a kernel whose body a macro wrote, and that so could not be made to pack for itself.
template <class... T> struct Packer {
    __device__ void operator()(T... arguments) const { pack_(arguments...); }
};
template <class... T> __device__ Packer<T...> packer_for(void (*)(T...));

struct Mismatch {
    long long part, offset, got_code, want_code;
    unsigned long long got, want;
};

struct Sweep_ {
    long long first, end_, per_block, columns_;
    unsigned long long seed;
    double tolerance, mean;
    double *sums;       // one for each warp, if this sweep is to find the mean of abs(want)
    unsigned *failures; // a bit for each element, if it is to compare
    Mismatch *mismatch; // if it is to describe one element
};

// Each block takes one stretch of the elements.
struct Walk_ {
    const Sweep_ &sweep;
    long long index_, end_;
    unsigned calls = 0;
    double sum = 0;

    __device__ explicit Walk_(const Sweep_ &sweep) : sweep(sweep)
    {
        long long first = sweep.first + blockIdx.x * sweep.per_block;
        index_ = first + threadIdx.x;
        end_ = first + sweep.per_block < sweep.end_ ? first + sweep.per_block : sweep.end_;
    }

    __device__ void next_()
    {
        index_ += blockDim.x;
        calls = 0;
    }

    // SplitMix64's finaliser, cut to the bits that the type holds so that it never rounds up to 1.
    template <class T> __device__ auto random()
    {
        unsigned long long bits = sweep.seed + index_ * 0x9E3779B97F4A7C15ull + ++calls * 0xD1B54A32D192ED03ull;
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9ull;
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EBull;
        bits ^= bits >> 31;
        if constexpr (same<typename Parts<T>::part, double>)
            return (bits >> 11) * 0x1p-53;
        else
            return unsigned(bits >> 40) * 0x1p-24f;
    }

    __device__ void store_sum_()
    {
        if (!sweep.sums)
            return;
        for (int distance = 16; distance; distance /= 2)
            sum += __shfl_down_sync(~0u, sum, distance);
        if (threadIdx.x % 32 == 0)
            sweep.sums[(blockIdx.x * blockDim.x + threadIdx.x) / 32] = sum;
    }
};

template <class T, class V> __device__ T convert(V value)
{
    if constexpr (!same<T, V> && (is_short_real<T> || is_short_real<V>))
        return T(float(value));
    else
        return T(value);
}

template <class T, class V> __device__ void assign_(T &target, const V &value)
{
    using Part = typename Parts<T>::part;
    if constexpr (is_number<V> && is_number<Part>) {
        for (int part = 0; part < Parts<T>::count; part++)
            ((Part *)&target)[part] = convert<Part>(value);
    } else {
        target = value;
    }
}

template <class T> __device__ unsigned long long bits_of(T value)
{
    unsigned long long bits = 0;
    memcpy(&bits, &value, sizeof value);
    return bits;
}

template <class T> __device__ bool is_poison(T value)
{
    constexpr unsigned long long poison = WARPBOX_POISON * 0x100000001ull;
    return bits_of(value) == poison >> (64 - 8 * sizeof value) || (sizeof value == 2 && bits_of(value) == (poison & 0xFFFF));
}

template <bool Approximate, class T, class V> __device__ bool matches(T got, V want, const Sweep_ &sweep)
{
    if constexpr (!Approximate && !is_real_<T> && !is_real_<V>) {
        return got == want;
    } else {
        double a = convert<double>(got), b = convert<double>(want);
        if (b != b)
            return a != a && !is_poison(got);
        if (a == b || !Approximate || b - b != 0)
            return a == b;
        double usual = kind<T> == 'h' ? 4e-3 : kind<T> == 'b' ? 3e-2 : same<T, float> ? 1e-4 : same<T, double> ? 1e-10 : 0;
        return fabs(a - b) <= (sweep.tolerance < 0 ? usual : sweep.tolerance) * (fabs(b) + sweep.mean);
    }
}

template <bool Approximate, class T, class V> __device__ void check_(Walk_ &walk, const void *buffer, const T &element_, const V &value)
{
    using Got = typename Parts<T>::part;
    using Given = typename Parts<V>::part;
    constexpr int count = Parts<T>::count;
    static_assert(is_number<Got>, "warpbox: An expect compares numbers and vectors: name one field, as in `expect p.mass == ...`.");
    static_assert(is_number<Given> && (is_number<V> || Parts<V>::count == count), "warpbox: The expected value must be a number, or a vector as long as the element.");
    if constexpr (is_number<Got> && is_number<Given>) {
        const Sweep_ &sweep = walk.sweep;
        for (int part = 0; part < count; part++) {
            const Got &got = ((const Got *)&element_)[part];
            Given given = ((const Given *)&value)[is_number<V> ? 0 : part];
            // `==` holds a float to the value as the buffer would store it, so that 0.1 equals 0.1f.
            auto want = [&] {
                if constexpr (!Approximate && is_real_<Got>)
                    return convert<Got>(given);
                else
                    return given;
            }();
            if (Approximate && sweep.sums) {
                double size = fabs(convert<double>(want));
                walk.sum += size - size == 0 ? size / count : 0;
            } else if (!matches<Approximate>(got, want, sweep)) {
                if (sweep.mismatch)
                    *sweep.mismatch = {part, (const char *)&got - (const char *)buffer, code_<T>, code_<decltype(want)>, bits_of(got), bits_of(want)};
                else
                    atomicOr(&sweep.failures[walk.index_ / 32], 1u << walk.index_ % 32);
                return;
            }
        }
    }
}

#endif

} // namespace warpbox
