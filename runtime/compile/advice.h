// Adds to a compiler's message what it cannot know: the user's names, the likely cause, and the cure.
#pragma once

#include "runtime/compile/diagnostics.h"

// Names the character, if the compiler refused one on that line of that file.
void advise_on_character(Finding *finding, const SourceFile *file, int line);
void advise_on_source(Finding *finding, const DiagnosticScene *scene);
// `step` is NULL where the message is about no plan line.
void advise_on_plan(Finding *finding, const Step *step, const DiagnosticScene *scene);
// Adds a finding and returns false if a launch names what is plainly no kernel.
bool advise_on_kernel_name(const Step *launch, const Unit *unit, GPtrArray *findings);
