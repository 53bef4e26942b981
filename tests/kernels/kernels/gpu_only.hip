__global__ void first_lane(int* out) { out[threadIdx.x] = __builtin_amdgcn_readfirstlane(threadIdx.x + 5); }
