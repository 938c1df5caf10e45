// Under nvcc, g++ preprocesses device code too, so an #if takes one branch in kernels and host code. NVRTC
// has neither g++'s macros nor those of the host's headers. So g++ reads a program's directives alone, as a
// probe, and NVRTC is given each macro from outside the program that a condition met.
#pragma once

#include "runtime/source/unit.h"

// In the probe, a #define of this name lists what the #if after it tests.
#define TESTED_MARK "__WARPBOX_TESTED__"
// A macro whose name begins so holds the answer to a __has_include.
#define HEADER_QUESTION "__WARPBOX_HAS_"

bool unit_has_conditions(const Unit *unit);
// The probe for one file's host text. `architecture` is 90 for sm_90.
char *host_macros_probe(const char *host_text, int architecture);
// `answer` has a line for each macro, as it would follow #define.
void host_macros_take(Unit *unit, const char *answer);
// What stands for a name or a __has_include in one of that file's directives, or NULL.
const char *host_macros_alias(const Unit *unit, const SourceFile *file, const Token *name);
