// Wavefront operations and voting barriers for a whole block at once, for kernels recast as loops.
//
// Each function here takes what its namesake takes, and returns one thread's request. `hip_run` then
// answers all of them. Threads that are absent have returned or taken another branch.
#pragma once

HIP_HOST_BEGIN
namespace hip_host {

template <class T>
using Returned = std::conditional_t<std::is_void_v<T>, char, std::remove_const_t<T>>;

template <class T>
HIP_HOST_INLINE T copy(const T& value) { return value; }

// While it lives, only the threads whose test came out as `wanted` are present.
class Branch {
    Threads& threads;
    bool* const outer;
    const unsigned outer_count;
    bool absent[1024];

  public:
    HIP_HOST_INLINE Branch(Threads& threads, const Slot<bool>* tests, bool wanted)
        : threads(threads), outer(threads.has_left), outer_count(threads.left_count) {
        unsigned count = 0;
        for (int rank = 0; rank < threads.count(); rank++)
            count += absent[rank] = !threads.is_present(rank) || tests[rank].value != wanted;
        threads.has_left = absent, threads.left_count = count;
    }
    Branch(const Branch&) = delete;
    HIP_HOST_INLINE ~Branch() { threads.has_left = outer, threads.left_count = outer_count; }
};

namespace collective {

template <class T, int (*source)(int lane, int operand, int width)>
struct Shuffle {
    using Result = Shuffled<T>;
    using hip_result_type = Result;
    Result value;
    int operand, width;

    static HIP_HOST_INLINE void hip_run(Threads& threads, Slot<Shuffle>* calls, Slot<Result>* results) {
        for (int rank = 0; rank < threads.count(); rank++) {
            if (!threads.is_present(rank)) continue;
            const Shuffle& call = calls[rank].value;
            const int lane = rank & (warpSize - 1);
            const int from = rank - lane + (source(lane, call.operand, call.width) & (warpSize - 1));
            const bool is_there = from < threads.count() && threads.is_present(from);
            results[rank].keep(is_there ? calls[from].value.value : Result());
        }
    }
};

#define HIP_HOST_SHUFFLE(name, source)                                                           \
    template <class T>                                                                           \
    HIP_HOST_INLINE Shuffle<T, source> name(T value, int operand, int width = warpSize) {        \
        return {value, operand, width};                                                          \
    }                                                                                            \
    template <class T>                                                                           \
    HIP_HOST_INLINE auto name##_sync(unsigned long long, T value, int operand,                   \
                                     int width = warpSize) {                                     \
        return collective::name(value, operand, width);                                          \
    }
HIP_HOST_SHUFFLE(__shfl, lane_at)
HIP_HOST_SHUFFLE(__shfl_up, lane_below)
HIP_HOST_SHUFFLE(__shfl_down, lane_above)
HIP_HOST_SHUFFLE(__shfl_xor, lane_across)

enum class Tally { ballot, count, any, none };

// A vote within each group of `size` threads.
template <int size, Tally tally>
struct Vote {
    using Result = std::conditional_t<tally == Tally::ballot, unsigned long long, int>;
    using hip_result_type = Result;
    bool aye;

    static HIP_HOST_INLINE void hip_run(Threads& threads, Slot<Vote>* calls, Slot<Result>* results) {
        for (int first = 0; first < threads.count(); first += size) {
            const int end = min(first + size, threads.count());
            Result total = 0;
            for (int rank = first; rank < end; rank++) {
                const Result aye = threads.is_present(rank) && calls[rank].value.aye;
                total += tally == Tally::ballot ? aye << (rank & (warpSize - 1)) : aye;
            }
            if (tally == Tally::any || tally == Tally::none) total = (total != 0) == (tally == Tally::any);
            for (int rank = first; rank < end; rank++) results[rank].keep(total);
        }
    }
};

inline Vote<warpSize, Tally::ballot> __ballot(int predicate) { return {predicate != 0}; }
inline Vote<warpSize, Tally::any> __any(int predicate) { return {predicate != 0}; }
inline Vote<warpSize, Tally::none> __all(int predicate) { return {predicate == 0}; }
inline Vote<warpSize, Tally::any> __syncwarp(unsigned long long = ~0ull) { return {false}; }
inline Vote<1024, Tally::count> __syncthreads_count(int predicate) { return {predicate != 0}; }
inline Vote<1024, Tally::any> __syncthreads_or(int predicate) { return {predicate != 0}; }
inline Vote<1024, Tally::none> __syncthreads_and(int predicate) { return {predicate == 0}; }

}  // namespace collective
}  // namespace hip_host
HIP_HOST_END
