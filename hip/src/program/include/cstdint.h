#pragma once

// The 64-bit types are `long long` everywhere, as hiprtc 5 and 6 declare them.
#define HIP_INTEGERS(bits, type)                                                        \
    typedef signed type int##bits##_t, int_least##bits##_t, int_fast##bits##_t;         \
    typedef unsigned type uint##bits##_t, uint_least##bits##_t, uint_fast##bits##_t;    \
    namespace std {                                                                     \
    using ::int##bits##_t, ::int_least##bits##_t, ::int_fast##bits##_t;                 \
    using ::uint##bits##_t, ::uint_least##bits##_t, ::uint_fast##bits##_t;              \
    }
HIP_INTEGERS(8, char)
HIP_INTEGERS(16, short)
HIP_INTEGERS(32, int)
HIP_INTEGERS(64, long long)
#undef HIP_INTEGERS

typedef __INTPTR_TYPE__ intptr_t;
typedef __UINTPTR_TYPE__ uintptr_t;
typedef int64_t intmax_t;
typedef uint64_t uintmax_t;

namespace std {
using ::intmax_t, ::intptr_t, ::uintmax_t, ::uintptr_t;
}

#define INT8_C(n) n
#define INT16_C(n) n
#define INT32_C(n) n
#define INT64_C(n) n##LL
#define UINT8_C(n) n
#define UINT16_C(n) n
#define UINT32_C(n) n##U
#define UINT64_C(n) n##ULL

#define INT8_MAX 0x7f
#define INT16_MAX 0x7fff
#define INT32_MAX 0x7fffffff
#define INT64_MAX 0x7fffffffffffffffLL
#define INT8_MIN (-INT8_MAX - 1)
#define INT16_MIN (-INT16_MAX - 1)
#define INT32_MIN (-INT32_MAX - 1)
#define INT64_MIN (-INT64_MAX - 1)
#define UINT8_MAX 0xff
#define UINT16_MAX 0xffff
#define UINT32_MAX 0xffffffffU
#define UINT64_MAX 0xffffffffffffffffULL
#define INTPTR_MAX __INTPTR_MAX__
#define UINTPTR_MAX __UINTPTR_MAX__
#define PTRDIFF_MAX __PTRDIFF_MAX__
#define SIZE_MAX __SIZE_MAX__
