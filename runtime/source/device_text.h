// The text that NVRTC gets: a file with its host code set aside.
#pragma once

#include "runtime/source/unit.h"

// What stands for `constexpr` on a function that has no execution space. It is as long, so columns hold.
#define CONSTEXPR_MARK "_Wb_cexpr"
#define CONSTEVAL_MARK "_Wb_ceval"

// The same for `__device__` on a function that nothing reaches. The first makes it inline too.
#define INLINE_MARK "_Wb_inline"
#define UNUSED_MARK "_Wb_unused"

// In the PTX of each function that device_declarations made to pack its parameters.
#define PACKER_MARK "// warpbox packer"

// For the kernels. `overridden` names macros whose #define gives way to one from the command line.
// `reached` is from device_names_in_use.
char *device_text(const Unit *unit, const SourceFile *file, GStrv overridden, GHashTable *reached);

// For the plan's own module. Each kernel becomes a function that hands its parameters to
// warpbox::pack_, and only the functions that `used` names are kept, so most edits leave this text alone.
char *device_declarations(const Unit *unit, const SourceFile *file, GStrv overridden, GHashTable *used);

// Appends a LineRange for each stretch of host code.
void device_set_aside(const SourceFile *source, GPtrArray *ranges);
