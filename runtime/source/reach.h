// Which device functions a compile can come to call, judged by names alone.
#pragma once

#include "runtime/source/unit.h"

// Whether only its name can lead to it.
bool function_may_go_unused(const Outline *outline, const Declaration *declaration);

// Adds to the set `used` every name that those in it can lead to, other than through a kernel's body.
void device_names_reached(const Unit *unit, GHashTable *used);
// The names that kernels, and the C++ of `instances`, can lead to. NULL where there are too few functions
// for it to matter.
GHashTable *device_names_in_use(const Unit *unit, GStrv instances);
