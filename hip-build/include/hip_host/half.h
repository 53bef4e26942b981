// half, half2 and bfloat16. Each operation is done in float and rounded once, to nearest even.
#pragma once

HIP_HOST_BEGIN

namespace hip_host {

// The conversions select and never branch, so that loops over them vectorise.
struct Binary16 {
    static float widen(uint16_t half) {
        const unsigned magnitude = half & 0x7fffu;
        const unsigned normal = (magnitude << 13) + (magnitude >= 0x7c00 ? 224u << 23 : 112u << 23);
        const unsigned subnormal = __float_as_uint(float(int(magnitude)) * 0x1p-24f);
        return __uint_as_float((magnitude < 0x400 ? subnormal : normal) | (half & 0x8000u) << 16);
    }

    static uint16_t narrow(float x) {
        const unsigned bits = __float_as_uint(x), magnitude = bits & 0x7fffffff;
        const unsigned normal = (magnitude - (112u << 23) + 0xfff + (magnitude >> 13 & 1)) >> 13;
        // Floats just above 0.5 are spaced as subnormal halves are, so the sum does the rounding.
        const unsigned subnormal = __float_as_uint(fabsf(x) + 0.5f) - __float_as_uint(0.5f);
        const unsigned finite = magnitude < 113u << 23 ? subnormal : normal;
        const unsigned beyond = magnitude > 0x7f800000 ? 0x7e00 : 0x7c00;
        return uint16_t((magnitude >= 143u << 23 ? beyond : finite) | (bits >> 16 & 0x8000));
    }
};

struct Brain16 {
    static float widen(uint16_t half) { return __uint_as_float(unsigned(half) << 16); }

    static uint16_t narrow(float x) {
        const unsigned bits = __float_as_uint(x);
        return uint16_t((x != x ? bits | 0x400000 : bits + 0x7fff + (bits >> 16 & 1)) >> 16);
    }
};

// Rounds to odd, after which rounding to fewer bits is as good as rounding once.
inline float sticky_float(double x) {
    const float nearest = float(x);
    const unsigned toward_zero = __float_as_uint(nearest) - (fabs(double(nearest)) > fabs(x));
    return __uint_as_float(toward_zero | (double(nearest) != x));
}

}  // namespace hip_host

#define HIP_HOST_ARITHMETIC(T, op)                                                               \
    friend T operator op(const T& a, const T& b) { return float(a) op float(b); }                \
    T& operator op##=(const T& other) { return *this = *this op other; }
#define HIP_HOST_COMPARISON(T, op)                                                               \
    friend bool operator op(const T& a, const T& b) { return float(a) op float(b); }

#define HIP_HOST_NARROW_FLOAT(T, Format)                                                         \
    struct T {                                                                                   \
        uint16_t bits;                                                                           \
        T() = default;                                                                           \
        T(float x) : bits(Format::narrow(x)) {}                                                  \
        T(double x) : T(hip_host::sticky_float(x)) {}                                            \
        template <class I, std::enable_if_t<std::is_integral_v<I>, int> = 0>                     \
        T(I x) : T(double(x)) {}                                                                 \
        operator float() const { return Format::widen(bits); }                                   \
        T operator-() const { return hip_host::bit_cast<T>(uint16_t(bits ^ 0x8000)); }           \
        HIP_HOST_ARITHMETIC(T, +) HIP_HOST_ARITHMETIC(T, -)                                      \
        HIP_HOST_ARITHMETIC(T, *) HIP_HOST_ARITHMETIC(T, /)                                      \
        HIP_HOST_COMPARISON(T, ==) HIP_HOST_COMPARISON(T, !=) HIP_HOST_COMPARISON(T, <)          \
        HIP_HOST_COMPARISON(T, <=) HIP_HOST_COMPARISON(T, >) HIP_HOST_COMPARISON(T, >=)          \
    };                                                                                           \
    inline T __hadd(T a, T b) { return a + b; }                                                  \
    inline T __hsub(T a, T b) { return a - b; }                                                  \
    inline T __hmul(T a, T b) { return a * b; }                                                  \
    inline T __hdiv(T a, T b) { return a / b; }                                                  \
    inline T __hfma(T a, T b, T c) { return double(a) * double(b) + double(c); }                 \
    inline T __hneg(T a) { return -a; }                                                          \
    inline T __habs(T a) { return fabsf(a); }                                                    \
    inline T __hmax(T a, T b) { return fmaxf(a, b); }                                            \
    inline T __hmin(T a, T b) { return fminf(a, b); }                                            \
    inline bool __heq(T a, T b) { return a == b; }                                               \
    inline bool __hne(T a, T b) { return a < b || a > b; }                                       \
    inline bool __hlt(T a, T b) { return a < b; }                                                \
    inline bool __hle(T a, T b) { return a <= b; }                                               \
    inline bool __hgt(T a, T b) { return a > b; }                                                \
    inline bool __hge(T a, T b) { return a >= b; }                                               \
    inline bool __hisnan(T a) { return a != a; }                                                 \
    inline bool __hisinf(T a) { return isinf(float(a)); }                                        \
    inline T hrcp(T a) { return 1 / float(a); }                                                  \
    HIP_HOST_THROUGH_FLOAT(T, ceil) HIP_HOST_THROUGH_FLOAT(T, cos) HIP_HOST_THROUGH_FLOAT(T, exp) \
    HIP_HOST_THROUGH_FLOAT(T, exp10) HIP_HOST_THROUGH_FLOAT(T, exp2)                             \
    HIP_HOST_THROUGH_FLOAT(T, floor) HIP_HOST_THROUGH_FLOAT(T, log)                              \
    HIP_HOST_THROUGH_FLOAT(T, log10) HIP_HOST_THROUGH_FLOAT(T, log2)                             \
    HIP_HOST_THROUGH_FLOAT(T, rint) HIP_HOST_THROUGH_FLOAT(T, rsqrt)                             \
    HIP_HOST_THROUGH_FLOAT(T, sin) HIP_HOST_THROUGH_FLOAT(T, sqrt) HIP_HOST_THROUGH_FLOAT(T, trunc)
