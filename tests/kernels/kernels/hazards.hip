// Code whose meaning is easily lost on the way to the host. Each runs as one block of 128 threads.

__device__ void last_steps(volatile int* sums, int tid) {
    if (warpSize > 32) sums[tid] += sums[tid + 32];
    for (int gap = 16; gap > 0; gap /= 2)
        if (tid < gap) sums[tid] += sums[tid + gap];
}

__global__ void reduce_in_step(int* out) {
    __shared__ int sums[128];
    const int tid = threadIdx.x;
    sums[tid] = tid;
    __syncthreads();
    for (int gap = 64; gap >= warpSize; gap /= 2) {
        if (tid < gap) sums[tid] += sums[tid + gap];
        __syncthreads();
    }
    if (tid < 32) last_steps(sums, tid);
    __syncthreads();
    out[tid] = sums[0];
}

// Each group of 32 lanes sums its ones, and the last lane hands out the total.
__global__ void scan_in_step(int* out) {
    __shared__ volatile int sums[128];
    const int tid = threadIdx.x, lane = tid % 32;
    auto* own = &sums[tid];
    *own = 1;
    for (int gap = 1; gap < 32; gap *= 2) sums[tid] += lane >= gap ? own[-gap] : 0;
    const int before = *own;
    if (lane == 31) sums[tid - 31] = before;
    out[tid] = 100 * sums[tid - lane] + before;
}

__global__ void lock_in_step(int* out) {
    __shared__ int lock;
    __shared__ volatile int count;
    if (threadIdx.x == 0) lock = 0, count = 0;
    __syncthreads();
    for (int turns = 0; turns < 1 + threadIdx.x % 2;) {
        if (atomicCAS(&lock, 0, 1) == 0) {
            count = count + 1;
            turns++;
            __threadfence_block();
            atomicExch(&lock, 0);
        }
    }
    __syncthreads();
    out[threadIdx.x] = count;
}

template <class Count>
__device__ int count_twice(Count count) {
    int total = 0;
    if (threadIdx.x % 4 == 0) total += count();
    return total + 100 * count();
}

__global__ void meet_in_objects(int* out) {
    auto of_32 = [] { return __popc(unsigned(__ballot(1))); };
    for (int round = 0; round < threadIdx.x % 2; round++) out[threadIdx.x] = 10000 * of_32();
    out[threadIdx.x] += count_twice(of_32);
}

__global__ void meet_in_operands(int* out) {
    const int tid = threadIdx.x;
    const int other = __shfl_xor(tid % 2 ? __shfl_xor(tid, 2) : tid, 1);
    out[__shfl_xor(tid, 1)] = 1000 * other + (tid % 2 ? __any(1) : 0);
}

struct Stack {
    int items[4];
    int* top;
    __device__ Stack() : top(items) {}
};

__global__ void point_into_itself(int* out) {
    Stack stack;
    *stack.top++ = threadIdx.x;
    __syncthreads();
    *stack.top++ = 1000;
    out[threadIdx.x] = stack.items[0] + stack.items[1];
}

struct Watch {
    const int& value;
};

__global__ void refer_to_constant(int* out) {
    const int own = 3 * threadIdx.x;
    Watch watch{own};
    __syncthreads();
    out[threadIdx.x] = watch.value;
}

__global__ void address_of_dynamic(int* out) {
    extern __shared__ int words[];
    ((int*)&words)[threadIdx.x] = threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = words[127 - threadIdx.x];
}

// Floats are two apart in half of this row, yet its ends are 127 apart.
__global__ void rounded_index(int* out) {
    const float position = threadIdx.x + 16777151;
    const int whole = position;
    const int index = whole - 16777151;
    out[threadIdx.x] = index;
}

using Result = double;

__device__ int fraction_after_barrier(int value) {
    __syncthreads();
    const Result half_of = value * 0.5;
    return half_of * 2;
}

__global__ void name_clash(int* out) { out[threadIdx.x] = fraction_after_barrier(threadIdx.x); }

__device__ int* spare() {
    __shared__ int words[4000];
    return words;
}

__global__ void large_shared(int* out) {
    extern __shared__ int dynamic[];
    __shared__ int first[5000], second[5000];
    for (int i = threadIdx.x; i < 5000; i += blockDim.x) first[i] = i, second[i] = 2 * i, spare()[i % 4000] = 7;
    dynamic[threadIdx.x] = 1;
    __syncthreads();
    const int i = 4999 - 39 * threadIdx.x;
    out[threadIdx.x] = first[i] + second[i] + spare()[i % 4000] + dynamic[127 - threadIdx.x];
}
