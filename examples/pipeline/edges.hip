// The strength of the edges in a grey image, by Sobel's operator. The border has none.
#include <hip/hip_runtime.h>

__global__ void sobel(const unsigned char* image, unsigned char* edges, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    int strength = 0;
    if (x > 0 && y > 0 && x < width - 1 && y < height - 1) {
        const unsigned char *row = image + y * width + x, *above = row - width, *below = row + width;
        int across = above[1] + 2 * row[1] + below[1] - above[-1] - 2 * row[-1] - below[-1];
        int down = below[-1] + 2 * below[0] + below[1] - above[-1] - 2 * above[0] - above[1];
        strength = (abs(across) + abs(down)) / 8;
    }
    edges[y * width + x] = strength;
}
