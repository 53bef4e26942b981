// Serves <cstdlib>, <cstring> and <cstdio>, of which a GPU has only these functions.
#pragma once
#include <cstddef>

extern "C" __device__ int printf(const char* format, ...);

namespace std {
using ::abs, ::labs, ::llabs, ::memcpy, ::memset, ::printf;
}
