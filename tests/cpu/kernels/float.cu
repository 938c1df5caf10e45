#include "suite.cuh"

#define COMPARISONS(t, T)                                                                                     \
    COMPARE("setp.eq" t, T) COMPARE("setp.ne" t, T) COMPARE("setp.lt" t, T) COMPARE("setp.le" t, T)           \
    COMPARE("setp.gt" t, T) COMPARE("setp.ge" t, T) COMPARE("setp.equ" t, T) COMPARE("setp.neu" t, T)         \
    COMPARE("setp.ltu" t, T) COMPARE("setp.leu" t, T) COMPARE("setp.gtu" t, T) COMPARE("setp.geu" t, T)       \
    COMPARE("setp.num" t, T) COMPARE("setp.nan" t, T)

#define ARITHMETIC(t, T)                                                                                      \
    ROUNDED(OP2, "add", t, T, T, T) ROUNDED(OP2, "sub", t, T, T, T) ROUNDED(OP2, "mul", t, T, T, T)           \
    ROUNDED(OP2, "div", t, T, T, T) ROUNDED(OP3, "fma", t, T, T, T, T) ROUNDED(OP1, "rcp", t, T, T)           \
    ROUNDED(OP1, "sqrt", t, T, T) OP3("mad.rn" t, T, T, T, T) OP1("abs" t, T, T) OP1("neg" t, T, T)           \
    OP2("min" t, T, T, T) OP2("max" t, T, T, T) COMPARISONS(t, T)

#define TEST(kind, t, T) PTX("testp." kind t, PREDICATES("testp." kind t " p, %1;"), u32, IN(T, 0))
#define CLASSES(t, T)                                                                                         \
    TEST("finite", t, T) TEST("infinite", t, T) TEST("number", t, T) TEST("notanumber", t, T)                 \
    TEST("normal", t, T) TEST("subnormal", t, T) OP2("copysign" t, T, T, T)

#define INTEGRAL(rest, D, A) \
    OP1("cvt.rni" rest, D, A) OP1("cvt.rzi" rest, D, A) OP1("cvt.rmi" rest, D, A) OP1("cvt.rpi" rest, D, A)
#define WITH_INTEGER(i, I, f, F) INTEGRAL(i f, I, F) ROUNDED(OP1, "cvt", f i, F, I)
#define WITH_INTEGERS(f, F)                                                                                   \
    WITH_INTEGER(".u16", u16, f, F) WITH_INTEGER(".s16", u16, f, F) WITH_INTEGER(".u32", u32, f, F)           \
    WITH_INTEGER(".s32", u32, f, F) WITH_INTEGER(".u64", u64, f, F) WITH_INTEGER(".s64", u64, f, F)           \
    OP1("cvt.rzi.u8" f, u32, F) OP1("cvt.rni.s8" f, u32, F) OP1("cvt.rn" f ".s8", F, u32) INTEGRAL(f f, F, F)

