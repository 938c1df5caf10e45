// Arithmetic on CUDA's vector types, as posts take it from the samples' header of this name.
#pragma once
#include <math.h>

// The splitter knows the side of a declaration by the macros in it.
#define WARPBOX_BOTH inline __host__ __device__
#define WARPBOX_EACH(V, T, N, element) V r; for (int i = 0; i < N; i++) ((T *)&r)[i] = element; return r;
#define WARPBOX_AT(T, v) ((const T *)&v)[i]
#define WARPBOX_OPERATOR(V, T, N, op) \
    WARPBOX_BOTH V operator op(V a, V b) { WARPBOX_EACH(V, T, N, WARPBOX_AT(T, a) op WARPBOX_AT(T, b)) } \
    WARPBOX_BOTH V operator op(V a, T b) { WARPBOX_EACH(V, T, N, WARPBOX_AT(T, a) op b) } \
    WARPBOX_BOTH V operator op(T a, V b) { WARPBOX_EACH(V, T, N, a op WARPBOX_AT(T, b)) } \
    WARPBOX_BOTH void operator op##=(V &a, V b) { a = a op b; } \
    WARPBOX_BOTH void operator op##=(V &a, T b) { a = a op b; }
#define WARPBOX_VECTOR(V, T, N) \
    WARPBOX_OPERATOR(V, T, N, +) WARPBOX_OPERATOR(V, T, N, -) WARPBOX_OPERATOR(V, T, N, *) \
    WARPBOX_BOTH V make_##V(T a) { WARPBOX_EACH(V, T, N, a) } \
    WARPBOX_BOTH V operator-(V a) { WARPBOX_EACH(V, T, N, -WARPBOX_AT(T, a)) } \
    WARPBOX_BOTH V clamp(V a, T low, T high) { WARPBOX_EACH(V, T, N, clamp(WARPBOX_AT(T, a), low, high)) } \
    WARPBOX_BOTH V clamp(V a, V low, V high) { WARPBOX_EACH(V, T, N, clamp(WARPBOX_AT(T, a), WARPBOX_AT(T, low), WARPBOX_AT(T, high))) } \
    WARPBOX_BOTH T dot(V a, V b) { T sum = 0; for (int i = 0; i < N; i++) sum += WARPBOX_AT(T, a) * WARPBOX_AT(T, b); return sum; }
#define WARPBOX_VECTORS(Name, T) \
    WARPBOX_BOTH T clamp(T a, T low, T high) { return a < low ? low : a > high ? high : a; } \
    WARPBOX_VECTOR(Name##2, T, 2) WARPBOX_VECTOR(Name##3, T, 3) WARPBOX_VECTOR(Name##4, T, 4) \
    WARPBOX_BOTH Name##2 make_##Name##2(Name##3 a) { return make_##Name##2(a.x, a.y); } \
    WARPBOX_BOTH Name##3 make_##Name##3(Name##2 a, T z = 0) { return make_##Name##3(a.x, a.y, z); } \
    WARPBOX_BOTH Name##3 make_##Name##3(Name##4 a) { return make_##Name##3(a.x, a.y, a.z); } \
    WARPBOX_BOTH Name##4 make_##Name##4(Name##3 a, T w = 0) { return make_##Name##4(a.x, a.y, a.z, w); }
#define WARPBOX_REAL(V, N) \
    WARPBOX_OPERATOR(V, float, N, /) \
    WARPBOX_BOTH V fminf(V a, V b) { WARPBOX_EACH(V, float, N, fminf(WARPBOX_AT(float, a), WARPBOX_AT(float, b))) } \
    WARPBOX_BOTH V fmaxf(V a, V b) { WARPBOX_EACH(V, float, N, fmaxf(WARPBOX_AT(float, a), WARPBOX_AT(float, b))) } \
    WARPBOX_BOTH V floorf(V a) { WARPBOX_EACH(V, float, N, floorf(WARPBOX_AT(float, a))) } \
    WARPBOX_BOTH V fabs(V a) { WARPBOX_EACH(V, float, N, fabsf(WARPBOX_AT(float, a))) } \
    WARPBOX_BOTH V lerp(V a, V b, float t) { return a + t * (b - a); } \
    WARPBOX_BOTH float length(V a) { return sqrtf(dot(a, a)); } \
    WARPBOX_BOTH V normalize(V a) { return a * rsqrtf(dot(a, a)); }

WARPBOX_VECTORS(float, float);
WARPBOX_VECTORS(int, int);
WARPBOX_VECTORS(uint, unsigned);
WARPBOX_REAL(float2, 2);
WARPBOX_REAL(float3, 3);
WARPBOX_REAL(float4, 4);
WARPBOX_BOTH float3 cross(float3 a, float3 b) { return make_float3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x); }
WARPBOX_BOTH float3 reflect(float3 ray, float3 normal) { return ray - 2 * dot(normal, ray) * normal; }
#if __cplusplus < 202002L
WARPBOX_BOTH float lerp(float a, float b, float t) { return a + t * (b - a); }
#endif
