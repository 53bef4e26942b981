/* Stands in for one ROCm library: the one whose macro is defined, of release MAJOR.MINOR.
   It keeps the real library's habits that a loader can trip over, and logs when it is loaded. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>
#define EXPORT __declspec(dllexport)
#define OPEN(name) LoadLibraryA(name)
#define IS_OPEN(name) GetModuleHandleA(name)
#else
#include <dlfcn.h>
#define EXPORT
#define OPEN(name) dlopen(name, RTLD_NOW)
#define IS_OPEN(name) dlopen(name, RTLD_NOW | RTLD_NOLOAD)
#endif

static void note(const char *event) {
    const char *path = getenv("STAND_IN_LOG");
    FILE *log = path ? fopen(path, "a") : NULL;
    if (log) {
        fprintf(log, "%s %d.%d\n", event, MAJOR, MINOR);
        fclose(log);
    }
}

#ifdef _WIN32
BOOL WINAPI DllMain(HINSTANCE module, DWORD reason, LPVOID reserved) {
    (void)module, (void)reserved;
    if (reason == DLL_PROCESS_ATTACH) note(LIBRARY);
    return TRUE;
}
#else
__attribute__((constructor)) static void loaded(void) { note(LIBRARY); }
#endif

#ifdef amdhip64
static int started;

EXPORT int hipRuntimeGetVersion(int *version) {
    if (!started++) {
        note("start");
        if (!IS_OPEN(COMGR_FILE)) OPEN("./" COMGR_FILE);
    }
    *version = MAJOR * 10000000 + MINOR * 100000 + 42;
    return 0;
}

EXPORT int hipGetDeviceCount(int *count) {
    *count = MAJOR;
    return 0;
}

static int describe(char *properties, size_t size, size_t warp_size_at, size_t arch_at) {
    const int warp_size = 32;
    memset(properties, 0, size);
    memcpy(properties + warp_size_at, &warp_size, sizeof warp_size);
    memcpy(properties + arch_at, "gfx1030", 8);
    return 0;
}

EXPORT int hipGetDeviceProperties(char *properties, int device) {
    return device ? 101 : describe(properties, 792, 276, 396);
}

#if MAJOR >= 6
EXPORT int hipGetDevicePropertiesR0600(char *properties, int device) {
    return device ? 101 : describe(properties, 1472, 308, 1160);
}
#endif

/* Has another layout on HIP 5, where calling it is a fault. */
EXPORT int hipDrvMemcpy3D(const void *copy) {
    (void)copy;
    if (MAJOR < 6) abort();
    return 0;
}
#endif

#if defined(hiprtc) || (defined(amdhip64) && MAJOR == 5 && !defined(_WIN32))
EXPORT int hiprtcCreateProgram(void) {
    if (!OPEN(COMGR_FILE)) abort();
    return 0;
}
#endif

#ifdef amd_comgr
EXPORT void amd_comgr_get_version(size_t *major, size_t *minor) {
    *major = COMGR_MAJOR;
    *minor = 0;
}

EXPORT int amd_comgr_get_isa_count(size_t *count) {
    *count = 2;
    return 0;
}

EXPORT int amd_comgr_get_isa_name(size_t index, const char **name) {
    *name = index ? "amdgcn-amd-amdhsa--gfx11-generic" : "amdgcn-amd-amdhsa--gfx900";
    return 0;
}
#endif

#ifdef rocblas
int hipGetDeviceCount(int *count);

EXPORT int rocblas_get_version_string(char *text, size_t len) {
    snprintf(text, len, "%d.%d.0.4ae2e1f", MAJOR - 2, MINOR);
    return 0;
}

/* Tells which runtime this library is bound to. */
EXPORT int rocblas_get_version_string_size(size_t *size) {
    int major;
    hipGetDeviceCount(&major);
    *size = (size_t)major;
    return 0;
}
#endif
