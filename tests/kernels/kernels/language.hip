// The forms that people's files take.
#include "hip/hip_runtime.h"
#include <particle.h>

#include "real.h"

#define KERNEL extern "C" __global__ void
#define ELEMENTWISE(name, op)                                                \
    KERNEL name(const real* __restrict__ a, real const* b, real out[]) {     \
        out[threadIdx.x] = a[threadIdx.x] op b[threadIdx.x];                 \
    }

// These are also the names of functions of the C library.
ELEMENTWISE(read, +)
ELEMENTWISE(write, *)

/* __global__ void commented_out(int* x) {} */
#if 0
__global__ void disabled(int* x) {}
#endif

__global__ void match(int* type, int self, bool /* unnamed */, long long);

extern "C" {
void __global__ __launch_bounds__(2 * 32, 1) bounded(Count* out) { *out = OFFSET; }
}

__global__ void match(int* type, int self, bool negate, long long) { *type = negate ? -self : self; }

namespace physics {
namespace detail {
__device__ int steps_taken = 40;
}

struct alignas(32) Step {
    struct Limits {
        char low;
        int high;
    } limits;
    float2 push;
    size_t count;
    __device__ bool covers(size_t i) const { return i < count; }
    static constexpr int version = 2;
};

__global__ void advance(Particle* particles, const Step step) {
    if (!step.covers(threadIdx.x)) return;
    Particle& particle = particles[threadIdx.x];
    particle.velocity.z += step.push.y;
    particle.mass *= particle.kind == Kind::rock ? step.limits.high : step.limits.low;
    particle.type[2] = Step::version;
    atomicAdd(&detail::steps_taken, 1);
}
}  // namespace physics

#pragma pack(push, 1)
struct Packed {
    char tag;
    int value;
};
#pragma pack(pop)

template <typename T, int N = 2>
struct Row {
    T cells[N];
};

__global__ void unpack(const Packed* in, Row<int>* out, Row<double, 3> row, void* bytes) {
    out->cells[0] = in[1].value + in[1].tag;
    out->cells[1] = row.cells[2];
    *static_cast<char*>(bytes) = 9;
}

// Rust could not pass these, which is of no concern while no kernel takes them.
class Hidden {
    int secret;
    unsigned bits : 3;
};
struct Unrelated {
    union {
        int a;
        float b;
    };
    int& elsewhere;
};

template <typename T, int Value>
__global__ void fill(T* out) { out[threadIdx.x] = Value; }

template __global__ void fill<float, 2>(float*);

__constant__ float weights[3] = {1, 2, 3};

__global__ void weigh(float* out) { out[threadIdx.x] = weights[threadIdx.x] * 2; }

// A file's overloads stand beside the built-in functions.
__device__ float2 fminf(float2 a, float2 b) { return make_float2(fminf(a.x, b.x), fminf(a.y, b.y)); }

static __global__ void lesser(float2 a, float2 b, float2* out) { *out = fminf(a, b); }
