#include "runtime/engine/client.h"

#include <signal.h>
#include <sys/wait.h>

#include "runtime/engine/child.h"

struct Client {
    ClientHandlers handlers;
    Child engine;
    int64_t id; // of the newest request
    Report *report;
    guint failure_notice;
};

static void begin_report(Client *client)
{
    report_free(client->report);
    client->report = report_new();
    client->report->format = REPORT_FORMAT;
}

static gboolean tell_of_failure(void *data)
{
    Client *client = data;
    client->failure_notice = 0;
    if (client->report)
        client->handlers.report(client->handlers.data, client->report);
    return G_SOURCE_REMOVE;
}

static void fail(Client *client, const char *kind, ExitStatus status, const char *message)
{
    if (!client->report || client->report->stage == STAGE_DONE)
        return;
    finding_add(client->report->findings, SEVERITY_ERROR, kind, 0, "%s", message);
    client->report->exit_status = status;
    client->report->stage = STAGE_DONE;
    client->failure_notice = g_idle_add(tell_of_failure, client);
}

static void on_message(void *data, const Message *message)
{
    Client *client = data;
    if (!message) {
        g_autofree char *cause = child_cause_of_death(&client->engine);
        g_autofree char *text = g_strdup_printf("The engine %s. The next run starts a new one.", cause);
        fail(client, "host-crash", EXIT_FINDING, text);
    } else if (message_is(message, "page")) {
        g_autoptr(Page) page = message_record(message, &page_type);
        client->handlers.page(client->handlers.data, page);
    } else if (client->report && message_id(message) == client->id) {
        if (message_is(message, "restart"))
            begin_report(client);
        record_merge(&report_type, client->report, json_object_get(message->body, "data"));
        client->handlers.report(client->handlers.data, client->report);
    }
}

Client *client_new(ClientHandlers handlers)
{
    signal(SIGPIPE, SIG_IGN);
    Client *client = g_new0(Client, 1);
    client->handlers = handlers;
    return client;
}

void client_free(Client *client)
{
    if (client->engine.channel) {
        channel_close(client->engine.channel);
        waitpid(client->engine.pid, NULL, 0);
    }
    g_clear_handle_id(&client->failure_notice, g_source_remove);
    report_free(client->report);
    g_free(client);
}

void client_submit(Client *client, const Request *request)
{
    g_clear_handle_id(&client->failure_notice, g_source_remove);
    begin_report(client);
    client->id++;
    g_autoptr(GError) error = NULL;
    ChildSetup setup = {"engine", .on_standard_streams = true, .handler = on_message, .data = client};
    if (client->engine.channel || child_start(&client->engine, setup, &error))
        channel_send(client->engine.channel, message_new("request", client->id, &request_type, request));
    else
        fail(client, "missing", EXIT_MISSING, error->message);
}

void client_stop(Client *client)
{
    if (client->engine.channel)
        channel_send(client->engine.channel, message_new("stop", 0, NULL, NULL));
}

void client_ask_page(Client *client, const char *buffer, int64_t first, int count)
{
    Page page = {.buffer = (char *)buffer, .first = first, .count = count};
    if (client->engine.channel)
        channel_send(client->engine.channel, message_new("page", 0, &page_type, &page));
}

Report *client_take_report(Client *client)
{
    return g_steal_pointer(&client->report);
}
