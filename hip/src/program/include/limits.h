#pragma once

namespace std {
template <class T> struct numeric_limits {
    static constexpr bool is_specialized = false;
};
template <class T> struct numeric_limits<const T> : numeric_limits<T> {};

template <class T> struct __integer_limits {
    static constexpr bool is_specialized = true, is_integer = true, is_exact = true;
    static constexpr bool has_infinity = false, has_quiet_NaN = false, is_signed = T(-1) < T(0);
    static constexpr int radix = 2, digits = 8 * sizeof(T) - is_signed;
    static constexpr T max() { return T(~0ULL >> (64 - digits)); }
    static constexpr T min() { return is_signed ? T(-max() - 1) : T(0); }
    static constexpr T lowest() { return min(); }
    static constexpr T epsilon() { return 0; }
    static constexpr T infinity() { return 0; }
    static constexpr T quiet_NaN() { return 0; }
};

#define HIP_INTEGER_LIMITS(T) template <> struct numeric_limits<T> : __integer_limits<T> {};
HIP_INTEGER_LIMITS(char)
HIP_INTEGER_LIMITS(signed char)
HIP_INTEGER_LIMITS(unsigned char)
HIP_INTEGER_LIMITS(short)
HIP_INTEGER_LIMITS(unsigned short)
HIP_INTEGER_LIMITS(int)
HIP_INTEGER_LIMITS(unsigned)
HIP_INTEGER_LIMITS(long)
HIP_INTEGER_LIMITS(unsigned long)
HIP_INTEGER_LIMITS(long long)
HIP_INTEGER_LIMITS(unsigned long long)
#undef HIP_INTEGER_LIMITS

#define HIP_FLOAT_LIMITS(T, NAME)                                                            \
    template <> struct numeric_limits<T> {                                                   \
        static constexpr bool is_specialized = true, is_integer = false, is_exact = false;   \
        static constexpr bool has_infinity = true, has_quiet_NaN = true, is_signed = true;   \
        static constexpr int radix = 2, digits = __##NAME##_MANT_DIG__;                      \
        static constexpr int min_exponent = __##NAME##_MIN_EXP__;                            \
        static constexpr int max_exponent = __##NAME##_MAX_EXP__;                            \
        static constexpr T max() { return __##NAME##_MAX__; }                                \
        static constexpr T min() { return __##NAME##_MIN__; }                                \
        static constexpr T lowest() { return -max(); }                                       \
        static constexpr T epsilon() { return __##NAME##_EPSILON__; }                        \
        static constexpr T denorm_min() { return __##NAME##_DENORM_MIN__; }                  \
        static constexpr T infinity() { return __builtin_inff(); }                           \
        static constexpr T quiet_NaN() { return __builtin_nanf(""); }                        \
    };
HIP_FLOAT_LIMITS(float, FLT)
HIP_FLOAT_LIMITS(double, DBL)
#undef HIP_FLOAT_LIMITS
}
