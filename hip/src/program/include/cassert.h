// No include guard: the standard lets NDEBUG change between inclusions.
#undef assert
#if defined(NDEBUG)
#define assert(...) ((void)0)
#elif defined(_WIN32)
#define assert(...) ((__VA_ARGS__) ? (void)0 : __builtin_trap())
#else
#define assert(...) \
    ((__VA_ARGS__) ? (void)0 : __assert_fail(#__VA_ARGS__, __FILE__, __LINE__, __func__))
#endif
