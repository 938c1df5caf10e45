// The built-in snippets, and the edits that their opening lines suggest.
#pragma once

#include "tests/support/session.h"

// A lesson that goes wrong on purpose, or an exercise.
typedef struct {
    const char *name;
    const char *kind, *message; // of a finding that it must have; `message` is a part of it
    const char *before, *after; // the cure
} Fault;

// NULL for a lesson that is sound as it stands.
const Fault *lesson_fault(const char *name);
// The snippet's text, with every `before` replaced; `before` may be NULL.
char *lesson_text(const char *name, const char *before, const char *after);
