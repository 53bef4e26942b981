// Atomics and fences. As on a GPU, an atomic orders nothing but its own address.
#pragma once

HIP_HOST_BEGIN

namespace hip_host {

// Keeps an argument out of deduction, so that `atomicAdd(unsigned*, 1)` compiles.
template <class T>
using Operand = std::enable_if_t<std::is_arithmetic_v<T>, T>;

// Returns what was at the address, which is `expected` if the exchange took place.
template <class T>
inline T compare_exchange(T* address, T expected, T desired) {
#ifdef __GNUC__
    __atomic_compare_exchange(address, &expected, &desired, false, __ATOMIC_RELAXED,
                              __ATOMIC_RELAXED);
#else
    const auto exchange = [&](auto word, auto intrinsic) {
        using Word = decltype(word);
        Word swap, compare;
        memcpy(&swap, &desired, sizeof(T));
        memcpy(&compare, &expected, sizeof(T));
        word = intrinsic(reinterpret_cast<volatile Word*>(address), swap, compare);
        memcpy(&expected, &word, sizeof(T));
    };
    if constexpr (sizeof(T) == 2)
        exchange(short(), [](auto... a) { return _InterlockedCompareExchange16(a...); });
    else if constexpr (sizeof(T) == 4)
        exchange(long(), [](auto... a) { return _InterlockedCompareExchange(a...); });
    else
        exchange(0ll, [](auto... a) { return _InterlockedCompareExchange64(a...); });
#endif
    return expected;
}

template <class T, class Change>
inline T update(T* address, Change change) {
    T old = *static_cast<volatile T*>(address);
    for (;;) {
        const T seen = compare_exchange(address, old, T(change(old)));
        // By bits, since a NaN equals nothing.
        if (memcmp(&seen, &old, sizeof(T)) == 0) return old;
        old = seen;
    }
}

}  // namespace hip_host

#define HIP_HOST_ATOMIC(name, ...)                                                               \
    template <class T>                                                                           \
    inline T name(T* address, hip_host::Operand<T> value) {                                      \
        __VA_ARGS__;                                                                             \
    }                                                                                            \
    template <class T>                                                                           \
    inline T name##_system(T* address, hip_host::Operand<T> value) {                             \
        return name(address, value);                                                             \
    }
#define HIP_HOST_UPDATE(result) return hip_host::update(address, [=](T old) { return result; })
#ifdef __GNUC__
#define HIP_HOST_FETCH(operation, result)                                                        \
    if constexpr (std::is_integral_v<T>)                                                         \
        return __atomic_fetch_##operation(address, value, __ATOMIC_RELAXED);                     \
    else                                                                                         \
        HIP_HOST_UPDATE(result)
#else
#define HIP_HOST_FETCH(operation, result) HIP_HOST_UPDATE(result)
#endif

HIP_HOST_ATOMIC(atomicAdd, HIP_HOST_FETCH(add, old + value))
HIP_HOST_ATOMIC(atomicSub, HIP_HOST_FETCH(sub, old - value))
HIP_HOST_ATOMIC(atomicAnd, HIP_HOST_FETCH(and, old & value))
HIP_HOST_ATOMIC(atomicOr, HIP_HOST_FETCH(or, old | value))
HIP_HOST_ATOMIC(atomicXor, HIP_HOST_FETCH(xor, old ^ value))
HIP_HOST_ATOMIC(atomicExch, HIP_HOST_UPDATE(value))
HIP_HOST_ATOMIC(atomicMin, HIP_HOST_UPDATE(value < old ? value : old))
HIP_HOST_ATOMIC(atomicMax, HIP_HOST_UPDATE(value > old ? value : old))
HIP_HOST_ATOMIC(atomicInc, HIP_HOST_UPDATE(old >= value ? 0 : old + 1))
HIP_HOST_ATOMIC(atomicDec, HIP_HOST_UPDATE(old == 0 || old > value ? value : old - 1))
HIP_HOST_ATOMIC(safeAtomicAdd, return atomicAdd(address, value))
HIP_HOST_ATOMIC(unsafeAtomicAdd, return atomicAdd(address, value))

template <class T>
inline T atomicCAS(T* address, hip_host::Operand<T> expected, hip_host::Operand<T> desired) {
    return hip_host::compare_exchange(address, expected, desired);
}
template <class T>
inline T atomicCAS_system(T* address, hip_host::Operand<T> expected, hip_host::Operand<T> desired) {
    return atomicCAS(address, expected, desired);
}

inline void __threadfence() {
#ifdef __GNUC__
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
#else
    volatile long word = 0;
    _InterlockedIncrement(&word);
#endif
}
inline void __threadfence_system() { __threadfence(); }
// A block's threads share one processor thread.
inline void __threadfence_block() {}

HIP_HOST_END
