// What a plan needs to know of the C++ beside it. The compiler answers; the schedule only looks up.
#pragma once

#include "runtime/source/expression.h"

typedef enum {
    SCALAR_SIGNED = 'i',
    SCALAR_UNSIGNED = 'u',
    SCALAR_REAL = 'f', // float or double
    SCALAR_HALF = 'h',
    SCALAR_BFLOAT = 'b',
    SCALAR_OPAQUE = 'x', // a pointer, or a type that we cannot see into
} ScalarKind;

// One number inside an element.
typedef struct Component {
    char *name; // "", ".x", ".weights[2]"
    int offset, size;
    ScalarKind kind;
} Component;
DECLARE_RECORD(Component, component)

typedef struct ElementType {
    char *code; // how generated code spells it
    char *name; // how the user does
    int size;
    GPtrArray *components; // of Component
} ElementType;
DECLARE_RECORD(ElementType, element_type)

// A macro, constant or sizeof.
typedef struct Constant {
    char *code;
    bool is_real;
    int64_t integer;
    double real;
} Constant;
DECLARE_RECORD(Constant, constant)

// A __device__, __constant__ or __managed__ variable that the plan names.
typedef struct Variable {
    char *name, *qualified_name, *symbol;
    char *type_code;
    int line;
    int64_t bytes;
    int64_t rows; // its first extent; 0 if it is no array
} Variable;
DECLARE_RECORD(Variable, variable)

typedef struct Facts {
    GPtrArray *types, *constants, *variables;
    GStrv macros;      // the names in the plan's C++ that may be macros
    GStrv definitions; // of the macros that its sizes call
    int sm_count;
    bool on_gpu;
} Facts;
DECLARE_RECORD(Facts, facts)

// Each gives NULL for what is not among the facts.
const ElementType *facts_element_type(const Facts *facts, const char *code);
const Constant *facts_constant(const Facts *facts, const char *code);

// For the types that need no compiler, such as "unsigned char"; NULL for any other.
ElementType *element_type_built_in(const char *code);
// The names of its components.
GStrv element_type_parts(const ElementType *type);
void element_type_add(ElementType *type, const char *name, int offset, int size, ScalarKind kind);
