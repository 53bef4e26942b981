/* Stands in for the C library's header, so that the output depends on no system's. */
#include <stddef.h>
