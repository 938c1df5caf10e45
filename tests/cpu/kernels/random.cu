#include <curand_kernel.h>

#include "suite.cuh"

#define GENERATOR(State)                                                     \
    {                                                                        \
        State state;                                                         \
        curand_init(1234, me() % 40, me() % 3, &state);                      \
        PUT(#State, curand(&state))                                          \
        PUT(#State " uniform", curand_uniform(&state))                       \
        PUT_NEAR(#State " normal", 0, 0x1p-16, curand_normal(&state))        \
        PUT_NEAR(#State " double", 0, 0x1p-48, curand_normal_double(&state)) \
    }

SUITE
{
    GENERATOR(curandStateXORWOW_t) GENERATOR(curandStatePhilox4_32_10_t) GENERATOR(curandStateMRG32k3a_t)
}
