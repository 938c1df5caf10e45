// --set changes a macro where the file defines it. Given to the compiler instead, a name such as N or T would
// also reach the headers that are read before that line.
#pragma once

#include "runtime/source/unit.h"

// Those of `settings`, each NAME=VALUE, with a #define that no #if can leave out.
GStrv redefine_choose(const Unit *unit, GStrv settings);
// The text with their values in its #defines, on the same lines as before. NULL if it has none of them.
char *redefine(const char *text, const Token *tokens, GStrv settings);
