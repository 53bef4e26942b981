// The maths library. Most of it is the C library's. A call into that stops a loop from
// vectorising, so the functions that kernels use most are written out here, without branches.
#pragma once

HIP_HOST_BEGIN

#define HIP_HOST_FROM_C(name) using ::name; using ::name##f;
HIP_HOST_FROM_C(acos) HIP_HOST_FROM_C(acosh) HIP_HOST_FROM_C(asin) HIP_HOST_FROM_C(asinh)
HIP_HOST_FROM_C(atan) HIP_HOST_FROM_C(atan2) HIP_HOST_FROM_C(atanh) HIP_HOST_FROM_C(cbrt)
HIP_HOST_FROM_C(ceil) HIP_HOST_FROM_C(copysign) HIP_HOST_FROM_C(cos) HIP_HOST_FROM_C(cosh)
HIP_HOST_FROM_C(erf) HIP_HOST_FROM_C(erfc) HIP_HOST_FROM_C(exp2) HIP_HOST_FROM_C(expm1)
HIP_HOST_FROM_C(fabs) HIP_HOST_FROM_C(fdim) HIP_HOST_FROM_C(floor) HIP_HOST_FROM_C(fma)
HIP_HOST_FROM_C(fmod) HIP_HOST_FROM_C(frexp) HIP_HOST_FROM_C(hypot) HIP_HOST_FROM_C(ilogb)
HIP_HOST_FROM_C(ldexp) HIP_HOST_FROM_C(lgamma) HIP_HOST_FROM_C(llrint) HIP_HOST_FROM_C(llround)
HIP_HOST_FROM_C(log10) HIP_HOST_FROM_C(log1p) HIP_HOST_FROM_C(log2) HIP_HOST_FROM_C(logb)
HIP_HOST_FROM_C(lrint) HIP_HOST_FROM_C(lround) HIP_HOST_FROM_C(modf) HIP_HOST_FROM_C(nan)
HIP_HOST_FROM_C(nearbyint) HIP_HOST_FROM_C(nextafter) HIP_HOST_FROM_C(pow)
HIP_HOST_FROM_C(remainder) HIP_HOST_FROM_C(remquo) HIP_HOST_FROM_C(rint) HIP_HOST_FROM_C(round)
HIP_HOST_FROM_C(scalbn) HIP_HOST_FROM_C(sin) HIP_HOST_FROM_C(sinh) HIP_HOST_FROM_C(sqrt)
HIP_HOST_FROM_C(tan) HIP_HOST_FROM_C(tgamma) HIP_HOST_FROM_C(trunc)
using ::abs, ::labs, ::llabs, ::isfinite, ::isinf, ::isnan, ::signbit;

inline float expf(float x) {
    const float clamped = x < -104.0f ? -104.0f : x > 89.0f ? 89.0f : x;
    // Adding 1.5 * 2^23 leaves the nearest integer in the low bits.
    const float shifted = clamped * 1.44269504f + 12582912.0f;
    const float whole = shifted - 12582912.0f;
    // ln 2 in two parts, the first short enough for an exact product.
    const float r = clamped - whole * 0.693145752f - whole * 1.42860682e-6f;
    const float tail =
        1.0f / 2 + r * (1.0f / 6 + r * (1.0f / 24 + r * (1.0f / 120 + r * (1.0f / 720 + r * (1.0f / 5040)))));
    // Scaled in two halves, to reach subnormal results and infinity.
    const int power = int(__float_as_uint(shifted) - 0x4b400000u), first = power >> 1;
    return (1.0f + (r + r * r * tail)) * __uint_as_float(unsigned(first + 127) << 23) *
           __uint_as_float(unsigned(power - first + 127) << 23);
}

inline float logf(float x) {
    const bool subnormal = x < FLT_MIN;
    // x = 2^power * (1 + f), with 1 + f between sqrt(1/2) and sqrt(2).
    const unsigned bits = __float_as_uint(x * (subnormal ? 8388608.0f : 1.0f)) - 0x3f3504f3u;
    const float power = float(int(bits) >> 23) - (subnormal ? 23.0f : 0.0f);
    const float f = __uint_as_float((bits & 0x7fffff) + 0x3f3504f3u) - 1.0f;
    // log(1 + f) = 2 atanh(s), and 2s = f - fs.
    const float s = f / (2.0f + f), q = s * s;
    const float tail = q * (2.0f / 3 + q * (2.0f / 5 + q * (2.0f / 7 + q * (2.0f / 9))));
    const float result = power * 0.693145752f + (f - (s * (f - tail) - power * 1.42860682e-6f));
    return x > 0 ? (x <= FLT_MAX ? result : x) : x == 0 ? -INFINITY : NAN;
}

inline float tanhf(float x) {
    // Lambert's continued fraction near zero, where the other form cancels.
    const float q = x * x;
    const float near = x - x * q * (315.0f + 14.0f * q) / (945.0f + q * (420.0f + 15.0f * q));
    const float far = 1.0f - 2.0f / (expf(2.0f * fabsf(x)) + 1.0f);
    return copysignf(q < 0.36f ? near : far, x);
}

