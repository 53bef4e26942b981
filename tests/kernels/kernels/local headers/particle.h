#pragma once

#include "../real.h"

enum class Kind : uint8_t { dust, rock };

typedef struct {
    Kind kind;
    double mass;
    float3 velocity;
    short type[3];
} Particle;
