// The device library.
#include <cmath>
#include <hip/hip_fp16.h>

__global__ void elementary(const float* in, float4* out, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = make_float4(expf(in[i]), logf(in[i]), tanhf(in[i]), std::sqrt(in[i]));
}

__global__ void rounding(const float* in, int4* out) {
    const float x = in[threadIdx.x];
    out[threadIdx.x] = make_int4(__float2int_rn(x), __float2int_rd(x), roundf(x), min(3, (int)ceilf(x)));
}

__global__ void widen(const half* in, float* out) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i];
}

__global__ void narrow(const float* in, half* out) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = __float2half(in[i]);
}

__global__ void pairs(const half2* in, half2* out) {
    out[threadIdx.x] = __hfma2(in[threadIdx.x], in[threadIdx.x], __floats2half2_rn(1, -1));
}

__global__ void bits(const unsigned* in, unsigned* out) {
    const unsigned x = in[threadIdx.x];
    out += 6 * threadIdx.x;
    out[0] = __popc(x);
    out[1] = __clz(x);
    out[2] = __ffs(x);
    out[3] = __brev(x);
    out[4] = __umulhi(x, 0xdeadbeef);
    out[5] = __umul64hi(x * 0x100000001ull, 0xfedcba9876543210) >> 8;
}

__global__ void atomics(int* ints, unsigned* wrapped, unsigned long long* wide, float* real) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    atomicSub(&ints[0], 2);
    atomicMin(&ints[1], 5 - i);
    atomicMax(&ints[2], i);
    atomicOr(&ints[3], 1 << i % 20);
    atomicXor(&ints[4], i + 1);
    atomicInc(wrapped, 6u);
    atomicAdd(wide, 1ull << 33);
    atomicAdd(real, 0.5f);
}
