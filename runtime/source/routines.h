// Gives an action the routine for its C++, and an instance of that with the names' present values.
#pragma once

#include "runtime/source/schedule.h"

// `variants` is from step to its routines so far, and is the caller's to keep between calls.
void routine_assign(Schedule *schedule, GHashTable *variants, Scope *scope, Action *action,
                    const PlanBuffer *target);
void routine_free(Routine *routine);

// Whether tokens[index] is a name that is no member of what stands before it.
bool is_free_name(const Token *tokens, guint index);
