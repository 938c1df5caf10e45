#include "suite.cuh"

#define OF_TYPE(t, T)                                                                                         \
    OP2("add" t, T, T, T) OP2("sub" t, T, T, T) OP2("mul.lo" t, T, T, T) OP2("mul.hi" t, T, T, T)             \
    OP2("div" t, T, T, T) OP2("rem" t, T, T, T) OP2("min" t, T, T, T) OP2("max" t, T, T, T)                   \
    OP3("mad.lo" t, T, T, T, T) OP3("sad" t, T, T, T, T) OP2("shr" t, T, T, u32)                              \
    COMPARE("setp.eq" t, T) COMPARE("setp.ne" t, T) COMPARE("setp.lt" t, T) COMPARE("setp.le" t, T)           \
    COMPARE("setp.gt" t, T) COMPARE("setp.ge" t, T) OP2("set.lt.u32" t, u32, T, T) OP2("set.ge.f32" t, f32, T, T)

#define OF_WIDTH(n, T)                                                                                        \
    OF_TYPE(".u" n, T) OF_TYPE(".s" n, T) OP1("neg.s" n, T, T) OP1("abs.s" n, T, T) OP1("not.b" n, T, T)      \
    OP1("cnot.b" n, T, T) OP2("and.b" n, T, T, T) OP2("or.b" n, T, T, T) OP2("xor.b" n, T, T, T)              \
    OP2("shl.b" n, T, T, u32) OP3("slct.b" n ".s32", T, T, T, u32) COMPARE("setp.hi.u" n, T)

#define OF_WORD(t, T)                                                                                         \
    OP3("mad.hi" t, T, T, T, T) OP1("bfind" t, u32, T) OP1("bfind.shiftamt" t, u32, T) OP3("bfe" t, T, T, count, count)

#define WORDS(n, T)                                                                                           \
    OF_WORD(".u" n, T) OF_WORD(".s" n, T) OP1("popc.b" n, u32, T) OP1("clz.b" n, u32, T) OP1("brev.b" n, T, T) \
    PTX("bfi.b" n, "bfi.b" n " %0, %1, %2, %3, %4;", T, IN(T, 0), IN(T, 1), IN(count, 2), IN(count, 3))       \
    PTX("addc.u" n, "add.cc.u" n " %0, %1, %2; addc.cc.u" n " %0, %3, %1; addc.u" n " %0, %0, 0;", T, IN(T, 0), IN(T, 1), IN(T, 2)) \
    PTX("subc.u" n, "sub.cc.u" n " %0, %1, %2; subc.cc.u" n " %0, %3, %1; subc.u" n " %0, %0, 0;", T, IN(T, 0), IN(T, 1), IN(T, 2)) \
    PTX("madc.u" n, "mad.lo.cc.u" n " %0, %1, %2, %3; madc.hi.u" n " %0, %1, %2, %3;", T, IN(T, 0), IN(T, 1), IN(T, 2))

#define OF_SIGN(s)                                                                                            \
    OP2("mul.wide." s "16", u32, u16, u16) OP3("mad.wide." s "16", u32, u16, u16, u32)                        \
    OP2("mul.wide." s "32", u64, u32, u32) OP3("mad.wide." s "32", u64, u32, u32, u64)                        \
    OP2("mul24.lo." s "32", u32, u32, u32) OP2("mul24.hi." s "32", u32, u32, u32)                             \
    OP3("mad24.lo." s "32", u32, u32, u32, u32) OP3("mad24.hi." s "32", u32, u32, u32, u32)                   \
    OP3("dp4a.u32." s "32", u32, u32, u32, u32) OP3("dp4a.s32." s "32", u32, u32, u32, u32)                   \
    OP3("dp2a.lo.u32." s "32", u32, u32, u32, u32) OP3("dp2a.hi.s32." s "32", u32, u32, u32, u32)             \
    OP2("szext.wrap." s "32", u32, u32, count) OP2("szext.clamp." s "32", u32, u32, count)

#define CONVERT_FROM(t, T)                                                                                    \
    OP1("cvt.u8" t, u32, T) OP1("cvt.s8" t, u32, T) OP1("cvt.u16" t, u16, T) OP1("cvt.s16" t, u32, T)         \
    OP1("cvt.u32" t, u32, T) OP1("cvt.s32" t, u64, T) OP1("cvt.u64" t, u64, T) OP1("cvt.s64" t, u64, T)

SUITE
{
    OF_WIDTH("16", u16) OF_WIDTH("32", u32) OF_WIDTH("64", u64)
    WORDS("32", u32) WORDS("64", u64)
    OF_SIGN("u") OF_SIGN("s")
    OP2("add.sat.s32", u32, u32, u32) OP2("sub.sat.s32", u32, u32, u32)
    OP3("shf.l.wrap.b32", u32, u32, u32, u32) OP3("shf.l.clamp.b32", u32, u32, u32, u32)
    OP3("shf.r.wrap.b32", u32, u32, u32, u32) OP3("shf.r.clamp.b32", u32, u32, u32, u32)
    OP2("bmsk.wrap.b32", u32, count, count) OP2("bmsk.clamp.b32", u32, count, count)
    OP3("prmt.b32", u32, u32, u32, u32)
    PTX("lop3.b32", "lop3.b32 %0, %1, %2, %3, 0xb4;", u32, IN(u32, 0), IN(u32, 1), IN(u32, 2))
    PTX("fns.b32", "fns.b32 %0, %1, %2, %3;", u32, IN(u32, 0), "r"(in_count(1) % 32), "r"(in_count(2) % 9 - 4))
    PTX("setp.lt.xor", PREDICATES("setp.gt.s32 q, %3, 9; setp.lt.xor.s32 p|q, %1, %2, !q;"), u32, IN(u32, 0), IN(u32, 1), IN(u32, 2))
    PTX("logic.pred", PREDICATES("setp.lt.s32 p, %1, 0; setp.lt.s32 q, %2, 0; xor.pred q, p, q; not.pred p, p; or.pred p, p, q;"), u32, IN(u32, 0), IN(u32, 1))
    PTX("mov.b64 of parts", "{ .reg .b16 a, b, c, d; mov.b64 {a, b, c, d}, %1; mov.b64 %0, {d, a, c, b}; }", u64, IN(u64, 0))
    PTX("mov.b32 of parts", "{ .reg .b8 a, b, c, d; mov.b32 {a, b, c, d}, %1; mov.b32 %0, {c, d, b, a}; }", u32, IN(u32, 0))

    CONVERT_FROM(".u8", u32) CONVERT_FROM(".s8", u32) CONVERT_FROM(".u16", u16) CONVERT_FROM(".s16", u16)
    CONVERT_FROM(".u32", u32) CONVERT_FROM(".s32", u32) CONVERT_FROM(".u64", u64) CONVERT_FROM(".s64", u64)
    OP1("cvt.sat.u8.s32", u32, u32) OP1("cvt.sat.s8.s32", u32, u32) OP1("cvt.sat.s16.u32", u16, u32)
    OP1("cvt.sat.u32.s32", u32, u32) OP1("cvt.sat.s32.u32", u32, u32) OP1("cvt.sat.u64.s32", u64, u32)
    OP1("cvt.sat.s32.s64", u32, u64) OP1("cvt.sat.u16.s64", u16, u64) OP1("cvt.sat.s64.u64", u64, u64)
    OP1("cvt.sat.u8.s16", u16, u16)
}
