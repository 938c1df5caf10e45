// The checkers, as one watcher of a run on the CPU device. docs/checking.md says what they find.
#pragma once

#include "runtime/ops/ops.h"

typedef struct Checker Checker;

// Call it before any module is loaded. Past `deadline`, on the monotonic clock, a launch is cut short and
// `give_up` is called, which must not return. A checker lasts as long as its process.
Checker *checker_attach(Ops *ops, int64_t deadline, void (*give_up)(Ops *ops));
// Adds the coverage to the news. `is_asked_for` is false of a check in the background.
void checker_finish(Checker *checker, bool is_asked_for);
