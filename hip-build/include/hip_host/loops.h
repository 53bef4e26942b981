// Runs the regions of a kernel that hip-build has recast as loops over threads.
#pragma once

HIP_HOST_BEGIN
namespace hip_host {

// Whether an operand of this type has one value throughout a thread, given that it is not changed.
template <class Operand, class T = std::remove_reference_t<Operand>>
constexpr bool is_fixed =
    std::is_array_v<T> || (std::is_scalar_v<T> && !std::is_volatile_v<T> &&
                           (std::is_const_v<T> || !std::is_reference_v<Operand>));

// GCC cannot tell the elements of an array of unions apart, so only types with a constructor get one.
template <class T, bool = std::is_trivially_default_constructible_v<T>>
struct Uninitialised {
    T value;
};
template <class T>
struct Uninitialised<T, false> {
    union {
        T value;
    };
    HIP_HOST_INLINE Uninitialised() {}
};

// One thread's value of a variable that outlives its region.
template <class Declared, class T = std::remove_const_t<Declared>>
struct Slot : Uninitialised<T> {
    static_assert(std::is_trivially_copyable_v<T>);
    using Uninitialised<T>::value;

    HIP_HOST_INLINE T& keep(const T& initial) {
        if constexpr (std::is_scalar_v<T>)
            value = initial;
        else
            memcpy((void*)&value, (const void*)&initial, sizeof(T));
        return value;
    }
};

// What a region is run for. It is a constant in each loop, so the other cases fold away.
enum class Pass {
    // To run as written.
    evaluate,
    // To compute its linear variables, at the first thread of a row and at the last.
    survey_first,
    survey_last,
    // To say what its guard gives.
    ask,
    // To run with that as the guard's value.
    yes,
    no,
};

// Each linear variable's value less x, which is the same along the row if `hold` is true.
struct Bases {
    uint64_t values[12];
    bool hold;
};

struct Thread {
    Pass pass;
    // The thread's x is `from + step`.
    int from, step;
    int rank;
    int global_x;
    uint64_t round;
    Bases& bases;
    bool answer;

    HIP_HOST_INLINE bool is_told() const { return pass == Pass::yes || pass == Pass::no; }
    HIP_HOST_INLINE bool is_surveying() const {
        return pass == Pass::survey_first || pass == Pass::survey_last;
    }

    // Returns whether the answer was all that was wanted.
    HIP_HOST_INLINE bool answers(bool guard) {
        answer = guard;
        return pass == Pass::ask || is_surveying();
    }

    HIP_HOST_INLINE bool takes(bool guard) const { return is_told() ? pass == Pass::yes : guard; }

    // For `if (test) return;`, of which a guard may have several. Yes means passing them all.
    HIP_HOST_INLINE bool exits(bool test) const {
        return is_told() ? pass == Pass::no : !is_surveying() && test;
    }

    // Returns `value`, a sum of x and other integers. Each wrap on the way would lower it, so if
    // a row's two ends agree on the base, then so do the threads between them.
    template <int index, class Sum, class T>
    HIP_HOST_INLINE T linear(T value) {
        if constexpr (std::is_integral_v<std::decay_t<Sum>> && std::is_integral_v<T> && sizeof(T) >= 4) {
            uint64_t& base = bases.values[index];
            if (pass == Pass::survey_first) base = uint64_t(value) - from;
            if (is_surveying())
                bases.hold &= base == uint64_t(value) - from && (sizeof(T) > 4 || value <= INT_MAX);
            else if (pass == Pass::evaluate)
                return value;
            else if (sizeof(T) > 4)
                return T(base + from + step);
            else
                return T(int(std::is_signed_v<T> ? base + from : (base + from) & INT_MAX) + step);
        } else if constexpr (std::is_integral_v<T> && !std::is_integral_v<std::decay_t<Sum>>) {
            // Rounding may have lost steps, and later variables count on this one.
            if (is_surveying()) bases.hold = false;
        }
        return value;
    }

    // A strided loop's counter, after the rounds that the row has already made.
    template <class Counter, class Stride>
    HIP_HOST_INLINE Counter advance(Counter first, Stride stride) const {
        static_assert(std::is_integral_v<Counter> && std::is_integral_v<Stride>);
        return first + Counter(round * uint64_t(stride));
    }
};

// A block's threads, or those of neighbouring blocks if the kernel cannot tell them apart.
// Then `block.x` is zero, and x runs over the global index.
struct Threads {
    Index grid, block, size;
    int first_x, end_x;
    // Which threads have returned. It is cleared by the first to do so.
    bool* has_left;
    unsigned left_count;
    // Whether to store each index for device functions, which can stop a loop from vectorising.
    bool publishes_index;

