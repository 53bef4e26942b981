// The functions through which the hip crate runs a kernel, and the table that lists them.
#pragma once

HIP_HOST_BEGIN
namespace hip_host {

// These have twins in hip/src/backend/host/kernel/abi.rs.
constexpr uint32_t abi_version = 1;

struct Entry {
    void (*run_blocks)(Block*, const void* fiber);
    void (*run_thread)(const void* fiber, uint32_t x, uint32_t y, uint32_t z);
};

struct Parameter {
    const char* name;
    uint32_t size;
    bool is_pointer;
};

struct Kernel {
    const char* name;
    const Parameter* parameters;
    uint32_t parameter_count;
    uint32_t max_threads;
    // For any processor and any grid.
    Entry general;
    // For grids of up to max_fast_blocks in x, and on x86-64 for processors with AVX2 and FMA.
    Entry fast;
};

struct Global {
    const char* name;
    const volatile void* address;
    size_t size;
    bool writable;
};

struct Module {
    uint32_t abi_version;
    uint32_t kernel_count;
    uint32_t global_count;
    const Kernel* kernels;
    const Global* globals;
};

// Within this, a thread's global x index fits an int with room to spare.
constexpr unsigned max_fast_blocks = (1u << 21) - 1;

template <class... More>
constexpr uint32_t max_threads(uint32_t bound, More...) { return bound < 1024 ? bound : 1024; }

template <class T>
constexpr bool is_writable = !std::is_const_v<std::remove_all_extents_t<T>>;

#if defined __GNUC__ && defined __x86_64__
#define HIP_HOST_FAST __attribute__((flatten, target("avx2,fma")))
#elif defined __GNUC__
#define HIP_HOST_FAST __attribute__((flatten))
#else
#define HIP_HOST_FAST
#endif

// Calls `body(threads, blocks)` for each run of up to `most` blocks that are neighbours in x.
// The masks change no value. They give the vectoriser its ranges.
template <unsigned mask, class Body>
HIP_HOST_INLINE void each_run(unsigned most, Body body) {
    const auto extent = [](int axis) HIP_HOST_LAMBDA { return ((block->size[axis] - 1) & 1023) + 1; };
    const Index size = to_index(extent(0), extent(1), extent(2));
    const Index grid = to_index(block->grid[0], block->grid[1], block->grid[2]);
    const uint64_t row = block->first / grid.x;
    unsigned x = block->first % grid.x, y = row % grid.y, z = row / grid.y;
    for (uint64_t left = block->count; left > 0;) {
        const unsigned length = most == 1 ? 1 : min(min(most, grid.x - x), left);
        gridDim.x = grid.x, gridDim.y = grid.y, gridDim.z = grid.z;
        blockDim.x = size.x, blockDim.y = size.y, blockDim.z = size.z;
        blockIdx.x = x & mask, blockIdx.y = y, blockIdx.z = z;
        body(Threads{grid, to_index(x & mask, y, z), size, 0, int(size.x), nullptr, 0, true}, length);
        left -= length;
        if ((x += length) == grid.x) {
            x = 0;
            if (++y == grid.y) y = 0, z++;
        }
    }
}

template <auto kernel, class Signature = decltype(kernel)>
class Launcher;

template <auto kernel, bool is_noexcept, class... P>
class Launcher<kernel, void (*)(P...) noexcept(is_noexcept)> {
    // Arguments lie end to end, without alignment.
    template <class T, size_t position>
    static HIP_HOST_INLINE T argument() {
        constexpr size_t sizes[] = {sizeof(P)...};
        size_t offset = 0;
        for (size_t before = 0; before < position; before++) offset += sizes[before];
        Uninitialised<T> slot;
        memcpy(static_cast<void*>(&slot), block->arguments + offset, sizeof(T));
        return slot.value;
    }

    template <class Body, size_t... position>
    static HIP_HOST_INLINE void with_arguments(Body body, std::index_sequence<position...>) {
        body(argument<P, position>()...);
    }

    template <class Body>
    static HIP_HOST_INLINE void start(const void* own_fiber, Body body) {
        fiber = own_fiber;
        scope = nullptr;
        with_arguments(body, std::index_sequence_for<P...>());
    }

    // Threads run one after another. If one waits, the rest of its block has run by the time that
    // the hip crate lets it finish. In a kernel that cannot wait, the compiler drops that branch.
    static HIP_HOST_INLINE void run_block(Index size, const P&... arguments) {
        on_fibers = false;
        for (unsigned z = 0; z < size.z; z++)
            for (unsigned y = 0; y < size.y; y++)
                for (unsigned x = 0; x < size.x; x++) {
                    threadIdx.x = x, threadIdx.y = y, threadIdx.z = z;
                    kernel(arguments...);
                    if (on_fibers) return wait(Event::finished);
                }
    }

    template <unsigned mask>
    static HIP_HOST_INLINE void run_blocks(Block* state, const void* own_fiber) {
        begin_run(state);
        start(own_fiber, [](P... arguments) HIP_HOST_LAMBDA {
            each_run<mask>(1, [&](Threads threads, unsigned) HIP_HOST_LAMBDA {
                run_block(threads.size, arguments...);
            });
        });
    }

    static HIP_HOST_INLINE void run_thread(const void* own_fiber, Index index) {
        threadIdx = index;
        start(own_fiber, [](P... arguments) HIP_HOST_LAMBDA { kernel(arguments...); });
    }

    static void general_blocks(Block* state, const void* own_fiber) {
        run_blocks<~0u>(state, own_fiber);
    }
    static void general_thread(const void* own_fiber, uint32_t x, uint32_t y, uint32_t z) {
        run_thread(own_fiber, to_index(x, y, z));
    }
    HIP_HOST_FAST static void fast_blocks(Block* state, const void* own_fiber) {
        run_blocks<max_fast_blocks>(state, own_fiber);
    }
    HIP_HOST_FAST static void fast_thread(const void* own_fiber, uint32_t x, uint32_t y, uint32_t z) {
        run_thread(own_fiber, to_index(x, y, z));
    }

    template <auto recast, bool fused>
    HIP_HOST_FAST static void loop_blocks(Block* state, const void* own_fiber) {
        begin_run(state);
        // Tall blocks are usually tiles, which should stay in the cache together.
        const unsigned row_length = state->size[1] * state->size[2] == 1 ? 4096 : 256;
        const unsigned most = fused ? max(row_length / state->size[0], 1u) : 1;
        start(own_fiber, [most](P... arguments) HIP_HOST_LAMBDA {
            each_run<max_fast_blocks>(fused ? most : 1, [&](Threads threads, unsigned length) HIP_HOST_LAMBDA {
                bool has_left[1024];
                threads.has_left = has_left;
                if (fused) {
                    threads.first_x = threads.block.x * threads.size.x;
                    threads.end_x = threads.first_x + length * threads.size.x;
                    threads.block.x = 0, blockIdx.x = 0;
                }
                recast(threads, arguments...);
            });
        });
    }

  public:
    template <bool may_wait>
    static constexpr Entry general() {
        if constexpr (may_wait) return {general_blocks, general_thread};
        return {general_blocks, nullptr};
    }

    template <bool may_wait>
    static constexpr Entry fast() {
        if constexpr (may_wait) return {fast_blocks, fast_thread};
        return {fast_blocks, nullptr};
    }

    template <auto recast, bool fused>
    static constexpr Entry loops() { return {loop_blocks<recast, fused>, nullptr}; }
};

}  // namespace hip_host
HIP_HOST_END