#define HIP_HOST_THROUGH_FLOAT(T, name) inline T h##name(T a) { return name##f(a); }

HIP_HOST_NARROW_FLOAT(__half, hip_host::Binary16)
HIP_HOST_NARROW_FLOAT(__hip_bfloat16, hip_host::Brain16)

inline float __half2float(__half x) { return x; }
inline __half __float2half(float x) { return x; }
inline __half __float2half_rn(float x) { return x; }
inline __half __int2half_rn(int x) { return x; }
inline __half __uint2half_rn(unsigned x) { return x; }
inline int __half2int_rz(__half x) { return __float2int_rz(x); }
inline short __half_as_short(__half x) { return short(x.bits); }
inline unsigned short __half_as_ushort(__half x) { return x.bits; }
inline __half __short_as_half(short x) { return hip_host::bit_cast<__half>(x); }
inline __half __ushort_as_half(unsigned short x) { return hip_host::bit_cast<__half>(x); }
inline float __bfloat162float(__hip_bfloat16 x) { return x; }
inline __hip_bfloat16 __float2bfloat16(float x) { return x; }

#define HIP_HOST_PAIRWISE(op)                                                                    \
    friend __half2 operator op(__half2 a, __half2 b) { return {a.x op b.x, a.y op b.y}; }        \
    __half2& operator op##=(__half2 other) { return *this = *this op other; }

struct alignas(4) __half2 {
    __half x, y;
    __half2() = default;
    __half2(__half x, __half y) : x(x), y(y) {}
    __half2 operator-() const { return {-x, -y}; }
    HIP_HOST_PAIRWISE(+) HIP_HOST_PAIRWISE(-) HIP_HOST_PAIRWISE(*) HIP_HOST_PAIRWISE(/)
};

using half = __half;
using half2 = __half2;

inline half2 make_half2(half x, half y) { return {x, y}; }
inline half2 __halves2half2(half x, half y) { return {x, y}; }
inline half2 __half2half2(half x) { return {x, x}; }
inline half2 __float2half2_rn(float x) { return {x, x}; }
inline half2 __floats2half2_rn(float x, float y) { return {x, y}; }
inline half2 __float22half2_rn(float2 v) { return {v.x, v.y}; }
inline float2 __half22float2(half2 v) { return {v.x, v.y}; }
inline half __low2half(half2 v) { return v.x; }
inline half __high2half(half2 v) { return v.y; }
inline float __low2float(half2 v) { return v.x; }
inline float __high2float(half2 v) { return v.y; }
inline half2 __lowhigh2highlow(half2 v) { return {v.y, v.x}; }
inline half2 __hadd2(half2 a, half2 b) { return a + b; }
inline half2 __hsub2(half2 a, half2 b) { return a - b; }
inline half2 __hmul2(half2 a, half2 b) { return a * b; }
inline half2 __h2div(half2 a, half2 b) { return a / b; }
inline half2 __hneg2(half2 a) { return -a; }
inline half2 __habs2(half2 a) { return {__habs(a.x), __habs(a.y)}; }
inline half2 __hfma2(half2 a, half2 b, half2 c) {
    return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)};
}
inline half2 h2exp(half2 a) { return {hexp(a.x), hexp(a.y)}; }
inline half2 h2log(half2 a) { return {hlog(a.x), hlog(a.y)}; }
inline half2 h2rcp(half2 a) { return {hrcp(a.x), hrcp(a.y)}; }
inline half2 h2sqrt(half2 a) { return {hsqrt(a.x), hsqrt(a.y)}; }
inline half2 h2rsqrt(half2 a) { return {hrsqrt(a.x), hrsqrt(a.y)}; }

HIP_HOST_END