#define HIP_HOST_OVERLOADS(name)                                                                 \
    inline float name(float x) { return name##f(x); }                                            \
    inline double name(double x) { return ::name(x); }                                           \
    template <class T, std::enable_if_t<std::is_integral_v<T>, int> = 0>                         \
    inline double name(T x) { return ::name(double(x)); }
HIP_HOST_OVERLOADS(exp)
HIP_HOST_OVERLOADS(log)
HIP_HOST_OVERLOADS(tanh)

// Of a number and a NaN, these give the number. The typed overloads win over a file's own
// templates, as HIP's do.
#define HIP_HOST_EXTREME(name, beats)                                                            \
    template <class A, class B, hip_host::IfNumbers<A, B> = 0>                                   \
    constexpr auto name(A first, B second) {                                                     \
        const decltype(first + second) a = first, b = second;                                    \
        return (a beats b) | (b != b) ? a : b;                                                   \
    }                                                                                            \
    constexpr float f##name##f(float a, float b) { return name<float, float>(a, b); }            \
    template <class A, class B, hip_host::IfNumbers<A, B> = 0>                                   \
    constexpr auto f##name(A a, B b) {                                                           \
        using Real = std::conditional_t<std::is_same_v<A, float> && std::is_same_v<B, float>,    \
                                        float, double>;                                          \
        return name<Real, Real>(a, b);                                                           \
    }                                                                                            \
    constexpr int name(int a, int b) { return name<int, int>(a, b); }                            \
    constexpr unsigned u##name(unsigned a, unsigned b) { return name<unsigned, unsigned>(a, b); }
HIP_HOST_EXTREME(min, <)
HIP_HOST_EXTREME(max, >)

namespace hip_host {

constexpr double pi = 3.14159265358979323846;

// Reduced first, so that whole numbers give exact zeros.
inline double sin_pi(double x) {
    const double whole = rint(x), sine = sin(pi * (x - whole));
    return fmod(whole, 2) == 0 ? sine : -sine;
}

// Saturates, and gives zero for a NaN, as a GPU's conversions do.
template <class Integer, class Real>
inline Integer saturate(Real x) {
    constexpr Integer highest = std::make_unsigned_t<Integer>(-1) >> std::is_signed_v<Integer>;
    constexpr Integer lowest = ~highest;
    return x >= Real(highest) ? highest : x <= Real(lowest) ? lowest : x == x ? Integer(x) : 0;
}

}  // namespace hip_host

#define HIP_HOST_EXTRAS(T, f)                                                                    \
    inline T rsqrt##f(T x) { return 1 / sqrt(x); }                                               \
    inline T rcbrt##f(T x) { return 1 / cbrt(x); }                                               \
    inline T rhypot##f(T x, T y) { return 1 / hypot(x, y); }                                     \
    inline T exp10##f(T x) { return pow(T(10), x); }                                             \
    inline T sinpi##f(T x) { return T(hip_host::sin_pi(x)); }                                    \
    inline T cospi##f(T x) { return T(hip_host::sin_pi(0.5 - fmod(fabs(x), 2))); }               \
    inline T normcdf##f(T x) { return T(erfc(x * -0.70710678118654752440) / 2); }                \
    inline T norm3d##f(T x, T y, T z) { return hypot(hypot(x, y), z); }                          \
    inline T norm4d##f(T x, T y, T z, T w) { return hypot(hypot(x, y), hypot(z, w)); }           \
    inline T rnorm3d##f(T x, T y, T z) { return 1 / norm3d##f(x, y, z); }                        \
    inline void sincos##f(T x, T* sine, T* cosine) { *sine = sin(x), *cosine = cos(x); }         \
    inline void sincospi##f(T x, T* sine, T* cosine) { *sine = sinpi##f(x), *cosine = cospi##f(x); }
HIP_HOST_EXTRAS(float, f)
HIP_HOST_EXTRAS(double, )

inline float __expf(float x) { return expf(x); }
inline float __exp10f(float x) { return exp10f(x); }
inline float __logf(float x) { return logf(x); }
inline float __log2f(float x) { return log2f(x); }
inline float __log10f(float x) { return log10f(x); }
inline float __powf(float x, float y) { return powf(x, y); }
inline float __sinf(float x) { return sinf(x); }
inline float __cosf(float x) { return cosf(x); }
inline float __tanf(float x) { return tanf(x); }
inline void __sincosf(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }
inline float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }
inline float __fdividef(float x, float y) { return x / y; }
inline float fdividef(float x, float y) { return x / y; }
inline float __frsqrt_rn(float x) { return rsqrtf(x); }
inline float __fmaf_rn(float x, float y, float z) { return fmaf(x, y, z); }
inline double __fma_rn(double x, double y, double z) { return fma(x, y, z); }
inline float __double2float_rn(double x) { return float(x); }

#define HIP_HOST_CONVERSION(T, name, Integer)                                                    \
    inline Integer __##T##2##name##_rn(T x) { return hip_host::saturate<Integer>(rint(x)); }     \
    inline Integer __##T##2##name##_rz(T x) { return hip_host::saturate<Integer>(x); }           \
    inline Integer __##T##2##name##_rd(T x) { return hip_host::saturate<Integer>(floor(x)); }    \
    inline Integer __##T##2##name##_ru(T x) { return hip_host::saturate<Integer>(ceil(x)); }     \
    inline T __##name##2##T##_rn(Integer x) { return T(x); }
#define HIP_HOST_ROUNDED(T, letter)                                                              \
    inline T __##letter##add_rn(T x, T y) { return x + y; }                                      \
    inline T __##letter##sub_rn(T x, T y) { return x - y; }                                      \
    inline T __##letter##mul_rn(T x, T y) { return x * y; }                                      \
    inline T __##letter##div_rn(T x, T y) { return x / y; }                                      \
    inline T __##letter##rcp_rn(T x) { return 1 / x; }                                           \
    inline T __##letter##sqrt_rn(T x) { return sqrt(x); }                                        \
    HIP_HOST_CONVERSION(T, int, int)                                                             \
    HIP_HOST_CONVERSION(T, uint, unsigned)                                                       \
    HIP_HOST_CONVERSION(T, ll, long long)                                                        \
    HIP_HOST_CONVERSION(T, ull, unsigned long long)
HIP_HOST_ROUNDED(float, f)
HIP_HOST_ROUNDED(double, d)

HIP_HOST_END
