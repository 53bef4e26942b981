// Stands in for <assert.h>, so that a failed assertion fails the launch and spares the process.
// Like the original, it may be included again after NDEBUG has changed.

#define HIP_HOST_QUOTE(text) #text
#define HIP_HOST_LINE(line) HIP_HOST_QUOTE(line)

#undef assert
#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define assert(...)                                                                              \
    ((__VA_ARGS__) ? (void)0                                                                     \
                   : hip_host::trap("assertion `" #__VA_ARGS__ "` failed at " __FILE__ ":"       \
                                    HIP_HOST_LINE(__LINE__)))
#endif
