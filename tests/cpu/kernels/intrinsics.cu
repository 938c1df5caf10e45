// Intrinsics as the toolkit's headers spell them, whatever instructions they turn into.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "suite.cuh"

#define I1(function) PUT(#function, function(a))
#define I2(function) PUT(#function, function(a, b))
#define I3(function) PUT(#function, function(a, b, c))
#define HALF(function, relative, absolute) PUT_NEAR(#function, relative, absolute, __half2float(function(x)))

__device__ void small_floats(Case *&next)
{
    __half x = __ushort_as_half(in_f16(0)), y = __ushort_as_half(in_f16(1));
    __nv_bfloat16 p = __ushort_as_bfloat16(in_bf16(0)), q = __ushort_as_bfloat16(in_bf16(1));
    EXACT(x + y) EXACT(x < y) EXACT(__hisnan(x)) EXACT(__hmax(x, y)) EXACT(__half2int_rd(x)) EXACT(hceil(x))
    EXACT(__hmul2(__halves2half2(x, y), __lowhigh2highlow(__halves2half2(x, y))))
    EXACT(__floats2half2_rn(in_f32(0), in_f32(1))) EXACT(__float2bfloat16(in_f32(0))) EXACT(__double2half(in_f64(0)))
    EXACT(__shfl_xor_sync(~0u, x, 3))
    HALF(hexp, 0x1p-10, 0x1p-24) HALF(hexp2, 0x1p-10, 0x1p-24) HALF(hlog, 0x1p-10, 0x1p-24) HALF(hsin, 0x1p-10, 0x1p-24)
    HALF(hsqrt, 0x1p-10, 0) HALF(hrsqrt, 0x1p-10, 0) HALF(hrcp, 0x1p-10, 0x1p-24)
    NEAR(0x1p-10, 0x1p-24, __half2float(x / y))
#if __CUDA_ARCH__ >= 800
    EXACT(p * q) EXACT(p - q) EXACT(p >= q)
    NEAR(0x1p-7, 0x1p-126, __bfloat162float(hexp(p)))
#endif
}

SUITE
{
    u32 a = in_u32(0), b = in_u32(1), c = in_u32(2);
    I1(__ffs) I1(__clz) I1(__brev) I1(__popc) I2(__mulhi) I2(__umul24) I2(__uhadd) I2(__rhadd) I3(__usad)
    I3(__byte_perm) I3(__funnelshift_l) I3(__funnelshift_rc)
    EXACT(__ffsll(in_u64(0))) EXACT(__umul64hi(in_u64(0), in_u64(1))) EXACT(__saturatef(in_f32(0)))
    EXACT(__hiloint2double(a, b)) EXACT(__double2hiint(in_f64(0))) EXACT(__frsqrt_rn(in_f32(0)))
    I1(__vabs2) I1(__vabs4) I1(__vabsss2) I1(__vabsss4) I1(__vneg2) I1(__vneg4)
    I1(__vnegss2) I1(__vnegss4)
    I2(__vabsdiffs2) I2(__vabsdiffs4) I2(__vabsdiffu2) I2(__vabsdiffu4) I2(__vadd2) I2(__vadd4)
    I2(__vaddss2) I2(__vaddss4) I2(__vaddus2) I2(__vaddus4) I2(__vavgs2) I2(__vavgs4)
    I2(__vavgu2) I2(__vavgu4) I2(__vhaddu2) I2(__vhaddu4) I2(__vcmpeq2) I2(__vcmpeq4)
    I2(__vcmpne2) I2(__vcmpne4) I2(__vcmpges2) I2(__vcmpges4) I2(__vcmpgeu2) I2(__vcmpgeu4)
    I2(__vcmpgts2) I2(__vcmpgts4) I2(__vcmpgtu2) I2(__vcmpgtu4) I2(__vcmples2) I2(__vcmples4)
    I2(__vcmpleu2) I2(__vcmpleu4) I2(__vcmplts2) I2(__vcmplts4) I2(__vcmpltu2) I2(__vcmpltu4)
    I2(__vmaxs2) I2(__vmaxs4) I2(__vmaxu2) I2(__vmaxu4) I2(__vmins2) I2(__vmins4)
    I2(__vminu2) I2(__vminu4) I2(__vsads2) I2(__vsads4) I2(__vsadu2) I2(__vsadu4)
    I2(__vseteq2) I2(__vseteq4) I2(__vsetne2) I2(__vsetne4) I2(__vsetges2) I2(__vsetges4)
    I2(__vsetgeu2) I2(__vsetgeu4) I2(__vsetgts2) I2(__vsetgts4) I2(__vsetgtu2) I2(__vsetgtu4)
    I2(__vsetles2) I2(__vsetles4) I2(__vsetleu2) I2(__vsetleu4) I2(__vsetlts2) I2(__vsetlts4)
    I2(__vsetltu2) I2(__vsetltu4) I2(__vsub2) I2(__vsub4) I2(__vsubss2) I2(__vsubss4)
    I2(__vsubus2) I2(__vsubus4)
    I3(__vimax3_s32) I3(__vimin3_u16x2) I2(__vimax_s32_relu) I3(__viaddmax_s16x2_relu) I3(__viaddmin_u32)
    small_floats(next);
}
