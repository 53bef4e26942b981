// What a transformer block needs between its GEMMs. Values are stored as half and summed as float.
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

// The threads in a block that works on one row.
constexpr int TEAM = 64;

// Combines `value` over a block of TEAM threads, and gives each of them the result.
template <class Combine>
__device__ float block_reduce(float value, Combine combine) {
    __shared__ float values[TEAM];
    __syncthreads();  // the last result has been read
    values[threadIdx.x] = value;
    __syncthreads();
    for (int reach = TEAM / 2; reach > 0; reach /= 2) {
        if (threadIdx.x < reach)
            values[threadIdx.x] = combine(values[threadIdx.x], values[threadIdx.x + reach]);
        __syncthreads();
    }
    return values[0];
}

__device__ float block_sum(float value) {
    return block_reduce(value, [](float a, float b) { return a + b; });
}

__device__ float block_max(float value) {
    return block_reduce(value, [](float a, float b) { return fmaxf(a, b); });
}

// Gives each row a mean of 0 and a variance of 1, then scales its columns. One block a row.
__global__ void layer_norm(const half* in, const half* gain, half* out, size_t width) {
    const half* row = in + blockIdx.x * width;
    float sum = 0;
    for (size_t i = threadIdx.x; i < width; i += TEAM) sum += float(row[i]);
    float mean = block_sum(sum) / width;

    float squares = 0;
    for (size_t i = threadIdx.x; i < width; i += TEAM)
        squares += (float(row[i]) - mean) * (float(row[i]) - mean);
    float scale = rsqrtf(block_sum(squares) / width + 1e-5f);

    for (size_t i = threadIdx.x; i < width; i += TEAM)
        out[blockIdx.x * width + i] = (float(row[i]) - mean) * scale * float(gain[i]);
}

// Turns each token's scores into weights on itself and the tokens before it. One block a row, with
// tokens along x and heads along y.
__global__ void causal_softmax(const float* scores, half* weights, size_t tokens) {
    size_t start = (blockIdx.y * tokens + blockIdx.x) * tokens, visible = blockIdx.x + 1;
    const float* row = scores + start;
    float highest = row[0];
    for (size_t i = threadIdx.x; i < visible; i += TEAM) highest = fmaxf(highest, row[i]);
    highest = block_max(highest);

    float sum = 0;
    for (size_t i = threadIdx.x; i < visible; i += TEAM) sum += expf(row[i] - highest);
    sum = block_sum(sum);

    for (size_t i = threadIdx.x; i < tokens; i += TEAM)
        weights[start + i] = i < visible ? expf(row[i] - highest) / sum : 0.0f;
}

__global__ void gelu(half* values, size_t len) {
    size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
    if (i >= len) return;
    float x = values[i];
    values[i] = 0.5f * x * (1 + tanhf(0.79788456f * (x + 0.044715f * x * x * x)));
}
