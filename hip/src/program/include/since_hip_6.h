#include <hip/hip_runtime.h>
#if HIP_VERSION_MAJOR < 6
#error "hiprtc has this header from ROCm 6 on"
#endif
