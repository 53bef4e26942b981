// Runs the regions of a kernel that hip-build has recast as loops over threads.
#pragma once

HIP_HOST_BEGIN
namespace hip_host {

// Whether an operand of this type has one value throughout a thread, given that it is not changed.
template <class Operand, class T = std::remove_reference_t<Operand>>
constexpr bool is_fixed =
    std::is_array_v<T> || (std::is_scalar_v<T> && !std::is_volatile_v<T> &&
                           (std::is_const_v<T> || !std::is_reference_v<Operand>));

// One thread's value of a variable that outlives its region.
template <class Declared, class T = std::remove_const_t<Declared>>
union Slot {
    static_assert(std::is_trivially_copyable_v<T> && sizeof(T) <= 1024);
    T value;
    HIP_HOST_INLINE Slot() {}
    HIP_HOST_INLINE T& keep(const T& initial) {
        if constexpr (std::is_scalar_v<T>)
            value = initial;
        else
            memcpy((void*)&value, (const void*)&initial, sizeof(T));
        return value;
    }
};

// How a region treats its guard. It is a constant in each loop, so the other cases fold away.
enum class Pass { evaluate, ask, yes, no };

struct Thread {
    Pass pass;
    int rank;
    int global_x;
    uint64_t round;
    bool answer;

    HIP_HOST_INLINE bool is_told() const { return pass == Pass::yes || pass == Pass::no; }

    // Returns whether the answer was all that was wanted.
    HIP_HOST_INLINE bool answers(bool guard) {
        answer = guard;
        return pass == Pass::ask;
    }

    HIP_HOST_INLINE bool takes(bool guard) const { return is_told() ? pass == Pass::yes : guard; }

    // For `if (test) return;`, of which a guard may have several. Yes means passing them all.
    HIP_HOST_INLINE bool exits(bool test) const { return is_told() ? pass == Pass::no : test; }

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

    HIP_HOST_INLINE void leave(const Thread& thread) {
        if (thread.pass == Pass::ask) return;
        if (left_count++ == 0) memset(has_left, 0, 1024);
        has_left[thread.rank] = true;
    }

    HIP_HOST_INLINE bool all_left() const { return left_count == size.x * size.y * size.z; }

    template <class Region>
    HIP_HOST_INLINE void each(Region region) {
        rows(region, [&](auto& row) HIP_HOST_LAMBDA { return row.run(Pass::evaluate, first_x, end_x), true; });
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
                    for (start = first_x; row.visit(Pass::ask, start) != inner;) start++;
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
            for (;; row.round++) {
                const int passing = row.count(first_x, end_x);
                if (passing < end_x - first_x) return passing == 0;
                row.run(Pass::yes, first_x, end_x);
            }
        });
    }

  private:
    template <class Region>
    struct Row {
        Region& region;
        unsigned y, z;
        int first_rank, origin;
        uint64_t round;

        HIP_HOST_INLINE bool visit(Pass pass, int x) {
            // For device functions, which do not see the region's own index.
            if (pass != Pass::ask) threadIdx.x = x, threadIdx.y = y, threadIdx.z = z;
            Thread thread{pass, first_rank + x, origin + x, round, false};
            region(to_index(x, y, z), thread);
            return thread.answer;
        }

        HIP_HOST_INLINE void run(Pass pass, int from, int to) {
            for (int x = from; x < to; x++) visit(pass, x);
        }

        HIP_HOST_INLINE int count(int from, int to) {
            int passing = 0;
            for (int x = from; x < to; x++) passing += visit(Pass::ask, x);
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
                Row<Region> row{region, y, z, first_rank, origin, 0};
                if (all_here && quickly(row)) continue;
                for (int x = first_x; x < end_x; x++)
                    if (all_here || !has_left[first_rank + x]) row.visit(Pass::evaluate, x);
            }
    }
};

}  // namespace hip_host
HIP_HOST_END
