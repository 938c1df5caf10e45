// The outline follows the braces that stand in the text. Where device code gets one in another way, its
// declarations are cut in the wrong places, and a kernel could run without its body.
#pragma once

#include "runtime/source/unit.h"

typedef struct {
    const SourceFile *file;
    const Token *token; // NULL if there is none
    const char *cause;  // such as "a brace that a macro writes"
} HiddenBrace;

HiddenBrace hidden_brace(const Unit *unit);
// The line of a kernel's closing brace that stands inside an #if, or 0. Only the first branch's is followed.
int kernel_end_in_a_branch(const SourceFile *file);
