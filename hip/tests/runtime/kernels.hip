extern "C" {

__global__ void saxpy(float a, const float* x, float* y, unsigned n) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] += a * x[i];
}

// Holds its stream until the host sets the flag.
__global__ void gate(const unsigned* flag) {
    while (!*(const volatile unsigned*)flag) __builtin_amdgcn_s_sleep(127);
}

__global__ void __launch_bounds__(128) reverse(unsigned* values) {
    extern __shared__ unsigned tile[];
    __shared__ unsigned last;
    tile[threadIdx.x] = values[threadIdx.x];
    if (threadIdx.x == 0) last = blockDim.x - 1;
    __syncthreads();
    values[threadIdx.x] = tile[last - threadIdx.x];
}

__global__ void first_or(const int* values, int fallback, int* out) {
    *out = values ? values[0] : fallback;
}

__device__ unsigned total;
__constant__ unsigned steps[3];

__global__ void advance() {
    atomicAdd(&total, steps[blockIdx.x]);
}

}
