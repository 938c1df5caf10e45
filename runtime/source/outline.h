// The declarations of a source, found from its brackets and a few keywords, without preprocessing.
// Where the text is too broken to follow, the rest becomes one SHAPE_UNKNOWN, for the compiler to judge.
#pragma once

#include "runtime/report/record.h"
#include "runtime/source/lexer.h"

enum { MAX_NESTING = 1000 };

// What a macro expands to, through other macros too.
enum {
    MACRO_DEFINED = 1,
    MACRO_DEVICE = 2,
    MACRO_KERNEL = 4,
    MACRO_DECLARES = 8,   // types or constants
    MACRO_HOST = 16,      // __host__
    MACRO_QUOTES = 32,    // it turns an argument into a string
    MACRO_INLINING = 64,  // one of INLINING_WORDS
    MACRO_SCOPE = 128,    // it opens a namespace, or closes one
    MACRO_NO_VALUE = 256, // nothing, an attribute, or a comma and more
    MACRO_BRACES = 512,   // it has a {
    MACRO_OPENS = 1024,   // more of them than of }
    MACRO_CLOSES = 2048,  // fewer
};

typedef enum {
    SHAPE_FUNCTION,
    SHAPE_TYPE,  // a class or enum, perhaps with variables after it
    SHAPE_ALIAS, // typedef, using, static_assert, friend
    SHAPE_DATA,  // variables, fields, or a stray statement
    SHAPE_MACRO, // a macro that stands for whole declarations
    SHAPE_UNKNOWN,
} Shape;

typedef enum {
    SIDE_BOTH,      // types, constants and all else that either compiler takes as it is
    SIDE_CONSTEXPR, // a constexpr function with no execution space
    SIDE_DEVICE,    // a __device__ function, or a __device__, __constant__ or __managed__ variable
    SIDE_KERNEL,
    SIDE_HOST,
} Side;

// Places are indexes into Outline.code; -1 where there is none.
typedef struct {
    Shape shape;
    Side side; // set by sides.h
    int first, last;
    int head; // past any template<...>
    int name;
    int parameters;      // a function's (
    int body;            // a function's or a type's {
    char *scope;         // enclosing namespaces: "" or "a::b::"
    bool is_hidden;      // a private or protected member
    bool is_device_only; // though its side says both, the host compiler cannot take it
    bool is_base;        // of another class
    GArray *host_parts; // of a constant, or NULL: the first and last place of each stretch for the host alone
    GPtrArray *members; // of Declaration
} Declaration;

typedef struct {
    GArray *tokens;          // all but comments, then a TOKEN_END
    Token *code;             // those that are neither in a directive nor under #if 0, then a TOKEN_END
    int count;               // of `code`, without that end
    int *partner;            // for each bracket in `code`, the one that matches it, or -1
    GPtrArray *declarations; // at namespace scope, in order
    int too_deep; // the line where brackets pass MAX_NESTING, or 0; with one, there are no declarations
} Outline;

// Takes the tokens of lex_code. `macros` is from the name of each #define to its MACRO_ flags.
Outline *outline_new(GArray *tokens, GHashTable *macros);
void outline_free(Outline *outline);

// The one among `tokens` that `code[at]` is a copy of.
const Token *outline_token(const Outline *outline, int at);
// The next place after `at`, over a whole bracket if one opens there.
int outline_step(const Outline *outline, int at);
// The place after the <...> that opens at `at`, or the next place if it does not close.
int outline_skip_angles(const Outline *outline, int at);
// The first of `words` in [from, to), or -1.
int outline_find(const Outline *outline, int from, int to, const char *words);
// The tokens in [from, to) on one line, without any of `dropped`.
char *outline_text(const Outline *outline, int from, int to, const char *dropped);
// Of int: the places of the names that a SHAPE_DATA or a typedef declares.
GArray *outline_declared_names(const Outline *outline, const Declaration *declaration);
