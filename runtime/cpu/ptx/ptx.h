// The outline of a PTX module: its variables and the signatures of its functions. Bodies and initialisers
// stay as text, so a module costs little until one of its kernels is wanted.
#pragma once

#include "runtime/cpu/ptx/scanner.h"

typedef enum { SPACE_GENERIC, SPACE_GLOBAL, SPACE_SHARED, SPACE_LOCAL, SPACE_PARAM, SPACE_REGISTER } Space;

typedef struct {
    const char *name;
    char kind; // b, u or s; f for f32 and f64; h for smaller floats; p for a predicate
    int bits;
    const char *half; // the type of each half, if this is a pair
} PtxType;

typedef struct {
    const char *name;
    Space space; // constants are global
    const PtxType *type;
    uint64_t bytes, align;
    int range; // 4 for %r<4>, which declares %r0 to %r3
    bool managed, external;
    const char *initialiser;
} PtxVariable;

typedef struct {
    const char *name;
    int index;
    bool is_kernel;
    GArray *results, *parameters; // of PtxVariable
    const char *body;             // from its opening brace; NULL if it is only declared
} PtxFunction;

typedef struct {
    GBytes *text;
    GStringChunk *names;
    bool debug;           // compiled with -G
    int main_file;        // the number of the user's source in line marks
    GArray *variables;    // of PtxVariable
    GPtrArray *functions; // of PtxFunction
    GHashTable *function_named;
} Ptx;

// NULL if the text, which ends with a NUL, is not PTX.
Ptx *ptx_parse(GBytes *text);
void ptx_free(Ptx *ptx);

// NULL if there is none. The name has no dot.
const PtxType *ptx_type_named(const char *name);
bool ptx_space_named(const char *name, Space *space);

// Reads the directives that open a declaration. False if they give no space or no type.
bool ptx_read_directives(Scanner *scanner, PtxVariable *variable);
// Reads the name and dimensions that follow them.
PtxVariable ptx_read_declarator(Scanner *scanner, const PtxVariable *directives);
// The bits of a number as a value of `type`.
uint64_t ptx_literal(const char *text, bool negative, const PtxType *type);
