#include "runtime/engine/client.h"

#include <signal.h>
#include <sys/wait.h>

#include "runtime/engine/child.h"
#include "runtime/engine/far.h"
#include "runtime/remote/mirror.h"

struct Client {
    ClientHandlers handlers;
    Child engine; // on this machine
    Far *far;
    int64_t id; // of the newest request
    Report *report;
    guint notice;
};

static void begin_report(void *data)
{
    Client *client = data;
    report_free(client->report);
    client->report = report_new();
    client->report->format = REPORT_FORMAT;
}

static bool is_waited_for(void *data)
{
    const Client *client = data;
    return client->report && client->report->stage != STAGE_DONE;
}

static gboolean tell(void *data)
{
    Client *client = data;
    client->notice = 0;
    if (client->report)
        client->handlers.report(client->handlers.data, client->report);
    return G_SOURCE_REMOVE;
}

// Never from inside one of the client's own calls.
static void tell_soon(Client *client)
{
    if (!client->notice)
        client->notice = g_idle_add(tell, client);
}

static void fail(void *data, const char *kind, ExitStatus status, const char *message)
{
    Client *client = data;
    if (!is_waited_for(client))
        return;
    finding_add(client->report->findings, SEVERITY_ERROR, kind, 0, "%s", message);
    g_clear_pointer(&client->report->waiting, g_free);
    client->report->exit_status = status;
    client->report->stage = STAGE_DONE;
    tell_soon(client);
}

static void show_waiting(void *data, const char *remark)
{
    Client *client = data;
    g_free(client->report->waiting);
    client->report->waiting = g_strdup(remark);
    if (remark)
        tell_soon(client);
}

static Channel *ready_channel(const Client *client)
{
    return client->engine.channel ? client->engine.channel : far_channel(client->far);
}

static void on_message(void *data, const Message *message)
{
    Client *client = data;
    if (!message || message_is(message, "picture") || message_is(message, "chunk") ||
        message_is(message, "aside")) {
        if (client->handlers.answer)
            client->handlers.answer(client->handlers.data, message);
    } else if (message_is(message, "page")) {
        g_autoptr(Page) page = message_record(message, &page_type);
        client->handlers.page(client->handlers.data, page);
    } else if (client->report && message_id(message) == client->id) {
        if (message_is(message, "restart"))
            begin_report(client);
        record_merge(&report_type, client->report, message->data);
        client->handlers.report(client->handlers.data, client->report);
    }
}

static void on_near_message(void *data, const Message *message)
{
    Client *client = data;
    on_message(client, message);
    if (message)
        return;
    g_autofree char *cause = child_cause_of_death(&client->engine);
    g_autofree char *text = g_strdup_printf("The engine %s. The next run starts a new one.", cause);
    fail(client, "host-crash", EXIT_FINDING, text);
}

static void send_near(Client *client, const Request *request)
{
    g_autoptr(GError) error = NULL;
    ChildSetup setup = {"engine", .on_standard_streams = true, .handler = on_near_message, .data = client};
    if (!client->engine.channel && child_start(&client->engine, setup, &error))
        channel_expect_greeting(client->engine.channel);
    if (error)
        fail(client, "missing", EXIT_MISSING, error->message);
    else
        channel_send(client->engine.channel, message_new("request", client->id, &request_type, request));
}

Client *client_new(ClientHandlers handlers)
{
    signal(SIGPIPE, SIG_IGN);
    Client *client = g_new0(Client, 1);
    client->handlers = handlers;
    client->far = far_new((FarEvents){on_message, is_waited_for, show_waiting, begin_report, fail, client,
                                      handlers.takes_questions});
    return client;
}

void client_free(Client *client)
{
    if (client->engine.channel) {
        channel_close(client->engine.channel);
        waitpid(client->engine.pid, NULL, 0);
    }
    far_free(client->far);
    g_clear_handle_id(&client->notice, g_source_remove);
    report_free(client->report);
    g_free(client);
}

void client_submit(Client *client, const Request *request)
{
    g_clear_handle_id(&client->notice, g_source_remove);
    begin_report(client);
    client->id++;
    if (request->via)
        far_submit(client->far, client->id, request);
    else
        send_near(client, request);
}

void client_stop(Client *client)
{
    if (ready_channel(client))
        channel_send(ready_channel(client), message_new("stop", 0, NULL, NULL));
    else
        far_stop_waiting(client->far);
}

void client_ask_page(Client *client, const char *buffer, int64_t first, int count)
{
    Page page = {.buffer = (char *)buffer, .first = first, .count = count};
    if (ready_channel(client))
        channel_send(ready_channel(client), message_new("page", 0, &page_type, &page));
}

void client_ask_trace(Client *client, WarpChoice warp)
{
    GPtrArray *tracings = client->report ? client->report->tracings : NULL;
    if (tracings && tracings->len)
        g_ptr_array_remove_range(tracings, 0, tracings->len - 1);
    if (ready_channel(client))
        channel_send(ready_channel(client), message_new("trace", client->id, &warp_choice_type, &warp));
}

void client_ask(Client *client, Message *question)
{
    if (ready_channel(client)) {
        channel_send(ready_channel(client), question);
        return;
    }
    message_free(question);
    client->handlers.answer(client->handlers.data, NULL);
}

bool client_ask_aside(Client *client, int64_t id, const Request *request)
{
    if (!ready_channel(client))
        return false;
    g_autoptr(Request) placed = record_copy(&request_type, request);
    if (request->via)
        mirror_place(placed);
    channel_send(ready_channel(client), message_new("aside", id, &request_type, placed));
    return true;
}

Report *client_take_report(Client *client)
{
    return g_steal_pointer(&client->report);
}

const char *client_question(const Client *client, bool *is_secret)
{
    return far_question(client->far, is_secret);
}

void client_answer(Client *client, const char *answer)
{
    far_answer(client->far, answer);
}
