// Control flow that is easy to get wrong on a CPU.

__device__ unsigned rank_in_block() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

// Each thread writes its indices where the opposite thread of its block would.
__global__ void mirror_indices(uint4* out) {
    __shared__ unsigned ranks[1024];
    const unsigned size = blockDim.x * blockDim.y * blockDim.z;
    const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    ranks[rank_in_block()] = rank_in_block();
    __syncthreads();
    out[block * size + ranks[size - 1 - rank_in_block()]] =
        make_uint4(threadIdx.x, threadIdx.y, threadIdx.z, block);
}

// The threads outside first..end return at once. The others rotate their values.
__global__ void rotate_after_exits(int* values, int first, int end) {
    __shared__ int staged[256];
    int tid = threadIdx.x;
    if (tid < first) return;
    if (tid >= end) return;
    staged[tid] = values[blockIdx.x * blockDim.x + tid];
    __syncthreads();
    values[blockIdx.x * blockDim.x + tid] = staged[tid + 1 == end ? first : tid + 1];
}

// Pointers into a thread's own array and a changed parameter both outlive barriers.
__global__ void private_state(int* out, int seed) {
    __shared__ int passed[64];
    int own[3] = {(int)threadIdx.x, seed, 0};
    int* last = own + 2;
    seed += threadIdx.x;
    for (int round = 0; round < 3; round++) {
        passed[threadIdx.x] = own[round] + seed;
        __syncthreads();
        *last += passed[(threadIdx.x + 1) % 64];
        seed *= 2;
        __syncthreads();
    }
    out[threadIdx.x] = own[2];
}

// No thread divides when the divisor is zero.
__global__ void guarded_division(int* out, int dividend, int divisor) {
    if (divisor == 0) return;
    const int rounds = dividend / divisor;
    for (int round = 0; round < rounds; round++) {
        out[threadIdx.x] += 1;
        __syncthreads();
    }
}

// Spreads a mark along the block until nothing changes, and counts the rounds.
__global__ void flood(int* rounds) {
    __shared__ int marked[96];
    marked[threadIdx.x] = threadIdx.x == blockIdx.x;
    __syncthreads();
    int count = 0;
    for (;; count++) {
        const bool joins = threadIdx.x > 0 && marked[threadIdx.x - 1] && !marked[threadIdx.x];
        if (!__syncthreads_or(joins)) break;
        if (joins) marked[threadIdx.x] = 1;
        __syncthreads();
    }
    const int total = __syncthreads_count(marked[threadIdx.x]), all = __syncthreads_and(marked[threadIdx.x]);
    if (threadIdx.x == 0) rounds[blockIdx.x] = count * 1000 + total * 2 + all;
}

__device__ int lanes_here() { return __popcll(__ballot(1)); }

// Counts the lanes that are together at five places.
__global__ void reconverge(int* out) {
    const int lane = threadIdx.x % warpSize;
    out += 5 * threadIdx.x;
    if (lane % 4 == 0) out[0] = lanes_here();
    out[1] = lanes_here();
    for (int round = 0; round < lane % 3; round++) out[2] += lanes_here();
    for (int round = 0; round < 4; round++) {
        out[3] += lanes_here();
        if (lane % 4 <= round) out[4] += lanes_here();
    }
}

__global__ void shuffle(int* out, double* wide) {
    const int lane = threadIdx.x % warpSize, value = threadIdx.x * 10;
    out += 6 * threadIdx.x;
    out[0] = __shfl(value, 5);
    out[1] = __shfl_up(value, 3, 16);
    out[2] = __shfl_down(value, 3, 8);
    out[3] = __shfl_xor(value, 9);
    out[4] = __any(lane == 7) + 2 * __any(lane < 0);
    out[5] = __all(lane >= 0) + 2 * __all(lane != 7);
    wide[threadIdx.x] = __shfl_xor(threadIdx.x + 0.1, 1);
}

// A lock that is held across a loop.
__global__ void under_lock(int* lock, int* totals) {
    if (threadIdx.x != 0) return;
    while (atomicCAS(lock, 0, 1) != 0) {}
    __threadfence();
    for (int i = 0; i < 128; i += blockDim.x) ((volatile int*)totals)[i] += 1;
    __threadfence();
    atomicExch(lock, 0);
}

extern __shared__ __align__(16) unsigned char arena[];

__device__ float* arena_floats() { return reinterpret_cast<float*>(arena); }

__global__ void reverse_in_arena(float* values) {
    arena_floats()[threadIdx.x] = values[blockIdx.x * blockDim.x + threadIdx.x];
    __syncthreads();
    values[blockIdx.x * blockDim.x + threadIdx.x] = arena_floats()[blockDim.x - 1 - threadIdx.x];
}

__global__ void mark_last_block(unsigned* out) {
    if (blockIdx.x == gridDim.x - 1) out[threadIdx.x] = blockIdx.x;
}
