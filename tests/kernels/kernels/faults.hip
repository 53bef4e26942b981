#include <cassert>
#include <cstdio>

__global__ void greet(int number) {
    if (threadIdx.x == 1) printf("thread %u has %d and %.1f\n", threadIdx.x, number, 2.5);
}

__global__ void assert_positive(const int* values) {
    assert(values[blockIdx.x * blockDim.x + threadIdx.x] > 0);
}

__device__ void meet() { __syncthreads(); }

__global__ void trap_between_barriers() {
    meet();
    if (blockIdx.x == 2 && threadIdx.y == 3 && threadIdx.x == 1) __builtin_trap();
    meet();
}
