// hiprtc declares the functions, but only in the global namespace.
#pragma once

#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define HUGE_VAL __builtin_huge_val()
#define HUGE_VALF __builtin_huge_valf()

#define M_E 2.71828182845904523536
#define M_LOG2E 1.44269504088896340736
#define M_LOG10E 0.43429448190325182765
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440

namespace std {
using ::abs, ::isfinite, ::isinf, ::isnan, ::isnormal, ::signbit;
using ::acos, ::acosf, ::acosh, ::acoshf, ::asin, ::asinf, ::asinh, ::asinhf, ::atan, ::atanf,
    ::atan2, ::atan2f, ::atanh, ::atanhf, ::cbrt, ::cbrtf, ::ceil, ::ceilf, ::copysign, ::copysignf,
    ::cos, ::cosf, ::cosh, ::coshf, ::erf, ::erff, ::erfc, ::erfcf, ::exp, ::expf, ::exp2, ::exp2f,
    ::expm1, ::expm1f, ::fabs, ::fabsf, ::fdim, ::fdimf, ::floor, ::floorf, ::fma, ::fmaf, ::fmax,
    ::fmaxf, ::fmin, ::fminf, ::fmod, ::fmodf, ::frexp, ::frexpf, ::hypot, ::hypotf, ::ilogb,
    ::ilogbf, ::ldexp, ::ldexpf, ::lgamma, ::lgammaf, ::llrint, ::llrintf, ::llround, ::llroundf,
    ::log, ::logf, ::log10, ::log10f, ::log1p, ::log1pf, ::log2, ::log2f, ::logb, ::logbf, ::lrint,
    ::lrintf, ::lround, ::lroundf, ::modf, ::modff, ::nearbyint, ::nearbyintf, ::nextafter,
    ::nextafterf, ::pow, ::powf, ::remainder, ::remainderf, ::remquo, ::remquof, ::rint, ::rintf,
    ::round, ::roundf, ::scalbn, ::scalbnf, ::sin, ::sinf, ::sinh, ::sinhf, ::sqrt, ::sqrtf, ::tan,
    ::tanf, ::tanh, ::tanhf, ::tgamma, ::tgammaf, ::trunc, ::truncf;
}