    HIP_HOST_INLINE void leave(const Thread& thread) {
        if (thread.pass == Pass::ask) return;
        if (left_count++ == 0) memset(has_left, 0, 1024);
        has_left[thread.rank] = true;
    }

    HIP_HOST_INLINE int count() const { return size.x * size.y * size.z; }
    HIP_HOST_INLINE bool all_left() const { return left_count == unsigned(count()); }
    HIP_HOST_INLINE bool is_present(int rank) const { return left_count == 0 || !has_left[rank]; }

    HIP_HOST_INLINE int first_present() const {
        int rank = 0;
        while (!is_present(rank)) rank++;
        return rank;
    }

    template <class Region>
    HIP_HOST_INLINE void each(Region region) {
        rows(region, [&](auto& row) HIP_HOST_LAMBDA { return row.run(Pass::yes, first_x, end_x), true; });
    }

    // Threads that pass a guard are nearly always neighbours, or else those that fail it are.
    template <class Region>
    HIP_HOST_INLINE void guarded(Region region) {
        rows(region, [&](auto& row) HIP_HOST_LAMBDA {
            const int width = end_x - first_x, passing = row.count(first_x, end_x);
            int start = first_x, length = width;
            bool inner = passing > 0;
            if (passing > 0 && passing < width) {
                for (;; inner = false) {
                    length = inner ? passing : width - passing;
                    for (start = first_x; row.visit(Pass::ask, start, 0) != inner;) start++;
                    if (row.count(start, start + length) == (inner ? length : 0)) break;
                    if (!inner) return false;
                }
            }
            const int cuts[] = {first_x, start, start + length, end_x};
            HIP_HOST_ROLLED for (int part = 0; part < 3; part++) {
                if ((part == 1) == inner)
                    row.run(Pass::yes, cuts[part], cuts[part + 1]);
                else
                    row.run(Pass::no, cuts[part], cuts[part + 1]);
            }
            return true;
        });
    }

    // Once any thread of a row is through, the others finish one by one.
    template <class Region>
    HIP_HOST_INLINE void strided(Region region) {
        rows(region, [&](auto& row) HIP_HOST_LAMBDA {
            do {
                const int passing = row.count(first_x, end_x);
                if (passing < end_x - first_x) return passing == 0;
                row.run(Pass::yes, first_x, end_x);
                row.round++;
            } while (row.survey(first_x, end_x));
            return false;
        });
    }

  private:
    template <class Region>
    struct Row {
        Region& region;
        bool publishes_index;
        unsigned y, z;
        int first_rank, origin;
        uint64_t round;
        Bases bases;

        HIP_HOST_INLINE bool visit(Pass pass, int from, int step) {
            // The mask changes nothing, but shows that the sum is not negative.
            const int x = (from & INT_MAX) + step;
            Thread thread{pass, from, step, first_rank + x, origin + x, round, bases, false};
            if (publishes_index && (pass == Pass::evaluate || thread.is_told()))
                threadIdx.x = x, threadIdx.y = y, threadIdx.z = z;
            region(to_index(x, y, z), thread);
            return thread.answer;
        }

        HIP_HOST_INLINE bool survey(int from, int to) {
            bases.hold = true;
            visit(Pass::survey_first, from, 0);
            visit(Pass::survey_last, to - 1, 0);
            return bases.hold;
        }

        HIP_HOST_INLINE void run(Pass pass, int from, int to) {
            for (int step = 0; step < to - from; step++) visit(pass, from, step);
        }

        HIP_HOST_INLINE int count(int from, int to) {
            int passing = 0;
            for (int step = 0; step < to - from; step++) passing += visit(Pass::ask, from, step);
            return passing;
        }
    };

    // Offers each row to `quickly`. What that leaves undone is run thread by thread.
    template <class Region, class Strategy>
    HIP_HOST_INLINE void rows(Region& region, Strategy quickly) {
        const bool all_here = left_count == 0;
        const int origin = block.x * size.x;
        int first_rank = 0;
        for (unsigned z = 0; z < size.z; z++)
            for (unsigned y = 0; y < size.y; y++, first_rank += size.x) {
                Row<Region> row{region, publishes_index, y, z, first_rank, origin, 0, {}};
                if (all_here && row.survey(first_x, end_x) && quickly(row)) continue;
                for (int x = first_x; x < end_x; x++)
                    if (all_here || !has_left[first_rank + x]) row.visit(Pass::evaluate, x, 0);
            }
    }
};

}  // namespace hip_host
HIP_HOST_END
