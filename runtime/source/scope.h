// The names that a plan has defined so far, and the values of its expressions.
#pragma once

#include "runtime/source/facts.h"
#include "runtime/source/plan.h"

typedef struct {
    const char *name;
    const Step *step;         // NULL for a variable that no buffer line fills
    const Variable *variable; // NULL unless it is one of the file's
    const ElementType *type;
    BufferMemory memory;
    int index;             // among the schedule's buffers
    int64_t rows, columns; // `rows` is 0 with one dimension
    int64_t count, bytes;
} PlanBuffer;

typedef enum { BINDING_NUMBER, BINDING_BUFFER, BINDING_STREAM } BindingKind;

typedef struct {
    const char *name;
    BindingKind kind;
    int line;
    Number number;
    PlanBuffer *buffer;
    guint hides;                    // the index + 1 of an earlier binding of its name
    int first_stream, stream_count; // a count of 0 for a lone stream
} Binding;

typedef struct {
    const Plan *plan;
    const Facts *facts;
    GArray *bindings;         // of Binding, oldest first
    GHashTable *newest;       // from a name to its index + 1
    const Step *step;         // being worked out
    const Dim3 *grid, *block; // of that step, once known
    GPtrArray *findings;
    bool failed;
} Scope;

typedef struct {
    PlanBuffer *buffer;
    int64_t offset; // in elements
} Operand;

Scope scope_new(const Plan *plan, const Facts *facts, GPtrArray *findings);
void scope_clear(Scope *scope);
// The name must outlast the scope.
void scope_bind(Scope *scope, Binding binding);
// Forgets all but the first `count` bindings.
void scope_keep(Scope *scope, guint count);
Binding *scope_find(const Scope *scope, const char *name);
// Reports the first mistake only. Returns false.
G_GNUC_PRINTF(3, 4) bool scope_fail(Scope *scope, int column, const char *format, ...);
bool scope_fail_unknown(Scope *scope, int column, const char *name, BindingKind wanted);

// After a mistake these give zeros, and `failed` is set.
Number scope_number(Scope *scope, const Expression *expression);
int64_t scope_whole(Scope *scope, const Expression *expression);
Dim3 scope_size(Scope *scope, const Expression *expression);
Operand scope_operand(Scope *scope, const Expression *expression);

// Whether the host gives this name a value without asking the compiler: "sm_count", "block.x".
bool scope_has_built_in(const char *name);
// The value of one that has no dot in its name.
int scope_built_in(const Scope *scope, const char *name);
// Whether a call of this name is the plan's own: "min", "cover", "float".
bool scope_has_function(const char *name);
// "x" for sizeof(x), sizeof(*x) and sizeof(x[0]); `whole` tells the first from the others.
char *sizeof_subject(const char *text, bool *whole);

static inline double number_as_real(Number number)
{
    return number.is_real ? number.real : (double)number.integer;
}
