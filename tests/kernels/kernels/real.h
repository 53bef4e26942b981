#ifndef REAL_H
#define REAL_H

#include <stdint.h>

typedef float real;
using Count = unsigned long long;

#endif
