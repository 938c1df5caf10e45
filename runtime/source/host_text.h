// The text that the C++ compiler gets of a whole program: kernels as stubs that launch themselves,
// <<<...>>> as calls, and no device code. Every token keeps its line.
#pragma once

#include "runtime/source/unit.h"

// Each kernel's stub has a static variable of this name, whose symbol spells the kernel's.
#define KERNEL_MARKER "warpbox_kernel"
// Put before the name of a launched function that is no kernel, so that g++ finds none.
#define NO_KERNEL_MARK "warpbox_no_kernel_"

typedef struct {
    GPtrArray *texts; // for each of the unit's files
    char *prelude;    // the source's leading system includes, or NULL
} HostText;

// The name that a header has beside the source, for the compiler.
char *host_header_name(guint index);

// For nvcc, `split` is false: then only the includes and overridden macros change.
HostText host_text(const Unit *unit, GStrv overridden, bool split);
void host_text_clear(HostText *text);

// Whether any file includes a header that matches the pattern.
bool unit_includes(const Unit *unit, const char *pattern);
