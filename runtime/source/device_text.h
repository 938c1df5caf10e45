// The text that NVRTC gets: a file with its host code set aside.
#pragma once

#include "runtime/source/unit.h"

// What stands for `constexpr` on a function that has no execution space. It is as long, so columns hold.
#define CONSTEXPR_MARK "_Wb_cexpr"

// For the kernels. `overridden` names macros whose #define gives way to one from the command line.
char *device_text(const SourceFile *file, GStrv overridden);

// For the plan's own module. Each kernel becomes a function that hands its parameters to
// warpbox::pack, and only the functions that `used` names are kept, so most edits leave this text alone.
char *device_declarations(const SourceFile *file, GStrv overridden, GHashTable *used);
// Adds to the set `used` every name that those in it can lead to.
void device_names_reached(const Unit *unit, GHashTable *used);

// The source's directives up to its last include of a large toolkit header, which are worth
// precompiling; NULL if there is none, or if they cannot be moved to the top.
char *device_prelude(const SourceFile *source, GStrv overridden);

// Appends a LineRange for each stretch of host code.
void device_set_aside(const SourceFile *source, GPtrArray *ranges);
