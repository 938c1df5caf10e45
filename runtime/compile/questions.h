// Asks the compiler what a plan needs to know before its sizes can be worked out: the values of the
// file's macros and constants, the layout of its types, and the shape of its variables. Each answer is
// the initialiser of a variable, read back from the PTX, so no device is needed.
#pragma once

#include "runtime/compile/generated.h"
#include "runtime/compile/ptx_summary.h"
#include "runtime/source/facts.h"
#include "runtime/source/unit.h"

typedef struct Questions Questions;

Questions *questions_new(const Plan *plan, const Unit *unit);
void questions_free(Questions *questions);
// NULL if the plan needs nothing from the compiler.
const Generated *questions_code(const Questions *questions);
// `answers` is from compiling that code, or NULL, which leaves only the types that need no compiler.
Facts *questions_answer(const Questions *questions, const PtxSummary *answers);
