// The kernels that fill buffers, check expects and pack launch arguments, one for each routine.
#pragma once

#include "runtime/compile/generated.h"
#include "runtime/source/schedule.h"
#include "runtime/source/unit.h"

Generated *plan_code(const Schedule *schedule, const Unit *unit);

// "scale" for "ns::scale<float>".
char *kernel_base_name(const char *kernel);
// Not if a macro wrote it or its parameters' names. Its type then tells how to pack its arguments.
bool kernel_packs_itself(const Unit *unit, const char *kernel);
