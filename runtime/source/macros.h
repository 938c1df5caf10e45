// Macros that take arguments, such as CEIL_DIV(n, 256), in the parts of a plan that the host works out.
// The compiler cannot answer for them as it does for constants, since their arguments may be lets.
#pragma once

#include "runtime/source/plan.h"
#include "runtime/source/unit.h"

// Each as "NAME(a, b) body". Without a preprocessor, only a macro with one meaning can be trusted: one that
// is defined in two ways, undefined, or named in `in_options` is left out.
GStrv macros_called(const Plan *plan, const Unit *unit, GHashTable *in_options);
// Rewrites the parts that call one. Mistakes go to the plan's findings.
void macros_expand(Plan *plan, GStrv definitions);
