// The running block: thread indices, barriers, traps, and the calls back into the hip crate.
#pragma once

HIP_HOST_BEGIN

constexpr int warpSize = 64;

namespace hip_host {

// Event, Scope and Block have twins in hip/src/backend/host/kernel/abi.rs.
enum class Event : uint32_t { finished, barrier, exchange, trap };

struct Scope;

struct Block {
    uint32_t grid[3];
    uint32_t size[3];
    uint64_t first;
    uint64_t count;
    const unsigned char* arguments;
    unsigned char* shared;
    uint32_t dynamic_shared_bytes;
    void (*suspend)(const void* fiber, Event);
    void (*suspend_by_jump)(const void* fiber, Event);
    uint32_t leader;
    uint32_t trap_at[6];
    const char* trap_reason;
    uint64_t active;
    uint64_t ballot;
    const Scope* positions[warpSize];
    uint64_t offered[warpSize];
    uint64_t delivered[warpSize];
};

// The thread loop vectorises only if no store of the kernel's can change an index. GCC sees that
// their addresses never escape; clang needs them to have a type that no kernel uses.
#ifdef __clang__
struct Index {
    enum Value : unsigned {} x_, y_, z_;
    unsigned get_x() const { return x_; }
    unsigned get_y() const { return y_; }
    unsigned get_z() const { return z_; }
    void set_x(unsigned value) { x_ = Value(value); }
    void set_y(unsigned value) { y_ = Value(value); }
    void set_z(unsigned value) { z_ = Value(value); }
    __declspec(property(get = get_x, put = set_x)) unsigned x;
    __declspec(property(get = get_y, put = set_y)) unsigned y;
    __declspec(property(get = get_z, put = set_z)) unsigned z;
#else
struct Index {
    unsigned x, y, z;
#endif
    operator dim3() const { return {x, y, z}; }
    operator uint3() const { return {x, y, z}; }
};

HIP_HOST_INLINE Index to_index(unsigned x, unsigned y, unsigned z) {
    Index index;
    index.x = x;
    index.y = y;
    index.z = z;
    return index;
}

}  // namespace hip_host

thread_local hip_host::Index threadIdx, blockIdx, blockDim, gridDim;

namespace hip_host {

thread_local Block* block;
thread_local const void* fiber;
thread_local Scope* scope;
// Whether a thread of this block has waited, so that its later threads run as fibers.
thread_local bool on_fibers;

HIP_HOST_INLINE unsigned thread_rank() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

// Calls `suspend`. Calls and returns do not pair up across a switch of stacks, so the processor
// would mispredict two returns each time. Where it can, this goes there and back by jumps.
HIP_HOST_INLINE void switch_away(const void* own_fiber, Event event) {
#if defined __GNUC__ && defined __x86_64__ && !defined _WIN32 && !defined __AVX512F__ && !defined __APX_F__
    // The branch to a real call also keeps GCC from reasoning that shared memory cannot change.
    if (auto target = block->suspend_by_jump) {
        asm volatile(
            "mov %%rsp, %%rbx; sub $128, %%rsp; and $-16, %%rsp;"
            "lea 1f(%%rip), %%rcx; push %%rcx; jmp *%%rax;"
            "1: mov %%rbx, %%rsp"
            : "+a"(target), "+D"(own_fiber), "+S"(event)
            :
            : "rbx", "rcx", "rdx", "r8", "r9", "r10", "r11", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4",
              "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14",
              "xmm15", "st", "st(1)", "st(2)", "st(3)", "st(4)", "st(5)", "st(6)", "st(7)", "cc",
              "memory");
        return;
    }
#endif
    block->suspend(own_fiber, event);
}

// Lets the block's other threads run until the event is over.
HIP_HOST_INLINE void wait(Event event) {
    if (!on_fibers) {
        on_fibers = true;
        block->leader = thread_rank();
    }
    const Index own_index = threadIdx;
    const void* own_fiber = fiber;
    Scope* own_scope = scope;
    switch_away(own_fiber, event);
    scope = own_scope;
    threadIdx = own_index;
    fiber = own_fiber;
}

// Fails the launch. The fiber is dropped where it stands, so nothing unwinds.
[[noreturn]] inline void trap(const char* reason) {
    // Where blocks run as one row, threadIdx.x counts from the start of the grid.
    const uint32_t at[] = {blockIdx.x + threadIdx.x / blockDim.x, blockIdx.y,  blockIdx.z,
                           threadIdx.x % blockDim.x,              threadIdx.y, threadIdx.z};
    memcpy(block->trap_at, at, sizeof at);
    block->trap_reason = reason;
    for (;;) block->suspend(fiber, Event::trap);
}

// What an `extern __shared__` array is initialised with, once hip-build has made it a pointer.
struct DynamicShared {
    template <class T>
    operator T*() const { return reinterpret_cast<T*>(block->shared); }
};

// Sets those that are declared outside any function. hip-build writes it.
inline void bind_dynamic_shared();

// Large static variables fill the block's shared memory from its end, as a run first meets them.
constexpr size_t shared_bytes = 64 << 10;
thread_local size_t free_shared_bytes;
thread_local uint64_t run_number;

HIP_HOST_INLINE void begin_run(Block* state) {
    block = state;
    free_shared_bytes = shared_bytes;
    run_number++;
    bind_dynamic_shared();
}

// The storage of one `__shared__` variable, which has a `Holder` type of its own.
template <class Holder>
HIP_HOST_INLINE Holder& shared() {
    static_assert(sizeof(Holder) <= shared_bytes, "a block has 64 KiB of shared memory");
    if constexpr (sizeof(Holder) <= 2048 || alignof(Holder) > 256) {
        static thread_local Holder small;
        return small;
    } else {
        static thread_local Holder* place;
        static thread_local uint64_t placed_in;
        if (placed_in != run_number) {
            const size_t start = (free_shared_bytes - sizeof(Holder)) & ~(alignof(Holder) - 1);
            if (free_shared_bytes < sizeof(Holder) || start < block->dynamic_shared_bytes)
                trap("it needs more than 64 KiB of shared memory");
            place = reinterpret_cast<Holder*>(block->shared + start);
            free_shared_bytes = start, placed_in = run_number;
        }
        return *place;
    }
}

}  // namespace hip_host

HIP_HOST_INLINE void __syncthreads() { hip_host::wait(hip_host::Event::barrier); }

inline int __syncthreads_count(int predicate) {
    static thread_local int votes;
    votes = 0;
    __syncthreads();
    votes += predicate != 0;
    __syncthreads();
    const int total = votes;
    __syncthreads();
    return total;
}
inline int __syncthreads_and(int predicate) { return __syncthreads_count(!predicate) == 0; }
inline int __syncthreads_or(int predicate) { return __syncthreads_count(predicate) != 0; }

[[noreturn]] inline void abort() { hip_host::trap("it called abort"); }

// Flushed at once: Rust's output does not go through C's buffer, and would overtake it.
inline int printf(const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int written = vprintf(format, arguments);
    va_end(arguments);
    fflush(stdout);
    return written;
}

inline long long clock64() { return ::clock(); }

HIP_HOST_END
