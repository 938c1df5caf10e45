// The request that the engine is serving, which is always the newest: from its compiles to its run's end.
#pragma once

#include "runtime/engine/channel.h"
#include "runtime/report/request.h"

void task_init(Channel *client);
// Takes the request, which overtakes any other.
void task_begin(int64_t id, Request *request);
// The same, for one that this machine cannot serve.
void task_refuse(int64_t id, const char *message);
// Ends whatever is in progress, and says what that was.
void task_stop(void);
