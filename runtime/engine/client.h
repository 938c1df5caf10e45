// The near end of the engine, for the screen and the batch printer. It starts the engine, and a new one
// if that dies. No call blocks: answers come through GLib's default main context.
#pragma once

#include "runtime/report/message.h"
#include "runtime/report/report.h"
#include "runtime/report/request.h"

typedef struct Client Client;

typedef struct {
    // The newest request's report has grown. It stays the client's, and lasts until the next submit.
    void (*report)(void *data, const Report *report);
    void (*page)(void *data, const Page *page);
    void *data;
    // The terminal is not free, so what Request.via's command asks must come through client_question.
    bool takes_questions;
    // To client_ask and client_ask_aside; NULL if the engine has ended, so that none will come.
    void (*answer)(void *data, const Message *answer);
} ClientHandlers;

Client *client_new(ClientHandlers handlers);
void client_free(Client *client);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Client, client_free)

// Overtakes any earlier request, of which nothing more is heard. Each one that is not overtaken reaches
// STAGE_DONE, with a finding if the engine could not serve it.
void client_submit(Client *client, const Request *request);
// Ends the compile or run in progress, with a finding that says what it was doing.
void client_stop(Client *client);
void client_ask_page(Client *client, const char *buffer, int64_t first, int count);
// Has the run made again on the CPU device, if it was counted, to follow a warp. The answer is added to the
// report's tracings, of which only the last is kept until then.
void client_ask_trace(Client *client, WarpChoice warp);
// Takes over one of the questions in runtime/results/questions.h.
void client_ask(Client *client, Message *question);
// A compile beside the newest request, with the same files; see runtime/engine/aside.h. False if there is no
// engine to ask now.
bool client_ask_aside(Client *client, int64_t id, const Request *request);
// Takes the newest report away, to keep it past the next submit; nothing more is heard of its request.
Report *client_take_report(Client *client);

// What the command of --via is waiting to be told, or NULL. `is_secret` is for a password.
const char *client_question(const Client *client, bool *is_secret);
void client_answer(Client *client, const char *answer);
