// kernels/classic.hip, in OpenCL C.

kernel void empty() {}

kernel void saxpy(float a, global const float* x, global float* y, unsigned n) {
    unsigned i = get_global_id(0);
    if (i < n) y[i] += a * x[i];
}

kernel void saxpy_strided(float a, global const float* restrict x, global float* restrict y, int n) {
    for (int i = get_global_id(0); i < n; i += get_global_size(0)) y[i] += a * x[i];
}

kernel void gelu(global const float* in, global float* out, ulong n) {
    size_t i = get_global_id(0);
    if (i >= n) return;
    float x = in[i];
    out[i] = 0.5f * x * (1.0f + tanh(0.79788456f * (x + 0.044715f * x * x * x)));
}

kernel void stencil(global const float* in, global float* out, int n) {
    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    if (x < 1 || y < 1 || z < 1 || x >= n - 1 || y >= n - 1 || z >= n - 1) return;
    int i = (z * n + y) * n + x;
    out[i] = in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n] - 6 * in[i];
}

kernel void escape_time(global float* out, int n) {
    int x = get_global_id(0), y = get_global_id(1);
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

kernel void reduce(global const float* in, global float* sums, unsigned n) {
    local float partial[256];
    unsigned tid = get_local_id(0), i = get_global_id(0);
    partial[tid] = i < n ? in[i] : 0.0f;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (unsigned gap = get_local_size(0) / 2; gap > 0; gap >>= 1) {
        if (tid < gap) partial[tid] += partial[tid + gap];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (tid == 0) sums[get_group_id(0)] = partial[0];
}

#define TILE 16

kernel void matmul(global const float* a, global const float* b, global float* c, int n) {
    local float left[TILE][TILE], right[TILE][TILE];
    int tx = get_local_id(0), ty = get_local_id(1);
    int row = get_group_id(1) * TILE + ty, column = get_group_id(0) * TILE + tx;
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        left[ty][tx] = a[row * n + start + tx];
        right[ty][tx] = b[(start + ty) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (int k = 0; k < TILE; k++) sum += left[ty][k] * right[k][tx];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * n + column] = sum;
}
