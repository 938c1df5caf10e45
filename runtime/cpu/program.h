// A kernel in the form that the executor runs: it and the functions it may call, each as an array of steps.
// Most PTX instructions are one step. Rarer forms (16-bit, packed, flushing, saturating) are several plain
// ones, so that each operation is defined once.
#pragma once

#include "runtime/cpu/lanes.h"
#include "runtime/cpu/ptx/ptx.h"
#include "runtime/ops/probe.h"

// Where an operand's row lies. Only registers are ever written.
typedef enum {
    BANK_REGISTER,
    BANK_CONSTANT,
    BANK_THREAD, // the three rows of threadIdx
    BANK_BLOCK,  // the three rows of blockIdx
    BANK_LAUNCH, // a wide row for each LaunchValue, then for each of the program's parameter_reads
    BANK_COUNT = 8,
} Bank;

typedef enum {
    LAUNCH_BLOCK_SIZE = 0, // x, y and z
    LAUNCH_GRID_SIZE = 3,
    LAUNCH_DYNAMIC_SHARED = 6,
    LAUNCH_WORKSPACE_HIGH, // the address of the counter that a grid synchronises on
    LAUNCH_WORKSPACE_LOW,
    LAUNCH_VALUES,
} LaunchValue;

// A bank plus the byte offset of a row in it. While a function is being decoded, a register has its number
// times BANK_COUNT for an offset. Register 0 takes unwanted results, and as a guard means none.
typedef uint32_t Operand;
enum { NO_OPERAND = 0, FRAME_BASE_OFFSET = WIDE_ROW_BYTES };

// A generic address tells its space by its top byte, and has the address within that space in its low half.
enum { WINDOW_SHIFT = 56 };
#define WINDOW_OF(space) ((u64)(space) << WINDOW_SHIFT | UINT64_C(1) << 32)

typedef struct Step Step;
typedef struct Function Function;
typedef struct Warp Warp;
typedef struct Exchange Exchange;
typedef uint8_t *const *Banks;

// Works out all 32 lanes of one result. It has no effects, so idle lanes do no harm.
typedef void Compute(const Operand *sources, Banks banks, void *result);
// The same for one lane, on the bits of its values.
typedef u64 ComputeLane(u64 a, u64 b, u64 c);
// Acts for the warp's active lanes. False after a fault.
typedef bool Effect(Warp *warp, const Step *step);
// Passes values between lanes that have met.
typedef void Collective(const Step *step, Exchange *exchange);

typedef enum {
    STEP_COMPUTE,
    STEP_EFFECT,
    STEP_BRANCH,
    // From here on, lanes may be left waiting at the step while others of their warp run.
    STEP_COLLECTIVE, // the first source is the mask of members
    STEP_BARRIER,    // sources: its number, how many threads (0 for all), a predicate
    STEP_CALL,       // a source, if any, is the callee's address
    STEP_RETURN,
    STEP_EXIT,
} StepKind;

typedef enum { BARRIER_SYNC, BARRIER_ARRIVE, BARRIER_COUNT, BARRIER_AND, BARRIER_OR } BarrierMode;

// The address is the first source plus `offset`, which wraps. It is narrow unless generic or global.
typedef struct {
    u64 offset;
    uint8_t space;
    uint8_t bytes, count; // of each element, and of elements
    bool is_signed;
    bool strong; // volatile, or with an ordering: other threads may be waiting on it
    // For probes:
    bool releases, never_acquires, within_block;
    uint8_t atomic, copy; // an AtomicSort and a CopySort
} Access;

typedef struct {
    u32 offset, bytes;
} Extent;

typedef struct {
    const Function *callee; // NULL for a call through a pointer
    Extent result;          // in the caller's frame of local memory, like the arguments
    u32 argument_count;
    Extent arguments[];
} Call;

// What an access stands for on the hardware.
typedef enum {
    ROLE_PLAIN,
    ROLE_CONSTANT,    // a load from constant memory, which lies among the global here
    ROLE_INTEGER_SUM, // an atomic that the assembler combines within a warp
    ROLE_FRAGMENT,    // a piece of a tensor core's operand or a bulk copy, which the hardware moves whole
    ROLE_HIDDEN,      // none: the arguments of a call, say, go in registers
} Role;

typedef struct {
    u32 number;     // of its PTX instruction in the program, from 1; 0 for a step that is the decoder's own
    uint16_t flops; // for each lane
    uint8_t role;
    bool leads; // it stands for that instruction among its steps
} Tally;

struct Step {
    uint8_t kind;
    uint8_t result_count, source_count;
    bool wide;      // its results, or else the values that it stores, have 8 bytes
    bool temporary; // no waiting lane needs what its results hold, so all lanes may be written
    bool inverted;  // it runs where its guard is false
    bool is_copy, is_atomic;
    uint8_t mode; // for a computation 0 or a directed Rounding; otherwise up to the step
    Operand guard;
    int line; // in the user's source; 0 in a library function, whose caller's line counts
    Operand *results, *sources;
    union {
        Compute *compute;
        Effect *effect;
        Collective *collective;
        u32 target; // the index of a step
        const Call *call;
    };
    union {
        struct {
            ComputeLane *combine, *combine_in_global; // of an atomic; a reduction has the first
        };
        const char *text; // of an unsupported instruction
    };
    Access access;
    // For probes:
    bool in_library, is_return, is_aligned;
    Tally tally;
    Extent array; // in the frame: the local variable that the address comes from, if that is known
};

typedef enum { ROUND_NEAREST, ROUND_ZERO, ROUND_DOWN, ROUND_UP } Rounding;

struct Function {
    const PtxFunction *source;
    GArray *steps;      // of Step
    GArray *parameters; // of Extent: in its frame of local memory, or for a kernel in the parameter space
    Extent result;
    u32 register_bytes, local_bytes;
    // Under a strict probe: the local variables, and the part of the frame that holds them and their gaps.
    const Extent *local_arrays;
    u32 local_array_count;
    Extent depot;
};

enum { SHARED_GAP = 8 << 10 }; // between shared arrays, under a strict probe

typedef struct {
    const char *name;
    Extent extent;
} SharedArray;

typedef struct {
    Function *kernel;
    GPtrArray *functions; // by their index in the module; NULL for those that it cannot reach
    u64 code_address;     // of function 0; the others follow one byte apart
    uint8_t *constants;
    GArray *parameter_reads; // of Extent: parameters to spread over a row once for each launch
    u32 parameter_bytes;
    GArray *shared_arrays; // of SharedArray: the static ones, by address
    u32 shared_start, dynamic_shared_start;
    u32 shared_gaps; // bytes in all
    bool uses_dynamic_shared, prints, allocates, is_debug;
    VectorLevel vectors;
    GPtrArray *owned; // what steps point to
} Program;

ALWAYS_INLINE Row *row_at(Banks banks, Operand operand)
{
    return (Row *)(banks[operand % BANK_COUNT] + (operand - operand % BANK_COUNT));
}

ALWAYS_INLINE bool has_wide_addresses(Space space)
{
    return space == SPACE_GENERIC || space == SPACE_GLOBAL;
}
