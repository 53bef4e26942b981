// Serves <utility> and <algorithm>. A constexpr function is callable on the GPU.
#pragma once
#include <type_traits>

namespace std {
template <class T> constexpr remove_reference_t<T>&& move(T&& value) noexcept {
    return static_cast<remove_reference_t<T>&&>(value);
}
template <class T> constexpr T&& forward(remove_reference_t<T>& value) noexcept {
    return static_cast<T&&>(value);
}
template <class T> constexpr T&& declval() noexcept;

template <class T> constexpr void swap(T& a, T& b) {
    T first = std::move(a);
    a = std::move(b);
    b = std::move(first);
}

template <class T> constexpr const T& min(const T& a, const T& b) { return b < a ? b : a; }
template <class T> constexpr const T& max(const T& a, const T& b) { return a < b ? b : a; }
template <class T> constexpr const T& clamp(const T& value, const T& low, const T& high) {
    return value < low ? low : high < value ? high : value;
}
}
