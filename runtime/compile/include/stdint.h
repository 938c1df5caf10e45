// Each type is the one that libcu++ and cuda_pipeline.h declare under NVRTC, so either may come first.
#pragma once

#include <limits.h>

typedef signed char int8_t, int_least8_t, int_fast8_t;
typedef unsigned char uint8_t, uint_least8_t, uint_fast8_t;
typedef short int16_t, int_least16_t, int_fast16_t;
typedef unsigned short uint16_t, uint_least16_t, uint_fast16_t;
typedef int int32_t, int_least32_t, int_fast32_t;
typedef unsigned int uint32_t, uint_least32_t, uint_fast32_t;
typedef long long int64_t, int_least64_t, int_fast64_t, intptr_t, intmax_t;
typedef unsigned long long uint64_t, uint_least64_t, uint_fast64_t, uintptr_t, uintmax_t;

#pragma nv_diagnostic push
#pragma nv_diag_suppress bad_macro_redef
#define INT8_MIN SCHAR_MIN
#define INT8_MAX SCHAR_MAX
#define UINT8_MAX UCHAR_MAX
#define INT16_MIN SHRT_MIN
#define INT16_MAX SHRT_MAX
#define UINT16_MAX USHRT_MAX
#define INT32_MIN INT_MIN
#define INT32_MAX INT_MAX
#define UINT32_MAX UINT_MAX
#define INT64_MIN LLONG_MIN
#define INT64_MAX LLONG_MAX
#define UINT64_MAX ULLONG_MAX
#define INTPTR_MIN INT64_MIN
#define INTPTR_MAX INT64_MAX
#define INTMAX_MIN INT64_MIN
#define INTMAX_MAX INT64_MAX
#define PTRDIFF_MIN INT64_MIN
#define PTRDIFF_MAX INT64_MAX
#define UINTPTR_MAX UINT64_MAX
#define UINTMAX_MAX UINT64_MAX
#define SIZE_MAX ULONG_MAX

#define INT8_C(value) value
#define UINT8_C(value) value
#define INT16_C(value) value
#define UINT16_C(value) value
#define INT32_C(value) value
#define UINT32_C(value) value##U
#define INT64_C(value) value##LL
#define UINT64_C(value) value##ULL
#pragma nv_diagnostic pop

namespace std {
using ::int8_t, ::uint8_t, ::int_least8_t, ::uint_least8_t, ::int_fast8_t, ::uint_fast8_t;
using ::int16_t, ::uint16_t, ::int_least16_t, ::uint_least16_t, ::int_fast16_t, ::uint_fast16_t;
using ::int32_t, ::uint32_t, ::int_least32_t, ::uint_least32_t, ::int_fast32_t, ::uint_fast32_t;
using ::int64_t, ::uint64_t, ::int_least64_t, ::uint_least64_t, ::int_fast64_t, ::uint_fast64_t;
using ::intptr_t, ::uintptr_t, ::intmax_t, ::uintmax_t;
} // namespace std
