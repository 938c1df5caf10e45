// The passes that follow a run: it is made again on the CPU device, under a probe. Each has a worker of its
// own and a budget of time, and gives way at once to the next request.
#pragma once

#include "runtime/compile/build.h"
#include "runtime/engine/channel.h"
#include "runtime/engine/target.h"

// Whether any pass follows the run that this build asks for.
bool passes_follow(Build *build);
// Takes the build and its target. `done` is the run's last news: it is sent first, unless the request was for
// the passes. `told` has the run's findings, which are not repeated.
void passes_begin(Channel *client, int64_t id, Build *build, Target target, Report *done, GPtrArray *told);
// Follows a warp in the run of this request, once the passes before have ended.
void passes_trace(int64_t id, WarpChoice warp);
// For when a compile has finished.
void passes_advance(void);
// Ends them, and tells the client why. With no reason it tells nothing, and forgets the run.
void passes_cancel(const char *reason);
