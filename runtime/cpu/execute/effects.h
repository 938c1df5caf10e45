// What steps that do more than compute can be made of. The decoder picks from these.
#pragma once

#include "runtime/cpu/program.h"

enum { MAX_ACCESS_BYTES = 32 };

// The modes of steps.

typedef enum { READ_ACTIVE_LANES, READ_CLOCK, READ_TIME, READ_WARP, READ_SM } Reading;
enum { SHUFFLE_UP, SHUFFLE_DOWN, SHUFFLE_BUTTERFLY, SHUFFLE_INDEX };
// What is known of an atomic's operation. Sums are done in line, and operands of the last two kinds may be
// combined with each other ahead of the cell.
typedef enum { COMBINE_IN_ORDER, COMBINE_FLOAT_SUM, COMBINE_ANY_ORDER, COMBINE_INTEGER_SUM } Combining;
enum { VOTE_ALL, VOTE_ANY, VOTE_UNIFORM, VOTE_BALLOT }; // a match has the first two

extern Effect *const effect_load[VECTOR_LEVELS], *const effect_store[VECTOR_LEVELS];
extern Effect *const effect_atomic[VECTOR_LEVELS];
Effect effect_fence;
Effect effect_async_copy; // sources: the shared address, the global one, how many bytes to read

// Sources: the texture and one or two coordinates, which are integers if the mode is set. Results: four
// channels.
Effect effect_texture;
// D = A * B + C, with A of 16 rows. The sources are the f32 elements that each lane holds of A, then of B and
// of C; the mode is how many are of A.
extern Effect *const effect_matrix_product[VECTOR_LEVELS];

Effect effect_read, effect_sleep, effect_trap, effect_unsupported;
Effect effect_printf, effect_assert, effect_malloc, effect_free;

extern Collective *const collective_shuffle[VECTOR_LEVELS], *const collective_vote[VECTOR_LEVELS];
Collective collective_meet, collective_match, collective_reduce;
