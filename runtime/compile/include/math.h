// NVRTC has the functions; this adds the constants and the std:: names.
#pragma once

#define M_E 2.7182818284590452354
#define M_LOG2E 1.4426950408889634074
#define M_LOG10E 0.43429448190325182765
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440

// These two built-in floats are constant expressions, unlike __int_as_float.
#define INFINITY __INFINITY__
#define NAN __NAN__
#define HUGE_VALF __INFINITY__
#define HUGE_VAL ((double)__INFINITY__)
#define MAXFLOAT 0x1.fffffep127f

// pow(2, n) and pow(x, 0.5), which are ambiguous without it. In a namespace of its own it stays out of
// libcu++, which takes ::pow and adds a like template.
namespace __warpbox_math {
template <class Base, class Power, class = decltype(Base() * 1.0 + Power() * 1.0),
          class = char[!__is_class(Base) && !__is_class(Power) ? 1 : -1]>
__device__ inline double pow(Base base, Power power)
{
    return ::pow((double)base, (double)power);
}
} // namespace __warpbox_math
using namespace __warpbox_math;

namespace std {
using __warpbox_math::pow;
using ::abs, ::acos, ::acosh, ::asin, ::asinh, ::atan, ::atan2, ::atanh, ::cbrt, ::ceil, ::copysign, ::cos,
    ::cosh, ::erf, ::erfc, ::exp, ::exp2, ::expm1, ::fabs, ::fdim, ::floor, ::fma, ::fmax, ::fmin, ::fmod,
    ::frexp, ::hypot, ::ilogb, ::isfinite, ::isinf, ::isnan, ::ldexp, ::lgamma, ::llrint, ::llround, ::log,
    ::log10, ::log1p, ::log2, ::logb, ::lrint, ::lround, ::modf, ::nan, ::nearbyint, ::nextafter, ::pow,
    ::remainder, ::remquo, ::rint, ::round, ::scalbln, ::scalbn, ::signbit, ::sin, ::sinh, ::sqrt, ::tan,
    ::tanh, ::tgamma, ::trunc;
using ::fmaxf, ::fminf;
} // namespace std

// NVRTC 12.1 declares pow with an int exponent, and powi, but has no code for either and takes none.
#if __CUDACC_VER_MAJOR__ == 12 && __CUDACC_VER_MINOR__ < 2
extern "C" __device__ double __nv_powi(double, int);
extern "C" __device__ float __nv_powif(float, int);
template <class Base, class Power, class = char[!__is_class(Base) && !__is_class(Power) ? 1 : -1]>
__device__ inline double __warpbox_pow(Base base, Power power) { return ::pow((double)base, (double)power); }
__device__ inline double __warpbox_pow(double base, double power) { return ::pow(base, power); }
__device__ inline float __warpbox_pow(float base, float power) { return ::pow(base, power); }
__device__ inline double __warpbox_pow(double base, int power) { return __nv_powi(base, power); }
__device__ inline float __warpbox_pow(float base, int power) { return __nv_powif(base, power); }
namespace std { using ::__warpbox_pow; }
namespace cuda { namespace std { using ::__warpbox_pow; } }
#define pow(...) __warpbox_pow(__VA_ARGS__)
#define powi(...) __warpbox_powi(__VA_ARGS__)
#define powif(...) __warpbox_powif(__VA_ARGS__)
#endif
