#pragma once

#ifndef NULL
#define NULL __null
#endif
#define offsetof(type, member) __builtin_offsetof(type, member)

#if HIP_VERSION_MAJOR < 6
typedef __PTRDIFF_TYPE__ ptrdiff_t;
#endif

namespace std {
using ::ptrdiff_t;
using ::size_t;
using nullptr_t = decltype(nullptr);
}
