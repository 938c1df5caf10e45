// From the text of a kernel, and of what it calls, to a Program. It cannot fail: an instruction that it does
// not know in every detail becomes a step that reports so if it is reached.
#pragma once

#include "runtime/cpu/module.h"

Program *program_decode(const DeviceModule *module, const PtxFunction *kernel);
void program_free(Program *program);
