// The engine's compilers, one for each lane. Each does one job at a time, and only the newest job waits.
#pragma once

#include "runtime/compile/build.h"
#include "runtime/engine/protocol.h"

typedef struct {
    void (*progressed)(void);                              // a compiler has said hello, or finished a job
    void (*failed)(const char *kind, const char *message); // on a job that is still wanted
} CompilerEvents;

void compilers_init(CompilerEvents events);
// Starts them if need be. NULL until one has answered.
const CompilerHello *compilers_hello(void);
// Has each idle compiler read NVRTC in, by compiling something small, while there is nothing better to do.
void compilers_warm_up(void);
// Has the header that all programs read precompiled in the background, unless the cache has it.
void compilers_expect_programs(void);
// A CompileService.
Compiled *compilers_compile(Lane lane, const CompileJob *job, const char *key, bool lasting);
// The jobs asked for so far are no longer wanted, unless they are asked for again. The next may each take
// `seconds`.
void compilers_begin_request(double seconds);
// Cancels what has not been asked for again; with `at_once`, by killing its compiler.
void compilers_cancel_unwanted(bool at_once);
// For a lane that works in the background, which must not slow the next edit.
void compilers_lower_priority(Lane lane);
// Whether any job was sent to a compiler, or waited for, since compilers_begin_request.
bool compilers_were_needed(void);
// For a job that a later request will ask for: returns whether some compiler has it now.
bool compilers_start_ahead(const CompileJob *job, const char *key);
bool compilers_are_ahead(void);
void compilers_end_ahead(void);
void compilers_end(void);
