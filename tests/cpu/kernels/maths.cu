// The maths library. Its functions start from approximate instructions, and differ between toolkits.
#include "suite.cuh"

#define BOTH(function, ...)                                                              \
    PUT_NEAR(#function "f", 0x1p-21, 0x1p-147, function##f(__VA_ARGS__(f32)))            \
    PUT_NEAR(#function, 0x1p-50, 0x1p-1072, function(__VA_ARGS__(f64)))
#define ONE(T) in_##T(0)
#define TWO(T) in_##T(0), in_##T(1)
#define SCALED(T) in_##T(0), int(in_count(1)) * 9 - 300
#define F1(function) BOTH(function, ONE)
#define F2(function) BOTH(function, TWO)

SUITE
{
    F1(sqrt) F1(rsqrt) F1(cbrt) F1(rcbrt) F1(exp) F1(exp2) F1(exp10) F1(expm1)
    F1(log) F1(log2) F1(log10) F1(log1p) F1(logb) F1(sin) F1(cos) F1(tan)
    F1(sinpi) F1(cospi) F1(asin) F1(acos) F1(atan) F1(sinh) F1(cosh) F1(tanh)
    F1(asinh) F1(acosh) F1(atanh) F1(erf) F1(erfc) F1(erfinv) F1(erfcinv) F1(erfcx)
    F1(normcdf) F1(normcdfinv) F1(tgamma) F1(lgamma) F1(round) F1(rint) F1(nearbyint) F1(ceil)
    F1(floor) F1(trunc)
    F2(pow) F2(atan2) F2(hypot) F2(rhypot) F2(fmod) F2(remainder) F2(fdim) F2(fmin)
    F2(fmax) F2(copysign) F2(nextafter)
    BOTH(ldexp, SCALED)
    EXACT(ilogbf(in_f32(0))) EXACT(llround(in_f64(0))) EXACT(lrintf(in_f32(0)))
    NEAR(0, 0x1p-21, j0f(in_range(0, 20))) NEAR(0, 0x1p-50, j1(f64(in_range(0, 20))))
    NEAR(0x1p-21, 0x1p-21, __expf(in_range(0, 20))) NEAR(0x1p-21, 0x1p-21, __logf(in_f32(0)))
    NEAR(0x1p-19, 0, __powf(in_range(0, 1) + 2, in_range(1, 3)))
}
