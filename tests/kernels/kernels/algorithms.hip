#include <cfloat>
#include <cstdint>
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

// Blelloch's exclusive scan of 2 * blockDim.x values a block.
__global__ void scan(const int* in, int* out) {
    extern __shared__ int tree[];
    const int tid = threadIdx.x, n = 2 * blockDim.x;
    in += blockIdx.x * n;
    out += blockIdx.x * n;
    tree[2 * tid] = in[2 * tid];
    tree[2 * tid + 1] = in[2 * tid + 1];
    int offset = 1;
    for (int busy = n >> 1; busy > 0; busy >>= 1) {
        __syncthreads();
        if (tid < busy) tree[offset * (2 * tid + 2) - 1] += tree[offset * (2 * tid + 1) - 1];
        offset *= 2;
    }
    if (tid == 0) tree[n - 1] = 0;
    for (int busy = 1; busy < n; busy *= 2) {
        offset >>= 1;
        __syncthreads();
        if (tid < busy) {
            int left = offset * (2 * tid + 1) - 1, right = offset * (2 * tid + 2) - 1;
            int carried = tree[left];
            tree[left] = tree[right];
            tree[right] += carried;
        }
    }
    __syncthreads();
    out[2 * tid] = tree[2 * tid];
    out[2 * tid + 1] = tree[2 * tid + 1];
}

__global__ void histogram(const uint8_t* bytes, size_t n, uint32_t* counts) {
    __shared__ uint32_t local[256];
    for (int bin = threadIdx.x; bin < 256; bin += blockDim.x) local[bin] = 0;
    __syncthreads();
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&local[bytes[i]], 1);
    __syncthreads();
    for (int bin = threadIdx.x; bin < 256; bin += blockDim.x) atomicAdd(counts + bin, local[bin]);
}

// Blocks of 32 x 8.
__global__ void transpose(const float* in, float* out, int width, int height) {
    constexpr int side = 32;
    __shared__ float tile[side][side + 1];
    int x = blockIdx.x * side + threadIdx.x, y = blockIdx.y * side + threadIdx.y;
    for (int j = 0; j < side; j += 8)
        if (x < width && y + j < height) tile[threadIdx.y + j][threadIdx.x] = in[(y + j) * width + x];
    __syncthreads();
    x = blockIdx.y * side + threadIdx.x;
    y = blockIdx.x * side + threadIdx.y;
    for (int j = 0; j < side; j += 8)
        if (x < height && y + j < width) out[(y + j) * height + x] = tile[threadIdx.x][threadIdx.y + j];
}

__global__ void bitonic_sort(unsigned* keys) {
    extern __shared__ unsigned sorted[];
    const unsigned tid = threadIdx.x;
    sorted[tid] = keys[blockIdx.x * blockDim.x + tid];
    __syncthreads();
    for (unsigned run = 2; run <= blockDim.x; run *= 2)
        for (unsigned gap = run / 2; gap > 0; gap /= 2) {
            unsigned partner = tid ^ gap;
            if (partner > tid && (sorted[tid] > sorted[partner]) == ((tid & run) == 0)) {
                unsigned kept = sorted[tid];
                sorted[tid] = sorted[partner];
                sorted[partner] = kept;
            }
            __syncthreads();
        }
    keys[blockIdx.x * blockDim.x + tid] = sorted[tid];
}

// Each body is a position and a mass. n is a multiple of 64, the block's size.
__global__ void gravity(const float4* bodies, float3* pulls, int n) {
    __shared__ float4 others[64];
    const float4 own = bodies[blockIdx.x * blockDim.x + threadIdx.x];
    auto pull = make_float3(0, 0, 0);
    for (int start = 0; start < n; start += 64) {
        others[threadIdx.x] = bodies[start + threadIdx.x];
        __syncthreads();
        for (int j = 0; j < 64; j++) {
            const float4 gap = others[j] - own;
            const float nearness = rsqrtf(gap.x * gap.x + gap.y * gap.y + gap.z * gap.z + 0.25f);
            pull += make_float3(gap.x, gap.y, gap.z) * (others[j].w * nearness * nearness * nearness);
        }
        __syncthreads();
    }
    pulls[blockIdx.x * blockDim.x + threadIdx.x] = pull;
}

struct Add {
    __device__ float operator()(float a, float b) const { return a + b; }
};
struct Greatest {
    __device__ float operator()(float a, float b) const { return fmaxf(a, b); }
};

template <class Combine>
__device__ float across_block(float value, Combine combine) {
    __shared__ float of_wavefront[32];
    for (int gap = warpSize / 2; gap > 0; gap /= 2) value = combine(value, __shfl_xor(value, gap));
    __syncthreads();
    if (threadIdx.x % warpSize == 0) of_wavefront[threadIdx.x / warpSize] = value;
    __syncthreads();
    value = of_wavefront[0];
    for (int i = 1; i < blockDim.x / warpSize; i++) value = combine(value, of_wavefront[i]);
    return value;
}

// A block for each row.
__global__ void softmax(float* rows, int width) {
    float* row = rows + blockIdx.x * width;
    float top = -FLT_MAX, total = 0;
    for (int i = threadIdx.x; i < width; i += blockDim.x) top = fmaxf(top, row[i]);
    top = across_block(top, Greatest());
    for (int i = threadIdx.x; i < width; i += blockDim.x) total += expf(row[i] - top);
    total = across_block(total, Add());
    for (int i = threadIdx.x; i < width; i += blockDim.x) row[i] = expf(row[i] - top) / total;
}

// A block for each row, and a thread for each element.
__global__ void layer_norm(const half* in, __half* out, half gain) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const float x = __half2float(in[i]);
    const float centred = x - across_block(x, Add()) / blockDim.x;
    const float variance = across_block(centred * centred, Add()) / blockDim.x;
    out[i] = __float2half(centred * rsqrtf(variance + 1e-5f)) * gain;
}

// Keeps the positive values, in any order.
__global__ void compact(const int* in, int n, int* out, int* count) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n || in[i] <= 0) return;
    const unsigned long long keepers = __ballot(1);
    const int lane = threadIdx.x % warpSize, first = __ffsll(keepers) - 1;
    int start = 0;
    if (lane == first) start = atomicAdd(count, (int)__popcll(keepers));
    out[__shfl(start, first) + __popcll(keepers & ((1ull << lane) - 1))] = in[i];
}

__global__ void sparse_product(const int* starts, const int* columns, const double* values,
                               const double* x, double* y, int rows) {
    const int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row < rows) {
        double sum = 0;
        for (int k = starts[row]; k < starts[row + 1]; k++) sum += values[k] * x[columns[k]];
        y[row] = sum;
    }
}

__device__ float wavefront_sum(float value) {
    for (int gap = warpSize / 2; gap > 0; gap /= 2) value += __shfl_down(value, gap);
    return value;
}

// The reduction of the textbooks: each wavefront sums its own, and the first sums those.
__global__ void dot(const float* x, const float* y, int n, float* total) {
    __shared__ float of_wavefront[32];
    const int lane = threadIdx.x % warpSize, wavefront = threadIdx.x / warpSize;
    float sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) sum += x[i] * y[i];
    sum = wavefront_sum(sum);
    if (lane == 0) of_wavefront[wavefront] = sum;
    __syncthreads();
    if (wavefront == 0) {
        sum = wavefront_sum(lane < blockDim.x / warpSize ? of_wavefront[lane] : 0);
        if (lane == 0) atomicAdd(total, sum);
    }
}
