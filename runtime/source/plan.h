// The //@ lines of a source, parsed into steps. Parts keep their place in the text, so that errors can
// point at them and the Launch form can rewrite them.
#pragma once

#include "runtime/source/expression.h"

// A part that the line leaves out has no text.
typedef struct {
    char *text;
    size_t offset, length; // bytes in the source
    int column;
    Expression *expression; // where the host works it out
} Part;

typedef enum {
    STEP_LET,
    STEP_BUFFER,
    STEP_STREAM,
    STEP_LAUNCH,
    STEP_COPY,
    STEP_MEMSET,
    STEP_RECORD,
    STEP_WAIT,
    STEP_ELAPSED,
    STEP_SYNC,
    STEP_SLEEP,
    STEP_REPEAT,
    STEP_END,
    STEP_EXPECT,
    STEP_OPTIONS,
} StepKind;

typedef enum { BUFFER_DEVICE, BUFFER_PINNED, BUFFER_PAGEABLE } BufferMemory;

typedef struct {
    StepKind kind;
    int line, column;      // of its first word
    size_t offset, length; // of the whole //@ comment
    Part name;   // what the line defines or acts on: a let, buffer, stream, kernel, event, counter or target
    Part value;  // of a let, buffer, memset or expect; a repeat's or stream's count; a sleep's time; the
                 // options
    Part stream; // of a launch, `on` or sync
    // buffer
    BufferMemory memory;
    Part type, rows, columns; // `columns` only with two dimensions
    char *file;
    // launch; `name` has the template arguments too
    Part grid, block, shared, arguments;
    // copy, memset and elapsed
    Part source, bytes;
    // expect
    Part field, tolerance;
    bool approximate;
    bool nonblocking; // stream
    int partner;      // a repeat's end, or an end's repeat, as an index into the steps
} Step;

typedef struct {
    GPtrArray *steps;    // of Step; a line with a mistake gives a finding in place of a step
    GPtrArray *findings; // of Finding
    GPtrArray *notes;    // of Finding: warnings, which stop nothing
    bool has_lines;      // a whole program's options do not count
} Plan;

Plan *plan_parse(const char *source, size_t length);
void plan_free(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

// Gives a part that the host works out another text, as --block or --set does. Returns what is wrong
// with that text, or NULL.
char *plan_replace(const Step *step, Part *part, const char *text);

// Whether it is a let, a buffer, a stream, or a repeat with a counter.
bool step_defines_name(const Step *step);

// Loops over all parts of a step, those left out too.
enum { STEP_PART_COUNT = 14 };
Part *step_part(const Step *step, int index);
