#pragma once

namespace std {
// Earlier releases of hiprtc declare these themselves.
#if HIP_VERSION_MAJOR >= 7
template <class T, T V> struct integral_constant {
    using value_type = T;
    using type = integral_constant;
    static constexpr T value = V;
    constexpr operator T() const { return V; }
    constexpr T operator()() const { return V; }
};
template <bool V> using bool_constant = integral_constant<bool, V>;
using true_type = bool_constant<true>;
using false_type = bool_constant<false>;

template <bool, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> { using type = T; };

template <class T, class U> struct is_same : bool_constant<__is_same(T, U)> {};
template <class T, class U> struct is_convertible : bool_constant<__is_convertible_to(T, U)> {};
template <class T> struct is_integral : bool_constant<__is_integral(T)> {};
template <class T> struct is_floating_point : bool_constant<__is_floating_point(T)> {};
template <class T> struct is_arithmetic : bool_constant<__is_arithmetic(T)> {};
template <class T> struct is_signed : bool_constant<__is_signed(T)> {};
template <class T> struct is_scalar : bool_constant<__is_scalar(T)> {};
#endif

template <class T> struct is_unsigned : bool_constant<__is_unsigned(T)> {};
template <class T> struct is_pointer : bool_constant<__is_pointer(T)> {};
template <class T> struct is_const : bool_constant<__is_const(T)> {};
template <class T> struct is_enum : bool_constant<__is_enum(T)> {};
template <class T> struct is_trivially_copyable : bool_constant<__is_trivially_copyable(T)> {};

template <class T, class U> constexpr bool is_same_v = is_same<T, U>::value;
template <class T, class U> constexpr bool is_convertible_v = is_convertible<T, U>::value;
#define HIP_VALUE_OF(trait) template <class T> constexpr bool trait##_v = trait<T>::value;
HIP_VALUE_OF(is_arithmetic)
HIP_VALUE_OF(is_const)
HIP_VALUE_OF(is_enum)
HIP_VALUE_OF(is_floating_point)
HIP_VALUE_OF(is_integral)
HIP_VALUE_OF(is_pointer)
HIP_VALUE_OF(is_scalar)
HIP_VALUE_OF(is_signed)
HIP_VALUE_OF(is_trivially_copyable)
HIP_VALUE_OF(is_unsigned)
#undef HIP_VALUE_OF

template <bool, class T, class> struct conditional { using type = T; };
template <class T, class F> struct conditional<false, T, F> { using type = F; };
template <class T> struct remove_const { using type = T; };
template <class T> struct remove_const<const T> { using type = T; };
template <class T> struct remove_cv : remove_const<T> {};
template <class T> struct remove_cv<volatile T> : remove_const<T> {};
template <class T> struct remove_pointer { using type = T; };
template <class T> struct remove_pointer<T*> { using type = T; };
template <class T> struct remove_pointer<T* const> { using type = T; };
template <class T> struct remove_reference { using type = T; };
template <class T> struct remove_reference<T&> { using type = T; };
template <class T> struct remove_reference<T&&> { using type = T; };

template <class T> struct decay : remove_cv<T> {};
template <class T> struct decay<T&> : decay<T> {};
template <class T> struct decay<T&&> : decay<T> {};
template <class T, size_t N> struct decay<T[N]> { using type = T*; };

template <bool V, class T = void> using enable_if_t = typename enable_if<V, T>::type;
template <bool V, class T, class F> using conditional_t = typename conditional<V, T, F>::type;
template <class T> using decay_t = typename decay<T>::type;
template <class T> using remove_const_t = typename remove_const<T>::type;
template <class T> using remove_cv_t = typename remove_cv<T>::type;
template <class T> using remove_pointer_t = typename remove_pointer<T>::type;
template <class T> using remove_reference_t = typename remove_reference<T>::type;
template <class...> using void_t = void;
}
