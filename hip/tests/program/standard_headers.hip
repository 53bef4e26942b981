// Uses something from each of the headers that `Program` supplies.
#include <hip/hip_runtime.h>
#include "hip/hip_fp16.h"
#include <hip/hip_bfloat16.h>
#include <hip/hip_cooperative_groups.h>

#include <algorithm>
#include <assert.h>
#include <cfloat>
#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <limits.h>
#include <limits>
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <type_traits>
#include <utility>

struct Pair {
    std::uint8_t first;
    int64_t second;
};

static_assert(offsetof(Pair, second) == 8 && sizeof(std::uintptr_t) == sizeof(ptrdiff_t));
static_assert(std::numeric_limits<int>::min() == INT_MIN && INT_MIN == -2147483647 - 1);
static_assert(std::numeric_limits<int8_t>::max() == 127 && std::numeric_limits<int8_t>::min() == -128);
static_assert(std::numeric_limits<uint64_t>::max() == UINT64_MAX && UINT64_MAX + 1 == 0);
static_assert(std::numeric_limits<float>::lowest() == -FLT_MAX && FLT_EPSILON == 0x1p-23f);
static_assert(std::numeric_limits<double>::infinity() == INFINITY && M_PI == 3.141592653589793);
static_assert(std::is_same_v<std::decay_t<const int&>, int> && std::is_floating_point_v<float>);
static_assert(std::is_unsigned_v<std::conditional_t<true, uint16_t, float>>);
static_assert(std::clamp(5, 1, 3) == 3 && std::min(1, 2) == 1 && std::max(1, 2) == 2);
static_assert(std::is_same_v<decltype(std::sqrt(1.0f)), float>);
static_assert(std::is_same_v<decltype(std::abs(1.0)), double>);

extern "C" __global__ void everything(float* x, half* h, const Pair* pair) {
    HIP_DYNAMIC_SHARED(float, shared)
    assert(x != NULL);
    std::memcpy(shared, x, sizeof(float));
    cooperative_groups::this_thread_block().sync();
    std::swap(x[0], shared[hipThreadIdx_x]);
    x[1] = std::isnan(x[2]) ? NAN : std::fma(std::exp(x[3]), std::fabs(x[4]), __half2float(h[0]));
    x[2] = float(hip_bfloat16(std::pow(x[5], 2)));
    if (pair->first) std::printf("%d\n", pair->first);
}
