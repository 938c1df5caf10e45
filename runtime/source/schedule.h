// A plan with its repeats unrolled and all of its numbers worked out, before any of it runs.
#pragma once

#include "runtime/source/scope.h"

// A routine takes the compiler some milliseconds, and its inputs must fit among a kernel's parameters.
enum { MAX_ROUTINES = 10000, MAX_INPUTS = 4000, MAX_BUFFERS = 10000 };
enum { MAX_ACTIONS = 1000000, MAX_STREAMS = 1024, DEFAULT_STREAM = 0, NO_STREAM = -1 };

typedef enum { INPUT_INT, INPUT_LONG, INPUT_DOUBLE, INPUT_BUFFER, INPUT_GRID, INPUT_BLOCK } InputKind;

// A plan name that C++ in a plan line can use. It has one slot of 8 bytes; a grid or block has three.
typedef struct {
    const char *name;
    InputKind kind;
    const PlanBuffer *buffer;
    int slot;
} Input;

// A line's C++, which becomes a kernel of the plan's own module: it fills, checks or packs arguments.
typedef struct {
    const Step *step;
    const PlanBuffer *target; // of a fill or an expect
    char *kernel;             // of a launch, with the lets among its template arguments as numbers
    GArray *inputs;           // of Input
    int index, slot_count;
    GArray *slots; // of uint64_t: `slot_count` for each instance; a buffer's is left for its address
    int instances;
} Routine;

typedef struct {
    const Step *step;
    Routine *routine;
    int instance;
    int stream;
    union {
        struct {
            Dim3 grid, block;
            int64_t shared;
        };
        struct {
            Operand to, from; // a buffer line has only `to`
            int64_t bytes;    // if the line gives them
            int64_t byte_value;
        };
        struct {
            int event, later_event;
        };
        double number; // a sleep's milliseconds, or an expect's tolerance if the line gives one
    };
} Action;

typedef struct {
    char *name;
    bool nonblocking;
} PlanStream;

typedef struct {
    GPtrArray *buffers;  // of PlanBuffer
    GPtrArray *streams;  // of PlanStream, the default one first
    GPtrArray *events;   // of their names
    GPtrArray *routines; // of Routine
    GArray *actions;     // of Action
    GPtrArray *lets;     // of LetValue, as each first was
} Schedule;

// NULL after a mistake, which is added to `findings`. The plan and the facts must outlast the schedule.
Schedule *schedule_new(const Plan *plan, const Facts *facts, GPtrArray *findings);
void schedule_free(Schedule *schedule);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Schedule, schedule_free)
