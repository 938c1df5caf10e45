#include "runtime/engine/client.h"

#include <signal.h>
#include <sys/wait.h>

#include "runtime/engine/child.h"
#include "runtime/remote/link.h"
#include "runtime/remote/mirror.h"
#include "runtime/version.h"

// A link that drops without a word is noticed by its silence, while a request waits for it.
enum { PING_SECONDS = 5, SILENT_PINGS = 4 };

struct Client {
    ClientHandlers handlers;
    Child engine; // on this machine
    int64_t id;   // of the newest request
    Report *report;
    guint notice;

    // For an engine at the far end of --via:
    Link *link;
    Request *request; // the newest
    GHashTable *files_sent;
    char *refusal; // why the last try did not reach an engine
    bool may_resend;
    guint pinger;
    int silent_pings;
};

static void begin_report(Client *client)
{
    report_free(client->report);
    client->report = report_new();
    client->report->format = REPORT_FORMAT;
}

static bool is_waited_for(const Client *client)
{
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

static void fail(Client *client, const char *kind, ExitStatus status, const char *message)
{
    if (!is_waited_for(client))
        return;
    finding_add(client->report->findings, SEVERITY_ERROR, kind, 0, "%s", message);
    g_clear_pointer(&client->report->waiting, g_free);
    client->report->exit_status = status;
    client->report->stage = STAGE_DONE;
    tell_soon(client);
}

static Channel *ready_channel(const Client *client)
{
    if (!client->link)
        return client->engine.channel;
    return channel_awaits_greeting(link_channel(client->link)) ? NULL : link_channel(client->link);
}

static char *drop_link(Client *client)
{
    g_clear_handle_id(&client->pinger, g_source_remove);
    g_hash_table_remove_all(client->files_sent);
    return link_close(g_steal_pointer(&client->link));
}

// Takes the message. Until the run key, edits get the same answer, and do not ask for a password again.
static void refuse(Client *client, char *message)
{
    g_free(client->refusal);
    client->refusal = message;
    fail(client, "missing", EXIT_MISSING, message);
}

static void send_far(Client *client);

static void on_link_lost(Client *client, const char *known_cause)
{
    bool was_up = ready_channel(client);
    g_autofree char *cause = drop_link(client);
    const char *via = client->request->via;
    if (!was_up) {
        refuse(client, g_strdup_printf("`%s warpbox engine` did not start the engine: %s", via, cause));
    } else if (is_waited_for(client) && client->may_resend) {
        client->may_resend = false;
        begin_report(client);
        send_far(client);
    } else {
        g_autofree char *text =
            g_strdup_printf("The link through `%s` dropped: %s. The next run connects again.", via,
                            known_cause ? known_cause : cause);
        fail(client, "missing", EXIT_MISSING, text);
    }
}

static gboolean ping(void *data)
{
    Client *client = data;
    Channel *channel = ready_channel(client);
    if (!is_waited_for(client)) {
        client->pinger = 0;
        return G_SOURCE_REMOVE;
    }
    if (channel_is_making_headway(channel))
        client->silent_pings = 0; // a large file is still on its way
    if (++client->silent_pings > SILENT_PINGS)
        on_link_lost(client, "it stopped answering");
    else
        channel_send(channel, message_new("ping", 0, NULL, NULL));
    return G_SOURCE_CONTINUE;
}

static void on_greeting(Client *client, const char *version)
{
    if (!client->link)
        return;
    if (g_strcmp0(version, WARPBOX_VERSION) != 0) {
        g_free(drop_link(client));
        refuse(client, g_strdup_printf("`%s` reaches warpbox %s, and this is " WARPBOX_VERSION
                                       ". Install the same version on both machines.",
                                       client->request->via, version));
    } else if (is_waited_for(client)) {
        send_far(client);
    }
}

static void on_message(void *data, const Message *message)
{
    Client *client = data;
    client->silent_pings = 0;
    bool is_answer = message && (message_is(message, "picture") || message_is(message, "chunk"));
    if ((is_answer || !message) && client->handlers.answer)
        client->handlers.answer(client->handlers.data, message);
    if (is_answer)
        return;
    if (!message && client->link) {
        on_link_lost(client, NULL);
    } else if (!message) {
        g_autofree char *cause = child_cause_of_death(&client->engine);
        g_autofree char *text = g_strdup_printf("The engine %s. The next run starts a new one.", cause);
        fail(client, "host-crash", EXIT_FINDING, text);
    } else if (message_is(message, "greeting")) {
        on_greeting(client, json_string_value(json_object_get(message->body, "data")));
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

static void show_waiting(void *data)
{
    Client *client = data;
    if (!is_waited_for(client) || ready_channel(client))
        return;
    g_free(client->report->waiting);
    client->report->waiting = g_strdup(link_remark(client->link));
    tell_soon(client);
}

static void send_far(Client *client)
{
    g_autoptr(GError) error = NULL;
    if (!client->link) {
        LinkSetup setup = {client->request->via, client->handlers.takes_questions, on_message, show_waiting,
                           client};
        if (!(client->link = link_open(setup, &error))) {
            refuse(client, g_strdup_printf("--via %s: %s", client->request->via, error->message));
            return;
        }
        channel_expect_greeting(link_channel(client->link));
    }
    Channel *channel = ready_channel(client);
    if (!channel) {
        show_waiting(client);
        return;
    }
    g_clear_pointer(&client->report->waiting, g_free);
    g_autoptr(GPtrArray) updates = mirror_updates(client->request, client->files_sent, &error);
    if (!updates) {
        fail(client, "file", EXIT_USAGE, error->message);
        return;
    }
    while (updates->len)
        channel_send(channel, g_ptr_array_steal_index(updates, 0));
    channel_send(channel, message_new("request", client->id, &request_type, client->request));
    if (!client->pinger)
        client->pinger = g_timeout_add_seconds(PING_SECONDS, ping, client);
}

static void send_near(Client *client, const Request *request)
{
    g_autoptr(GError) error = NULL;
    ChildSetup setup = {"engine", .on_standard_streams = true, .handler = on_message, .data = client};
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
    client->files_sent = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return client;
}

void client_free(Client *client)
{
    if (client->engine.channel) {
        channel_close(client->engine.channel);
        waitpid(client->engine.pid, NULL, 0);
    }
    if (client->link)
        g_free(drop_link(client));
    g_clear_handle_id(&client->notice, g_source_remove);
    g_hash_table_unref(client->files_sent);
    request_free(client->request);
    report_free(client->report);
    g_free(client->refusal);
    g_free(client);
}

void client_submit(Client *client, const Request *request)
{
    g_clear_handle_id(&client->notice, g_source_remove);
    begin_report(client);
    client->id++;
    if (!request->via) {
        send_near(client, request);
        return;
    }
    request_free(client->request);
    client->request = record_copy(&request_type, request);
    // What may run host code is never started twice for one key.
    client->may_resend = request->action == ACTION_INFO || request->action == ACTION_LIVE;
    if (!client->may_resend)
        g_clear_pointer(&client->refusal, g_free);
    if (client->refusal)
        fail(client, "missing", EXIT_MISSING, client->refusal);
    else
        send_far(client);
}

void client_stop(Client *client)
{
    if (ready_channel(client)) {
        channel_send(ready_channel(client), message_new("stop", 0, NULL, NULL));
    } else if (client->link) {
        g_free(drop_link(client));
        refuse(client,
               g_strdup_printf("Waiting for `%s` was stopped. Run to try again.", client->request->via));
    }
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

Report *client_take_report(Client *client)
{
    return g_steal_pointer(&client->report);
}

const char *client_question(const Client *client, bool *is_secret)
{
    return client->link && !ready_channel(client) ? link_question(client->link, is_secret) : NULL;
}

void client_answer(Client *client, const char *answer)
{
    if (client->link)
        link_answer(client->link, answer);
}
