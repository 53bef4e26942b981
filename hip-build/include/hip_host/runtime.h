// HIP's device language for the host device. Included ahead of every kernel file.
//
// hip-build moves the file's own code into the namespace that HIP_HOST_BEGIN opens. There it can
// overload the built-in functions, and none of its names reaches the linker.
#pragma once

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <type_traits>
#include <utility>

#ifdef __GNUC__
#define HIP_HOST_INLINE inline __attribute__((always_inline))
#define HIP_HOST_LAMBDA __attribute__((always_inline))
#define HIP_HOST_ROLLED _Pragma("GCC unroll 1")
#define __align__(n) __attribute__((aligned(n)))
#else
#include <intrin.h>
#define HIP_HOST_INLINE __forceinline
#define HIP_HOST_LAMBDA
#define HIP_HOST_ROLLED
#define __align__(n) __declspec(align(n))
#endif

#define HIP_HOST_BEGIN namespace { namespace hip_kernels {
#define HIP_HOST_END } }

HIP_HOST_BEGIN
HIP_HOST_END
using namespace hip_kernels;

#include "vector.h"

#include "block.h"

#include "atomic.h"
#include "bits.h"
#include "maths.h"
#include "wavefront.h"

#include "half.h"
#include "loops.h"

#include "collective.h"
#include "entry.h"

#define __HIPCC__ 1
#define __HIP_DEVICE_COMPILE__ 1
#define __HIP_PLATFORM_AMD__ 1
#define __HIP_HOST_BUILD__ 1

// hip-build finds these marks in the preprocessed text, and takes them out.
#define __global__ __hip_mark_global
#define __device__ __hip_mark_device
#define __constant__ __hip_mark_device
#define __shared__ __hip_mark_shared
#define __launch_bounds__(...) __hip_mark_bounds(__VA_ARGS__)

#define __host__
#define __noinline__
#define __forceinline__ inline
#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];

// A C++ compiler would take these to mean that memory cannot change across a barrier.
#define __restrict__
#define __restrict

#define __builtin_trap() hip_host::trap("it trapped")

#define hipThreadIdx_x threadIdx.x
#define hipThreadIdx_y threadIdx.y
#define hipThreadIdx_z threadIdx.z
#define hipBlockIdx_x blockIdx.x
#define hipBlockIdx_y blockIdx.y
#define hipBlockIdx_z blockIdx.z
#define hipBlockDim_x blockDim.x
#define hipBlockDim_y blockDim.y
#define hipBlockDim_z blockDim.z
#define hipGridDim_x gridDim.x
#define hipGridDim_y gridDim.y
#define hipGridDim_z gridDim.z

#include "assert.h"
