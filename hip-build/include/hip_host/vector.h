// float4 and the other vector types, with the sizes and alignments that they have on a GPU.
#pragma once

HIP_HOST_BEGIN

namespace hip_host {

template <class T, unsigned N>
struct Components;
template <class T>
struct Components<T, 1> { T x; };
template <class T>
struct alignas(2 * sizeof(T)) Components<T, 2> { T x, y; };
template <class T>
struct Components<T, 3> { T x, y, z; };
template <class T>
struct alignas(4 * sizeof(T)) Components<T, 4> { T x, y, z, w; };

template <class... T>
using IfNumbers = std::enable_if_t<(std::is_arithmetic_v<T> && ...), int>;

}  // namespace hip_host

template <class T, unsigned N>
struct HIP_vector_type : hip_host::Components<T, N> {
    using value_type = T;

    HIP_vector_type() = default;

    template <class... U, std::enable_if_t<sizeof...(U) == N, int> = 0>
    constexpr HIP_vector_type(U... values)
        : hip_host::Components<T, N>{static_cast<T>(values)...} {}

    template <class U, hip_host::IfNumbers<U> = 0, std::enable_if_t<(N > 1), U*> = nullptr>
    explicit constexpr HIP_vector_type(U value) : hip_host::Components<T, N>{} {
        for (unsigned i = 0; i < N; i++) (*this)[i] = static_cast<T>(value);
    }

    constexpr T& operator[](unsigned i) { return component(*this, i); }
    constexpr const T& operator[](unsigned i) const { return component(*this, i); }

  private:
    template <class Self>
    static constexpr auto& component(Self& self, unsigned i) {
        if constexpr (N > 3) if (i == 3) return self.w;
        if constexpr (N > 2) if (i == 2) return self.z;
        if constexpr (N > 1) if (i == 1) return self.y;
        return self.x;
    }
};

// Templates, so that a file's own operator for one type wins.
#define HIP_HOST_VECTOR HIP_vector_type<T, N>
#define HIP_HOST_OPERATOR(op)                                                                    \
    template <class T, unsigned N>                                                               \
    constexpr HIP_HOST_VECTOR& operator op##=(HIP_HOST_VECTOR& a, const HIP_HOST_VECTOR& b) {    \
        for (unsigned i = 0; i < N; i++) a[i] op## = b[i];                                       \
        return a;                                                                                \
    }                                                                                            \
    template <class T, unsigned N, class U, hip_host::IfNumbers<U> = 0>                          \
    constexpr HIP_HOST_VECTOR& operator op##=(HIP_HOST_VECTOR& a, U b) {                         \
        return operator op##=<T, N>(a, HIP_HOST_VECTOR(b));                                      \
    }                                                                                            \
    template <class T, unsigned N>                                                               \
    constexpr HIP_HOST_VECTOR operator op(HIP_HOST_VECTOR a, const HIP_HOST_VECTOR& b) {         \
        return operator op##=<T, N>(a, b);                                                       \
    }                                                                                            \
    template <class T, unsigned N, class U, hip_host::IfNumbers<U> = 0>                          \
    constexpr HIP_HOST_VECTOR operator op(HIP_HOST_VECTOR a, U b) {                              \
        return operator op<T, N>(a, HIP_HOST_VECTOR(b));                                         \
    }                                                                                            \
    template <class T, unsigned N, class U, hip_host::IfNumbers<U> = 0>                          \
    constexpr HIP_HOST_VECTOR operator op(U a, const HIP_HOST_VECTOR& b) {                       \
        return operator op<T, N>(HIP_HOST_VECTOR(a), b);                                         \
    }

HIP_HOST_OPERATOR(+)
HIP_HOST_OPERATOR(-)
HIP_HOST_OPERATOR(*)
HIP_HOST_OPERATOR(/)
HIP_HOST_OPERATOR(%)
HIP_HOST_OPERATOR(&)
HIP_HOST_OPERATOR(|)
HIP_HOST_OPERATOR(^)
HIP_HOST_OPERATOR(<<)
HIP_HOST_OPERATOR(>>)
#undef HIP_HOST_OPERATOR

template <class T, unsigned N>
constexpr HIP_HOST_VECTOR operator-(HIP_HOST_VECTOR a) {
    for (unsigned i = 0; i < N; i++) a[i] = -a[i];
    return a;
}

template <class T, unsigned N>
constexpr bool operator==(const HIP_HOST_VECTOR& a, const HIP_HOST_VECTOR& b) {
    for (unsigned i = 0; i < N; i++)
        if (a[i] != b[i]) return false;
    return true;
}

template <class T, unsigned N>
constexpr bool operator!=(const HIP_HOST_VECTOR& a, const HIP_HOST_VECTOR& b) { return !(a == b); }

#define HIP_HOST_VECTORS(name, T)                                                                \
    using name##1 = HIP_vector_type<T, 1>;                                                       \
    using name##2 = HIP_vector_type<T, 2>;                                                       \
    using name##3 = HIP_vector_type<T, 3>;                                                       \
    using name##4 = HIP_vector_type<T, 4>;                                                       \
    constexpr name##1 make_##name##1(T x) { return {x}; }                                        \
    constexpr name##2 make_##name##2(T x, T y) { return {x, y}; }                                \
    constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }                        \
    constexpr name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }

HIP_HOST_VECTORS(char, char)
HIP_HOST_VECTORS(uchar, unsigned char)
HIP_HOST_VECTORS(short, short)
HIP_HOST_VECTORS(ushort, unsigned short)
HIP_HOST_VECTORS(int, int)
HIP_HOST_VECTORS(uint, unsigned)
HIP_HOST_VECTORS(long, long)
HIP_HOST_VECTORS(ulong, unsigned long)
HIP_HOST_VECTORS(longlong, long long)
HIP_HOST_VECTORS(ulonglong, unsigned long long)
HIP_HOST_VECTORS(float, float)
HIP_HOST_VECTORS(double, double)

using uchar = unsigned char;
using ushort = unsigned short;
using uint = unsigned;
using ulong = unsigned long;

struct dim3 {
    uint32_t x, y, z;
    constexpr dim3(uint32_t x = 1, uint32_t y = 1, uint32_t z = 1) : x(x), y(y), z(z) {}
};

HIP_HOST_END
