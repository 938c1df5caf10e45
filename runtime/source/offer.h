// Plan lines for a source that has none, guessed from its kernels' signatures and what they index.
#pragma once

#include "runtime/source/unit.h"

// NULL if the source defines no kernel.
char *plan_offer(const Unit *unit);
