// Integer intrinsics and bit casts.
#pragma once

HIP_HOST_BEGIN

namespace hip_host {

template <class To, class From>
HIP_HOST_INLINE To bit_cast(From from) {
    static_assert(sizeof(To) == sizeof(From));
    To to;
    memcpy(static_cast<void*>(&to), &from, sizeof to);
    return to;
}

}  // namespace hip_host

inline int __float_as_int(float x) { return hip_host::bit_cast<int>(x); }
inline unsigned __float_as_uint(float x) { return hip_host::bit_cast<unsigned>(x); }
inline float __int_as_float(int x) { return hip_host::bit_cast<float>(x); }
inline float __uint_as_float(unsigned x) { return hip_host::bit_cast<float>(x); }
inline long long __double_as_longlong(double x) { return hip_host::bit_cast<long long>(x); }
inline double __longlong_as_double(long long x) { return hip_host::bit_cast<double>(x); }
inline int __double2hiint(double x) { return int(__double_as_longlong(x) >> 32); }
inline int __double2loint(double x) { return int(__double_as_longlong(x)); }
inline double __hiloint2double(int high, int low) {
    return hip_host::bit_cast<double>(uint64_t(unsigned(high)) << 32 | unsigned(low));
}

inline unsigned __popcll(unsigned long long x) {
#ifdef __GNUC__
    return __builtin_popcountll(x);
#else
    unsigned count = 0;
    for (; x; x &= x - 1) count++;
    return count;
#endif
}

inline int __clzll(long long x) {
#ifdef __GNUC__
    return x ? __builtin_clzll(x) : 64;
#else
    unsigned long highest;
    return _BitScanReverse64(&highest, x) ? 63 - highest : 64;
#endif
}

inline unsigned __popc(unsigned x) { return __popcll(x); }
inline int __clz(int x) { return __clzll(unsigned(x)) - 32; }
inline unsigned __ffsll(unsigned long long x) { return 64 - __clzll(x & (0 - x)); }
inline unsigned __ffs(unsigned x) { return __ffsll(x); }

inline unsigned __brev(unsigned x) {
    x = (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
    x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
    x = (x & 0x0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f);
    return x << 24 | (x & 0xff00) << 8 | (x >> 8 & 0xff00) | x >> 24;
}
inline unsigned long long __brevll(unsigned long long x) {
    return uint64_t(__brev(unsigned(x))) << 32 | __brev(unsigned(x >> 32));
}

inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
    const uint64_t bytes = uint64_t(high) << 32 | low;
    unsigned result = 0;
    for (int i = 0; i < 4; i++) result |= (bytes >> 8 * (selector >> 4 * i & 7) & 0xff) << 8 * i;
    return result;
}

inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
    return unsigned((uint64_t(high) << 32 | low) << (shift & 31) >> 32);
}
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
    return unsigned((uint64_t(high) << 32 | low) >> (shift & 31));
}

inline int __mulhi(int a, int b) { return int(int64_t(a) * b >> 32); }
inline unsigned __umulhi(unsigned a, unsigned b) { return unsigned(uint64_t(a) * b >> 32); }
inline unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
inline int __mul24(int a, int b) {
    return int(int64_t(int(unsigned(a) << 8) >> 8) * (int(unsigned(b) << 8) >> 8));
}

inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
    const uint64_t a0 = uint32_t(a), a1 = a >> 32, b0 = uint32_t(b), b1 = b >> 32;
    const uint64_t middle = a1 * b0 + (a0 * b0 >> 32);
    return a1 * b1 + (middle >> 32) + ((a0 * b1 + uint32_t(middle)) >> 32);
}
inline long long __mul64hi(long long a, long long b) {
    return __umul64hi(a, b) - (a < 0 ? b : 0) - (b < 0 ? a : 0);
}

inline int __hadd(int a, int b) { return int((int64_t(a) + b) >> 1); }
inline int __rhadd(int a, int b) { return int((int64_t(a) + b + 1) >> 1); }
inline unsigned __uhadd(unsigned a, unsigned b) { return unsigned((uint64_t(a) + b) >> 1); }
inline unsigned __urhadd(unsigned a, unsigned b) { return unsigned((uint64_t(a) + b + 1) >> 1); }
inline unsigned __usad(unsigned a, unsigned b, unsigned sum) {
    return (a > b ? a - b : b - a) + sum;
}
inline unsigned __sad(int a, int b, unsigned sum) {
    return (a > b ? unsigned(a) - b : unsigned(b) - a) + sum;
}

template <class T>
inline T __ldg(const T* address) { return *address; }

using ::free;
using ::malloc;
using ::memcpy;
using ::memset;

HIP_HOST_END
