// Decides which declarations are for the device, which for the host alone, and which for both.
#pragma once

#include "runtime/source/outline.h"

#define INLINING_WORDS "inline __inline __inline__ __forceinline__ __noinline__ __inline_hint__"

// What the files seen so far have declared. Headers come before the files that include them.
typedef struct {
    GHashTable *macros;       // name to MACRO_ flags
    GHashTable *host_names;   // name to the line that declares it for the host alone
    GHashTable *shared_names; // of types, and of functions that the device may call
} Vocabulary;

Vocabulary vocabulary_new(void);
void vocabulary_clear(Vocabulary *vocabulary);
// `name` is the token after #define.
void vocabulary_define(Vocabulary *vocabulary, const Token *name);

void sides_assign(Outline *outline, Vocabulary *vocabulary);
