// Which elements of a matrix each lane holds for the tensor cores, as on Turing and later.
#pragma once

#include "runtime/cpu/lanes.h"

enum { FRAGMENT_SIDE = 16, FRAGMENT_ELEMENTS = 8 };

typedef struct {
    u32 row, column;
} Cell;

// B has a layout of its own; A and the accumulators share the other. Elements past the eighth repeat.
ALWAYS_INLINE Cell fragment_cell(bool of_b, u32 lane, u32 element)
{
    u32 group = lane / 4, pair = lane % 4 * 2 + element % 2;
    u32 first_step = element / 2 % 2 * 8, second_step = element / 4 % 2 * 8;
    return of_b ? (Cell){pair + first_step, group + second_step}
                : (Cell){group + first_step, pair + second_step};
}
