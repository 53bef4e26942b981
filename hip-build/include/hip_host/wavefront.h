// Shuffles, votes and ballots.
//
// Lanes that took different branches must meet again where a GPU's would. So hip-build adds
// Scope, Iteration and at() to the functions that lead here, and each lane knows its position:
// the calls and loop iterations that it is in. The lanes that are furthest behind go first.
#pragma once

HIP_HOST_BEGIN

namespace hip_host {

struct Scope {
    Scope* outer = scope;
    uint64_t step;
    explicit Scope(uint64_t step = 0) : step(step) { scope = this; }
    Scope(const Scope&) = delete;
    ~Scope() { scope = outer; }
};

// A loop's step is odd inside its body, and even in its condition.
struct Iteration {
    Scope& loop;
    explicit Iteration(Scope& loop) : loop(loop) { loop.step++; }
    ~Iteration() { loop.step++; }
};

inline void at(uint64_t step) { scope->step = step; }

inline int lane() { return thread_rank() % warpSize; }

// Offers a word to the lanes that are at the same position, and waits for theirs.
inline void exchange(uint64_t word) {
    Scope here(~uint64_t(0));
    block->offered[lane()] = word;
    block->positions[lane()] = &here;
    wait(Event::exchange);
}

inline void meet_at(uint64_t step) { at(step), exchange(0); }

template <class T>
inline T&& back_at(uint64_t step, T&& argument) { return at(step), static_cast<T&&>(argument); }

template <class T>
inline T loaded(T value) { return value; }

// HIP has overloads for int and wider, to which narrow integers are promoted.
template <class T>
using Shuffled = std::conditional_t<std::is_integral_v<T> && sizeof(T) < sizeof(int), int, T>;

// Where each kind of shuffle reads from.
constexpr int lane_at(int lane, int index, int width) {
    return (lane & ~(width - 1)) + (index & (width - 1));
}
constexpr int lane_below(int lane, int delta, int width) {
    return lane - delta < (lane & ~(width - 1)) ? lane : lane - delta;
}
constexpr int lane_above(int lane, int delta, int width) {
    return (lane & (width - 1)) + delta >= width ? lane : lane + delta;
}
constexpr int lane_across(int lane, int mask, int width) {
    return (lane ^ mask) >= ((lane + width) & ~(width - 1)) ? lane : lane ^ mask;
}

// A lane that takes no part reads as zero, as it does on a GPU.
template <class T>
inline Shuffled<T> shuffle(T value, int source) {
    Shuffled<T> word = value;
    static_assert(sizeof word <= 8, "a shuffle moves at most eight bytes");
    uint64_t bits = 0;
    memcpy(&bits, &word, sizeof word);
    exchange(bits);
    memcpy(static_cast<void*>(&word), &block->delivered[source & (warpSize - 1)], sizeof word);
    return word;
}

}  // namespace hip_host

inline unsigned __lane_id() { return hip_host::lane(); }

// HIP requires the mask of a _sync function to name exactly the lanes that make the call.
#define HIP_HOST_SHUFFLE(name, source)                                                           \
    template <class T>                                                                           \
    inline auto name(T value, int operand, int width = warpSize) {                               \
        return hip_host::shuffle(value, hip_host::source(hip_host::lane(), operand, width));     \
    }                                                                                            \
    template <class T>                                                                           \
    inline auto name##_sync(unsigned long long, T value, int operand, int width = warpSize) {    \
        return name(value, operand, width);                                                      \
    }
HIP_HOST_SHUFFLE(__shfl, lane_at)
HIP_HOST_SHUFFLE(__shfl_up, lane_below)
HIP_HOST_SHUFFLE(__shfl_down, lane_above)
HIP_HOST_SHUFFLE(__shfl_xor, lane_across)
#undef HIP_HOST_SHUFFLE

inline unsigned long long __ballot(int predicate) {
    hip_host::exchange(predicate != 0);
    return hip_host::block->ballot;
}
inline unsigned long long __ballot64(int predicate) { return __ballot(predicate); }
inline unsigned long long __activemask() { return __ballot(1); }
inline int __any(int predicate) { return __ballot(predicate) != 0; }
inline int __all(int predicate) { return __ballot(!predicate) == 0; }
inline void __syncwarp(unsigned long long = ~0ull) { hip_host::exchange(0); }

template <class T>
inline unsigned long long __match_any(T value) {
    hip_host::shuffle(value, 0);
    const hip_host::Block& block = *hip_host::block;
    unsigned long long same = 0;
    for (int lane = 0; lane < warpSize; lane++)
        same |= uint64_t(block.delivered[lane] == block.delivered[hip_host::lane()]) << lane;
    return same & block.active;
}

inline unsigned long long __ballot_sync(unsigned long long mask, int predicate) {
    return __ballot(predicate) & mask;
}
inline int __any_sync(unsigned long long mask, int predicate) {
    return __ballot_sync(mask, predicate) != 0;
}
inline int __all_sync(unsigned long long mask, int predicate) {
    return __ballot_sync(mask, !predicate) == 0;
}
template <class T>
inline unsigned long long __match_any_sync(unsigned long long mask, T value) {
    return __match_any(value) & mask;
}

HIP_HOST_END
