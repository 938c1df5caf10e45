// Compiled with fusing allowed. A product goes into the sum that uses it, as ptxas would put it.
#include "suite.cuh"

#define FUSED(name, t, T, text) PTX(name t, "{ .reg " t " p, q; " text " }", T, IN(T, 0), IN(T, 1), IN(T, 2), IN(T, 3))
#define SHAPES(t, T)                                                                                       \
    FUSED("a * b + c", t, T, "mul" t " p, %1, %2; add" t " %0, p, %3;")                                    \
    FUSED("c + a * b", t, T, "mul" t " p, %1, %2; add" t " %0, %3, p;")                                    \
    FUSED("a * b - c", t, T, "mul" t " p, %1, %2; sub" t " %0, p, %3;")                                    \
    FUSED("c - a * b", t, T, "mul" t " p, %1, %2; sub" t " %0, %3, p;")                                    \
    FUSED("a * b - c * d", t, T, "mul" t " p, %1, %2; mul" t " q, %3, %4; sub" t " %0, p, q;")             \
    FUSED("rounded product", t, T, "mul.rn" t " p, %1, %2; add" t " %0, p, %3;")                           \
    FUSED("rounded sum", t, T, "mul" t " p, %1, %2; add.rn" t " %0, p, %3;")                               \
    FUSED("factor overwritten", t, T, "add.rn" t " q, %1, %4; mul" t " p, q, %2; add.rn" t " q, %3, %4; add" t " %0, p, q;") \
    FUSED("in two sums", t, T, "mul" t " p, %1, %2; add" t " q, p, %3; sub" t " p, %4, p; mul.rn" t " %0, p, q;") \
    FUSED("in a sum and a product", t, T, "mul" t " p, %1, %2; add" t " q, p, %3; mul.rn" t " %0, p, q;") \
    FUSED("a * b + c * d", t, T, "mul" t " q, %3, %4; mul" t " p, %1, %2; add" t " %0, p, q;")             \
    FUSED("negated", t, T, "mul" t " p, %1, %2; neg" t " q, p; add" t " %0, q, %3;")

SUITE
{
    SHAPES(".f32", f32) SHAPES(".f64", f64) SHAPES(".f16", f16) SHAPES(".f16x2", f16x2)
}
