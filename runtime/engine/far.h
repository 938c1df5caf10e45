// An engine at the far end of --via: reaching it, sending it files, and noticing when it has gone.
#pragma once

#include "runtime/engine/channel.h"
#include "runtime/report/report.h"
#include "runtime/report/request.h"

typedef struct Far Far;

typedef struct {
    MessageHandler message;                          // all but the greeting; NULL when the link is lost
    bool (*is_waited_for)(void *data);               // the newest request is not done
    void (*waiting)(void *data, const char *remark); // NULL once the request is sent
    void (*restarted)(void *data);
    void (*failed)(void *data, const char *kind, ExitStatus status, const char *message);
    void *data;
    bool takes_questions;
} FarEvents;

Far *far_new(FarEvents events);
void far_free(Far *far);
void far_submit(Far *far, int64_t id, const Request *request);
// NULL until the engine has answered.
Channel *far_channel(const Far *far);
// Gives up on one that has not.
void far_stop_waiting(Far *far);
const char *far_question(const Far *far, bool *is_secret);
void far_answer(Far *far, const char *answer);
