// A request that is served beside the newest one and holds up no run, as for the PTX and SASS tabs. It goes
// to a second engine, which this one starts, so that --via needs no second link or job.
#pragma once

#include "runtime/engine/channel.h"
#include "runtime/report/request.h"

// Overtakes the last. The whole report goes to `client` as an "aside" with that id.
void aside_begin(Channel *client, int64_t id, Request *request);
void aside_end(void);
