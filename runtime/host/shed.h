// The splitter gives types, aliases and constants to both halves, and one compiler may not know a name in
// one: `using namespace std::string_literals`, or an alias of a CUB class. A half can do without what it
// never mentions, and the other compiler still checks it.
#pragma once

#include "runtime/source/unit.h"

// Takes such declarations, where `findings` has errors in them, out of that half. Returns whether any went.
bool shed_declarations(Unit *unit, const GPtrArray *findings, bool from_device);
