// The D2Q9 lattice Boltzmann method on a periodic square of n x n cells.
//
// A cell holds nine populations, one for each direction in which particles move. They are stored
// as [y][direction][x], so that neighbouring threads touch neighbouring memory.
#include <hip/hip_runtime.h>

constexpr int DIRECTIONS = 9;
constexpr int DX[] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
constexpr int DY[] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
constexpr double WEIGHT[] = {4. / 9,  1. / 9,  1. / 9,  1. / 9, 1. / 9,
                             1. / 36, 1. / 36, 1. / 36, 1. / 36};

// The threads in a block of a reduction.
constexpr int TEAM = 64;

__device__ int at(int x, int y, int q, int n) { return (y * DIRECTIONS + q) * n + x; }

__device__ int wrap(int i, int n) { return i < 0 ? i + n : i >= n ? i - n : i; }

__device__ double equilibrium(int q, double density, double u, double v) {
    double along = 3 * (DX[q] * u + DY[q] * v);
    return WEIGHT[q] * density * (1 + along + 0.5 * along * along - 1.5 * (u * u + v * v));
}

// The sum of `value` over a block of TEAM threads.
__device__ double block_sum(double value) {
    __shared__ double sums[TEAM];
    sums[threadIdx.x] = value;
    __syncthreads();
    for (int reach = TEAM / 2; reach > 0; reach /= 2) {
        if (threadIdx.x < reach) sums[threadIdx.x] += sums[threadIdx.x + reach];
        __syncthreads();
    }
    return sums[0];
}

// Sets up the vortex. `state` holds each cell's density and velocity.
__global__ void start(const double3* state, double* cells, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= n || y >= n) return;
    double3 cell = state[y * n + x];
    for (int q = 0; q < DIRECTIONS; q++)
        cells[at(x, y, q, n)] = equilibrium(q, cell.x, cell.y, cell.z);
}

// Moves each population one cell along its direction.
__global__ void propagate(const double* cells, double* moved, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= n || y >= n) return;
    for (int q = 0; q < DIRECTIONS; q++)
        moved[at(x, y, q, n)] = cells[at(wrap(x - DX[q], n), wrap(y - DY[q], n), q, n)];
}

// Relaxes each cell towards equilibrium, and notes its velocity.
__global__ void collide(const double* moved, double* cells, double2* velocity, double rate, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= n || y >= n) return;
    double f[DIRECTIONS], density = 0, u = 0, v = 0;
    for (int q = 0; q < DIRECTIONS; q++) {
        f[q] = moved[at(x, y, q, n)];
        density += f[q];
        u += DX[q] * f[q];
        v += DY[q] * f[q];
    }
    u /= density;
    v /= density;
    for (int q = 0; q < DIRECTIONS; q++)
        cells[at(x, y, q, n)] = f[q] + rate * (equilibrium(q, density, u, v) - f[q]);
    velocity[y * n + x] = make_double2(u, v);
}

// What each block's `share` of the cells adds to the mean kinetic energy.
__global__ void sum_energy(const double2* velocity, int count, int share, double* parts) {
    int first = blockIdx.x * share, end = min(first + share, count);
    double energy = 0;
    for (int i = first + threadIdx.x; i < end; i += TEAM)
        energy += 0.5 * (velocity[i].x * velocity[i].x + velocity[i].y * velocity[i].y);
    energy = block_sum(energy);
    if (threadIdx.x == 0) parts[blockIdx.x] = energy / count;
}

// Appends the sum of the parts to `history`, with one block. A graph's arguments are fixed, so the
// count of steps is kept in device memory.
__global__ void log_energy(const double* parts, int count, double* history, int* steps, int room) {
    double energy = 0;
    for (int i = threadIdx.x; i < count; i += TEAM) energy += parts[i];
    energy = block_sum(energy);
    if (threadIdx.x == 0 && *steps < room) history[(*steps)++] = energy;
}

// The vorticity, by central differences.
__global__ void curl(const double2* velocity, float* vorticity, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= n || y >= n) return;
    double dv = velocity[y * n + wrap(x + 1, n)].y - velocity[y * n + wrap(x - 1, n)].y;
    double du = velocity[wrap(y + 1, n) * n + x].x - velocity[wrap(y - 1, n) * n + x].x;
    vorticity[y * n + x] = 0.5 * (dv - du);
}
