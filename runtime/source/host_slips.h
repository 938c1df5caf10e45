// Slips in a program's host code that compile without a word, and then do something else than was meant.
#pragma once

#include "runtime/source/unit.h"

void warn_of_host_slips(const Unit *unit, GPtrArray *findings);
