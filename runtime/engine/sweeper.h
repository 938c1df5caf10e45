// Serves a sweep as one ordinary request after another, and compiles for the next ones in the meantime.
#pragma once

#include "runtime/engine/target.h"

typedef struct {
    void (*begin)(int64_t id, Request *point); // takes the request
    void (*send)(int64_t id, const Report *news);
} SweeperEvents;

// Takes the request.
void sweeper_begin(int64_t id, Request *request, SweeperEvents events);
// Forgets any sweep, without a word to the client.
void sweeper_drop(void);
bool sweeper_is_active(void);
// Tells what the points are built for.
void sweeper_aim(const Target *target);
// A point's news, up to its STAGE_DONE.
void sweeper_take(const Report *news);
// For when a compile has finished.
void sweeper_advance(void);
// Ends the sweep with the points that it has, once any point in progress has been stopped.
void sweeper_stop(void);
