// What a sweep varies. An axis is NAME=VALUES: `block=64,128`, `TILE=8..64x2`, `n=1000..5000+1000`.
#pragma once

#include "runtime/report/request.h"

#define MAX_SWEEP_POINTS 4096
#define MAX_REGISTERS_ASKED 255

// Of GStrv: each point's NAME=VALUE settings, the last axis varying fastest. With no axes, the request's
// block sizes. NULL after a mistake, which is added to `findings`.
GPtrArray *axes_points(const Request *request, GPtrArray *findings);
// That axis of block sizes.
const char *axes_usual(const Request *request);
// The request that runs one point.
Request *axes_request_at(const Request *request, GStrv settings);
