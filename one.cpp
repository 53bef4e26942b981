#include <hip_host/runtime.h>
#ifdef __GNUC__
#define HIP_INLINE __attribute__((always_inline))
#else
#define HIP_INLINE
#endif
namespace { namespace hip_kernels {




                  void empty() {}
constexpr uint32_t hip_bound_0() { return hip_host::max_threads(1024); }
HIP_INLINE inline void hip_loops_0(hip_host::Threads& hip_threads) {
const hip_host::Index blockIdx = hip_threads.block, blockDim = hip_threads.size, gridDim = hip_threads.grid;
hip_threads.publishes_index = false;
{
{
}
} }




extern "C++"                   void saxpy(float a, const float* x, float* y, unsigned n) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] += a * x[i];
}
constexpr uint32_t hip_bound_1() { return hip_host::max_threads(1024); }
HIP_INLINE inline void hip_loops_1(hip_host::Threads& hip_threads, float a, const float* x, float* y, unsigned n) {
const hip_host::Index blockIdx = hip_threads.block, blockDim = hip_threads.size, gridDim = hip_threads.grid;
hip_threads.publishes_index = false;
const auto hip_1 = a;
const auto hip_2 = x;
const auto hip_3 = y;
const auto hip_4 = n;
{
const auto a = hip_1;
const auto x = hip_2;
const auto y = hip_3;
const auto n = hip_4;
{
hip_threads.guarded([&](const hip_host::Index threadIdx, hip_host::Thread& hip_thread) HIP_INLINE {
unsigned  hip_5 = blockIdx.x * blockDim.x + threadIdx.x; static_assert(std::is_scalar_v<decltype(hip_5)>); const auto i = hip_thread.linear<0, decltype(blockIdx.x * blockDim.x + threadIdx.x)>(hip_5);
static_assert(hip_host::is_fixed<decltype((i))>);static_assert(hip_host::is_fixed<decltype((n))>);if (hip_thread.answers(bool(i < n))) return;
if (hip_thread.takes(bool(i < n))) y[i] += a * x[i];
});
}
} }




                  void saxpy_strided(float a, const float* x, float* y, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        y[i] += a * x[i];
}
constexpr uint32_t hip_bound_2() { return hip_host::max_threads(1024); }
HIP_INLINE inline void hip_loops_2(hip_host::Threads& hip_threads, float a, const float* x, float* y, int n) {
const hip_host::Index blockIdx = hip_threads.block, blockDim = hip_threads.size, gridDim = hip_threads.grid;
hip_threads.publishes_index = false;
const auto hip_1 = a;
const auto hip_2 = x;
const auto hip_3 = y;
const auto hip_4 = n;
{
const auto a = hip_1;
const auto x = hip_2;
const auto y = hip_3;
const auto n = hip_4;
{
hip_threads.strided([&](const hip_host::Index threadIdx, hip_host::Thread& hip_thread) HIP_INLINE {
int i = blockIdx.x * blockDim.x + threadIdx.x; auto hip_counter = hip_thread.linear<0, decltype(blockIdx.x * blockDim.x + threadIdx.x)>(hip_thread.advance(i, gridDim.x * blockDim.x));
for (;; hip_counter += gridDim.x * blockDim.x) { const auto i = hip_counter; static_assert(hip_host::is_fixed<decltype((i))>);static_assert(hip_host::is_fixed<decltype((n))>);
if (hip_thread.answers(bool(i < n)) || !hip_thread.takes(bool(i < n))) return;
do y[i] += a * x[i]; while (false);
if (hip_thread.is_told()) return; }
if (hip_thread.answers(true)) return;
});
}
} }




                  void gelu(const float* in, float* out, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float x = in[i];
    out[i] = 0.5f * x * (1.0f + tanhf(0.79788456f * (x + 0.044715f * x * x * x)));
}
constexpr uint32_t hip_bound_3() { return hip_host::max_threads(1024); }
HIP_INLINE inline void hip_loops_3(hip_host::Threads& hip_threads, const float* in, float* out, size_t n) {
const hip_host::Index blockIdx = hip_threads.block, blockDim = hip_threads.size, gridDim = hip_threads.grid;
hip_threads.publishes_index = false;
const auto hip_1 = in;
const auto hip_2 = out;
const auto hip_3 = n;
{
const auto in = hip_1;
const auto out = hip_2;
const auto n = hip_3;
{
hip_threads.guarded([&](const hip_host::Index threadIdx, hip_host::Thread& hip_thread) HIP_INLINE {
size_t  hip_4 = (size_t)blockIdx.x * blockDim.x + threadIdx.x; static_assert(std::is_scalar_v<decltype(hip_4)>); const auto i = hip_thread.linear<0, decltype((size_t)blockIdx.x * blockDim.x + threadIdx.x)>(hip_4);
static_assert(hip_host::is_fixed<decltype((i))>);static_assert(hip_host::is_fixed<decltype((n))>);if (hip_thread.exits(bool(i >= n))) return;
if (hip_thread.answers(true)) return;
float  x = in[i];
out[i] = 0.5f * x * (1.0f + tanhf(0.79788456f * (x + 0.044715f * x * x * x)));
});
}
} }




                  void stencil(const float* in, float* out, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    int z = blockIdx.z * blockDim.z + threadIdx.z;
    if (x < 1 || y < 1 || z < 1 || x >= n - 1 || y >= n - 1 || z >= n - 1) return;
    int i = (z * n + y) * n + x;
    out[i] = in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n] - 6 * in[i];
}
constexpr uint32_t hip_bound_4() { return hip_host::max_threads(1024); }
HIP_INLINE inline void hip_loops_4(hip_host::Threads& hip_threads, const float* in, float* out, int n) {
const hip_host::Index blockIdx = hip_threads.block, blockDim = hip_threads.size, gridDim = hip_threads.grid;
hip_threads.publishes_index = false;
const auto hip_1 = in;
const auto hip_2 = out;
const auto hip_3 = n;
{
const auto in = hip_1;
const auto out = hip_2;
const auto n = hip_3;
{
hip_threads.guarded([&](const hip_host::Index threadIdx, hip_host::Thread& hip_thread) HIP_INLINE {
int  hip_4 = blockIdx.x * blockDim.x + threadIdx.x; static_assert(std::is_scalar_v<decltype(hip_4)>); const auto x = hip_thread.linear<0, decltype(blockIdx.x * blockDim.x + threadIdx.x)>(hip_4);
int  hip_5 = blockIdx.y * blockDim.y + threadIdx.y; static_assert(std::is_scalar_v<decltype(hip_5)>); const auto y = hip_5;
int  hip_6 = blockIdx.z * blockDim.z + threadIdx.z; static_assert(std::is_scalar_v<decltype(hip_6)>); const auto z = hip_6;
static_assert(hip_host::is_fixed<decltype((x))>);static_assert(hip_host::is_fixed<decltype((y))>);static_assert(hip_host::is_fixed<decltype((z))>);static_assert(hip_host::is_fixed<decltype((x))>);static_assert(hip_host::is_fixed<decltype((n))>);static_assert(hip_host::is_fixed<decltype((y))>);static_assert(hip_host::is_fixed<decltype((n))>);static_assert(hip_host::is_fixed<decltype((z))>);static_assert(hip_host::is_fixed<decltype((n))>);if (hip_thread.exits(bool(x < 1 || y < 1 || z < 1 || x >= n - 1 || y >= n - 1 || z >= n - 1))) return;
static_assert(hip_host::is_fixed<decltype((z))>);static_assert(hip_host::is_fixed<decltype((n))>);static_assert(hip_host::is_fixed<decltype((y))>);static_assert(hip_host::is_fixed<decltype((n))>);static_assert(hip_host::is_fixed<decltype((x))>);int  hip_7 = (z * n + y) * n + x; static_assert(std::is_scalar_v<decltype(hip_7)>); const auto i = hip_thread.linear<1, decltype((z * n + y) * n + x)>(hip_7);
if (hip_thread.answers(true)) return;
out[i] = in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n] - 6 * in[i];
});
}
} }




                  void escape_time(float* out, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= n || y >= n) return;
    float cr = 3.0f * x / n - 2.0f, ci = 3.0f * y / n - 1.5f, zr = 0, zi = 0;
    int steps = 0;
    for (; steps < 64 && zr * zr + zi * zi < 4.0f; steps++) {
        float next = zr * zr - zi * zi + cr;
        zi = 2 * zr * zi + ci;
        zr = next;
    }
    out[y * n + x] = steps;
}
constexpr uint32_t hip_bound_5() { return hip_host::max_threads(1024); }
HIP_INLINE inline void hip_loops_5(hip_host::Threads& hip_threads, float* out, int n) {
const hip_host::Index blockIdx = hip_threads.block, blockDim = hip_threads.size, gridDim = hip_threads.grid;
hip_threads.publishes_index = false;
const auto hip_1 = out;
const auto hip_2 = n;
{
const auto out = hip_1;
const auto n = hip_2;
{
hip_threads.guarded([&](const hip_host::Index threadIdx, hip_host::Thread& hip_thread) HIP_INLINE {
int  hip_3 = blockIdx.x * blockDim.x + threadIdx.x; static_assert(std::is_scalar_v<decltype(hip_3)>); const auto x = hip_thread.linear<0, decltype(blockIdx.x * blockDim.x + threadIdx.x)>(hip_3);
int  hip_4 = blockIdx.y * blockDim.y + threadIdx.y; static_assert(std::is_scalar_v<decltype(hip_4)>); const auto y = hip_4;
static_assert(hip_host::is_fixed<decltype((x))>);static_assert(hip_host::is_fixed<decltype((n))>);static_assert(hip_host::is_fixed<decltype((y))>);static_assert(hip_host::is_fixed<decltype((n))>);if (hip_thread.exits(bool(x >= n || y >= n))) return;
if (hip_thread.is_surveying()) return;
static_assert(hip_host::is_fixed<decltype((x))>);static_assert(hip_host::is_fixed<decltype((n))>);float  hip_5 = 3.0f * x / n - 2.0f; static_assert(std::is_scalar_v<decltype(hip_5)>); const auto cr = hip_5;
static_assert(hip_host::is_fixed<decltype((y))>);static_assert(hip_host::is_fixed<decltype((n))>);float  hip_6 = 3.0f * y / n - 1.5f; static_assert(std::is_scalar_v<decltype(hip_6)>); const auto ci = hip_6;
float  zr = 0;
float  zi = 0;
int  steps = 0;
if (hip_thread.answers(true)) return;
for (; steps < 64 && zr * zr + zi * zi < 4.0f; steps++) {
        float next = zr * zr - zi * zi + cr;
        zi = 2 * zr * zi + ci;
        zr = next;
    }
out[y * n + x] = steps;
});
}
} }




                  void                        reduce(const float* in, float* sums, unsigned n) {
    thread_local      float partial[256];
    unsigned tid = threadIdx.x;
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    partial[tid] = i < n ? in[i] : 0.0f;
    __syncthreads();
    for (unsigned half = blockDim.x / 2; half > 0; half >>= 1) {
        if (tid < half) partial[tid] += partial[tid + half];
        __syncthreads();
    }
    if (tid == 0) sums[blockIdx.x] = partial[0];
}
constexpr uint32_t hip_bound_6() { return hip_host::max_threads(256); }
HIP_INLINE inline void hip_loops_6(hip_host::Threads& hip_threads, const float* in, float* sums, unsigned n) {
const hip_host::Index blockIdx = hip_threads.block, blockDim = hip_threads.size, gridDim = hip_threads.grid;
hip_threads.publishes_index = false;
const auto hip_1 = in;
const auto hip_2 = sums;
const auto hip_3 = n;
{
const auto in = hip_1;
const auto sums = hip_2;
const auto n = hip_3;
{
thread_local      float partial[256];
hip_threads.each([&](const hip_host::Index threadIdx, hip_host::Thread& hip_thread) HIP_INLINE {
unsigned  hip_4 = threadIdx.x; static_assert(std::is_scalar_v<decltype(hip_4)>); const auto tid = hip_thread.linear<0, decltype(threadIdx.x)>(hip_4);
unsigned  hip_5 = blockIdx.x * blockDim.x + threadIdx.x; static_assert(std::is_scalar_v<decltype(hip_5)>); const auto i = hip_thread.linear<1, decltype(blockIdx.x * blockDim.x + threadIdx.x)>(hip_5);
if (hip_thread.answers(true)) return;
partial[tid] = i < n ? in[i] : 0.0f;
});
for (unsigned half = blockDim.x / 2; half > 0; half >>= 1)  { const auto hip_6 = half; { const auto half = hip_6;static_assert(hip_host::is_fixed<decltype((half))>);
{
hip_threads.guarded([&](const hip_host::Index threadIdx, hip_host::Thread& hip_thread) HIP_INLINE {
unsigned  hip_4 = threadIdx.x; static_assert(std::is_scalar_v<decltype(hip_4)>); const auto tid = hip_thread.linear<0, decltype(threadIdx.x)>(hip_4);
unsigned  hip_5 = blockIdx.x * blockDim.x + threadIdx.x; static_assert(std::is_scalar_v<decltype(hip_5)>); const auto i = hip_thread.linear<1, decltype(blockIdx.x * blockDim.x + threadIdx.x)>(hip_5);
static_assert(hip_host::is_fixed<decltype((tid))>);static_assert(hip_host::is_fixed<decltype((half))>);if (hip_thread.answers(bool(tid < half))) return;
if (hip_thread.takes(bool(tid < half))) partial[tid] += partial[tid + half];
});
}
} }
hip_threads.guarded([&](const hip_host::Index threadIdx, hip_host::Thread& hip_thread) HIP_INLINE {
unsigned  hip_4 = threadIdx.x; static_assert(std::is_scalar_v<decltype(hip_4)>); const auto tid = hip_thread.linear<0, decltype(threadIdx.x)>(hip_4);
unsigned  hip_5 = blockIdx.x * blockDim.x + threadIdx.x; static_assert(std::is_scalar_v<decltype(hip_5)>); const auto i = hip_thread.linear<1, decltype(blockIdx.x * blockDim.x + threadIdx.x)>(hip_5);
static_assert(hip_host::is_fixed<decltype((tid))>);if (hip_thread.answers(bool(tid == 0))) return;
if (hip_thread.takes(bool(tid == 0))) sums[blockIdx.x] = partial[0];
});
}
} }







                  void matmul(const float* a, const float* b, float* c, int n) {
    thread_local      float left[16][16], right[16][16];
    int tx = threadIdx.x, ty = threadIdx.y;
    int row = blockIdx.y * 16 + ty, column = blockIdx.x * 16 + tx;
    float sum = 0;
    for (int start = 0; start < n; start += 16) {
        left[ty][tx] = a[row * n + start + tx];
        right[ty][tx] = b[(start + ty) * n + column];
        __syncthreads();

        for (int k = 0; k < 16; k++) sum += left[ty][k] * right[k][tx];
        __syncthreads();
    }
    c[row * n + column] = sum;
}
constexpr uint32_t hip_bound_7() { return hip_host::max_threads(1024); }
HIP_INLINE inline void hip_loops_7(hip_host::Threads& hip_threads, const float* a, const float* b, float* c, int n) {
const hip_host::Index blockIdx = hip_threads.block, blockDim = hip_threads.size, gridDim = hip_threads.grid;
hip_threads.publishes_index = false;
const auto hip_1 = a;
const auto hip_2 = b;
const auto hip_3 = c;
const auto hip_4 = n;
{
const auto a = hip_1;
const auto b = hip_2;
const auto c = hip_3;
const auto n = hip_4;
{
thread_local      float left[16][16], right[16][16];
typedef float  hip_10;
hip_host::Slot<hip_10> hip_11[1024];
hip_threads.each([&](const hip_host::Index threadIdx, hip_host::Thread& hip_thread) HIP_INLINE {
int  hip_5 = threadIdx.x; static_assert(std::is_scalar_v<decltype(hip_5)>); const auto tx = hip_thread.linear<0, decltype(threadIdx.x)>(hip_5);
int  hip_6 = threadIdx.y; static_assert(std::is_scalar_v<decltype(hip_6)>); const auto ty = hip_6;
static_assert(hip_host::is_fixed<decltype((ty))>);int  hip_7 = blockIdx.y * 16 + ty; static_assert(std::is_scalar_v<decltype(hip_7)>); const auto row = hip_7;
static_assert(hip_host::is_fixed<decltype((tx))>);int  hip_8 = blockIdx.x * 16 + tx; static_assert(std::is_scalar_v<decltype(hip_8)>); const auto column = hip_thread.linear<1, decltype(blockIdx.x * 16 + tx)>(hip_8);
float  hip_9 = 0; auto& sum = hip_11[hip_thread.rank].keep(hip_9);
if (hip_thread.answers(true)) return;
});
for (int start = 0; start < n; start += 16)  { const auto hip_12 = start; { const auto start = hip_12;static_assert(hip_host::is_fixed<decltype((start))>);static_assert(hip_host::is_fixed<decltype((n))>);
{
hip_threads.each([&](const hip_host::Index threadIdx, hip_host::Thread& hip_thread) HIP_INLINE {
int  hip_5 = threadIdx.x; static_assert(std::is_scalar_v<decltype(hip_5)>); const auto tx = hip_thread.linear<0, decltype(threadIdx.x)>(hip_5);
int  hip_6 = threadIdx.y; static_assert(std::is_scalar_v<decltype(hip_6)>); const auto ty = hip_6;
static_assert(hip_host::is_fixed<decltype((ty))>);int  hip_7 = blockIdx.y * 16 + ty; static_assert(std::is_scalar_v<decltype(hip_7)>); const auto row = hip_7;
static_assert(hip_host::is_fixed<decltype((tx))>);int  hip_8 = blockIdx.x * 16 + tx; static_assert(std::is_scalar_v<decltype(hip_8)>); const auto column = hip_thread.linear<1, decltype(blockIdx.x * 16 + tx)>(hip_8);
auto& sum = hip_11[hip_thread.rank].value;if (hip_thread.answers(true)) return;
left[ty][tx] = a[row * n + start + tx];
right[ty][tx] = b[(start + ty) * n + column];
});
hip_threads.each([&](const hip_host::Index threadIdx, hip_host::Thread& hip_thread) HIP_INLINE {
int  hip_5 = threadIdx.x; static_assert(std::is_scalar_v<decltype(hip_5)>); const auto tx = hip_thread.linear<0, decltype(threadIdx.x)>(hip_5);
int  hip_6 = threadIdx.y; static_assert(std::is_scalar_v<decltype(hip_6)>); const auto ty = hip_6;
static_assert(hip_host::is_fixed<decltype((ty))>);int  hip_7 = blockIdx.y * 16 + ty; static_assert(std::is_scalar_v<decltype(hip_7)>); const auto row = hip_7;
static_assert(hip_host::is_fixed<decltype((tx))>);int  hip_8 = blockIdx.x * 16 + tx; static_assert(std::is_scalar_v<decltype(hip_8)>); const auto column = hip_thread.linear<1, decltype(blockIdx.x * 16 + tx)>(hip_8);
auto& sum = hip_11[hip_thread.rank].value;if (hip_thread.answers(true)) return;
for (int k = 0; k < 16; k++) sum += left[ty][k] * right[k][tx];
});
}
} }
hip_threads.each([&](const hip_host::Index threadIdx, hip_host::Thread& hip_thread) HIP_INLINE {
int  hip_5 = threadIdx.x; static_assert(std::is_scalar_v<decltype(hip_5)>); const auto tx = hip_thread.linear<0, decltype(threadIdx.x)>(hip_5);
int  hip_6 = threadIdx.y; static_assert(std::is_scalar_v<decltype(hip_6)>); const auto ty = hip_6;
static_assert(hip_host::is_fixed<decltype((ty))>);int  hip_7 = blockIdx.y * 16 + ty; static_assert(std::is_scalar_v<decltype(hip_7)>); const auto row = hip_7;
static_assert(hip_host::is_fixed<decltype((tx))>);int  hip_8 = blockIdx.x * 16 + tx; static_assert(std::is_scalar_v<decltype(hip_8)>); const auto column = hip_thread.linear<1, decltype(blockIdx.x * 16 + tx)>(hip_8);
auto& sum = hip_11[hip_thread.rank].value;if (hip_thread.answers(true)) return;
c[row * n + column] = sum;
});
}
} }





inline void hip_host::bind_dynamic_shared(){} }}
extern "C" { auto entry = hip_host::Launcher<&hip_kernels::reduce>::loops<&hip_kernels::hip_loops_6, false>(); }