#define APPROXIMATE(op, T, relative, absolute, ...)                \
    {                                                              \
        T d;                                                       \
        asm volatile(op " %0, %1;" : "=" IN_##T(d) : __VA_ARGS__); \
        PUT_NEAR(op, relative, absolute, d)                        \
    }
#define DIVIDE(op)                                                                  \
    {                                                                               \
        f32 d;                                                                      \
        asm volatile(op " %0, %1, %2;" : "=f"(d) : IN(f32, 0), IN(f32, 1));         \
        PUT_NEAR(op, 0x1p-22, 0x1p-148, d)                                          \
    }

SUITE
{
    ARITHMETIC(".f32", f32) ARITHMETIC(".ftz.f32", f32) ARITHMETIC(".f64", f64)
    CLASSES(".f32", f32) CLASSES(".f64", f64)
    OP2("add.rn.sat.f32", f32, f32, f32) OP2("mul.rz.sat.f32", f32, f32, f32) OP3("fma.rn.ftz.sat.f32", f32, f32, f32, f32)
    PTX("cvt.ftz at the least normal", "cvt.rn.ftz.f32.f64 %0, %1;", f32, "d"(0x1p-126 - in_count(0) * 0x1p-154))
    OP3("slct.u32.f32", u32, u32, u32, f32) OP2("set.ltu.f32.f64", f32, f64, f64)

    WITH_INTEGERS(".f32", f32) WITH_INTEGERS(".f64", f64) WITH_INTEGERS(".f16", f16)
    INTEGRAL(".ftz.s32.f32", u32, f32) INTEGRAL(".ftz.f32.f32", f32, f32)
    ROUNDED(OP1, "cvt", ".f32.f64", f32, f64) ROUNDED(OP1, "cvt", ".ftz.f32.f64", f32, f64)
    ROUNDED(OP1, "cvt", ".f16.f32", f16, f32) ROUNDED(OP1, "cvt", ".f16.f64", f16, f64)
    OP1("cvt.f64.f32", f64, f32) OP1("cvt.ftz.f64.f32", f64, f32) OP1("cvt.f32.f16", f32, f16) OP1("cvt.f64.f16", f64, f16)
    OP1("cvt.sat.f32.f32", f32, f32) OP1("cvt.sat.f64.f64", f64, f64) OP1("cvt.ftz.f32.f32", f32, f32)
    OP1("cvt.rn.sat.f32.s32", f32, u32) OP1("cvt.rn.sat.f16.f32", f16, f32)

    OP2("add.rn.f16", f16, f16, f16) OP2("sub.rn.f16", f16, f16, f16) OP2("mul.rn.f16", f16, f16, f16)
    OP3("fma.rn.f16", f16, f16, f16, f16) OP3("fma.rn.sat.f16", f16, f16, f16, f16) OP2("mul.rn.ftz.f16", f16, f16, f16)
    OP1("neg.f16", f16, f16) OP1("abs.f16", f16, f16) COMPARISONS(".f16", f16) 
    PTX("set.lt.f16.f16", "set.lt.f16.f16 %0, %1, %2; fma.rn.f16 %0, %0, %1, %2;", f16, IN(f16, 0), IN(f16, 1))
    OP2("add.rn.f16x2", f16x2, f16x2, f16x2) OP2("sub.rn.sat.f16x2", f16x2, f16x2, f16x2) OP2("mul.rn.f16x2", f16x2, f16x2, f16x2)
    OP3("fma.rn.f16x2", f16x2, f16x2, f16x2, f16x2) OP1("neg.f16x2", f16x2, f16x2) OP1("abs.f16x2", f16x2, f16x2)
    OP2("set.geu.f16x2.f16x2", f16x2, f16x2, f16x2) OP2("set.eq.u32.f16x2", u32, f16x2, f16x2)
    PTX("setp.lt.f16x2", PREDICATES("setp.lt.f16x2 p|q, %1, %2;"), u32, IN(f16x2, 0), IN(f16x2, 1))

    APPROXIMATE("rcp.approx.f32", f32, 0x1p-22, 0x1p-148, IN(f32, 0))
    APPROXIMATE("rcp.approx.ftz.f32", f32, 0x1p-22, 0, IN(f32, 0))
    APPROXIMATE("sqrt.approx.f32", f32, 0x1p-22, 0, IN(f32, 0))
    APPROXIMATE("rsqrt.approx.f32", f32, 0x1p-22, 0, IN(f32, 0))
    APPROXIMATE("rsqrt.approx.ftz.f32", f32, 0x1p-22, 0, IN(f32, 0))
    APPROXIMATE("ex2.approx.f32", f32, 0x1p-21, 0x1p-148, IN(f32, 0))
    APPROXIMATE("ex2.approx.ftz.f32", f32, 0x1p-22, 0, IN(f32, 0))
    APPROXIMATE("lg2.approx.f32", f32, 0x1p-22, 0x1p-22, IN(f32, 0))
    APPROXIMATE("sin.approx.f32", f32, 0, 0x1p-20, "f"(in_range(0, 3.14f)))
    APPROXIMATE("cos.approx.ftz.f32", f32, 0, 0x1p-20, "f"(in_range(0, 3.14f)))
    APPROXIMATE("tanh.approx.f32", f32, 0x1p-11, 0, IN(f32, 0))
    APPROXIMATE("rcp.approx.ftz.f64", f64, 0x1p-19, 0, IN(f64, 0))
    APPROXIMATE("rsqrt.approx.ftz.f64", f64, 0x1p-19, 0, IN(f64, 0))
    APPROXIMATE("rsqrt.approx.f64", f64, 0x1p-51, 0, IN(f64, 0))
    DIVIDE("div.approx.f32") DIVIDE("div.approx.ftz.f32") DIVIDE("div.full.f32") DIVIDE("div.full.ftz.f32")

#if __CUDA_ARCH__ >= 800
    OP2("min.NaN.f32", f32, f32, f32) OP2("max.NaN.f32", f32, f32, f32)
    OP2("min.f16", f16, f16, f16) OP2("max.NaN.f16x2", f16x2, f16x2, f16x2) OP3("fma.rn.relu.f16", f16, f16, f16, f16)
    OP2("cvt.rn.f16x2.f32", f16x2, f32, f32) OP2("cvt.rz.relu.bf16x2.f32", bf16x2, f32, f32)
    OP1("cvt.rn.bf16.f32", bf16, f32) OP1("cvt.rz.bf16.f32", bf16, f32)
    OP3("fma.rn.bf16", bf16, bf16, bf16, bf16) OP3("fma.rn.relu.bf16x2", bf16x2, bf16x2, bf16x2, bf16x2)
    OP1("neg.bf16", bf16, bf16) OP1("abs.bf16x2", bf16x2, bf16x2) OP2("min.bf16", bf16, bf16, bf16)
#endif
#if __CUDA_ARCH__ >= 900
    OP2("add.rn.bf16", bf16, bf16, bf16) OP2("sub.rn.bf16x2", bf16x2, bf16x2, bf16x2) OP2("mul.rn.bf16", bf16, bf16, bf16)
    COMPARE("setp.leu.bf16", bf16) OP2("set.gt.bf16x2.bf16x2", bf16x2, bf16x2, bf16x2)
    WITH_INTEGER(".s32", u32, ".bf16", bf16) WITH_INTEGER(".u64", u64, ".bf16", bf16) WITH_INTEGER(".s64", u64, ".bf16", bf16)
    ROUNDED(OP1, "cvt", ".bf16.f64", bf16, f64) INTEGRAL(".bf16.bf16", bf16, bf16)
    OP1("cvt.f32.bf16", f32, bf16) OP1("cvt.rn.f16.bf16", f16, bf16) OP1("cvt.rn.bf16.f16", bf16, f16)
#endif
}
