// Gives a kernel a body that passes its parameters on, as a host stub and a plan's packer do.
#pragma once

#include "runtime/source/outline.h"
#include "runtime/source/rewrite.h"

typedef struct {
    char *(*make)(const char *arguments);      // the body, from "a, x, rest..."
    const char *(*renamed)(const Token *name); // as in DirectiveRules
    GHashTable *macros;                        // the vocabulary's
} BodyRules;

void kernel_body_replace(Rewrite *rewrite, const Outline *outline, const Declaration *kernel,
                         const BodyRules *rules);
