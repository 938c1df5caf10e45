#include "runtime/engine/far.h"

#include "runtime/remote/link.h"
#include "runtime/remote/mirror.h"
#include "runtime/version.h"

// A link that drops without a word is noticed by its silence, while a request waits for it.
enum { PING_SECONDS = 5, SILENT_PINGS = 4 };

struct Far {
    FarEvents events;
    Link *link;
    Request *request; // the newest
    int64_t id;
    GHashTable *files_sent;
    char *refusal; // why the last try did not reach an engine
    bool may_resend;
    guint pinger;
    int silent_pings;
};

static bool is_waited_for(const Far *far)
{
    return far->events.is_waited_for(far->events.data);
}

Channel *far_channel(const Far *far)
{
    return far->link && !channel_awaits_greeting(link_channel(far->link)) ? link_channel(far->link) : NULL;
}

static char *drop_link(Far *far)
{
    g_clear_handle_id(&far->pinger, g_source_remove);
    g_hash_table_remove_all(far->files_sent);
    return link_close(g_steal_pointer(&far->link));
}

// Takes the message. Until the run key, edits get the same answer, and do not ask for a password again.
static void refuse(Far *far, char *message)
{
    g_free(far->refusal);
    far->refusal = message;
    far->events.failed(far->events.data, "missing", EXIT_MISSING, message);
}

static void send_request(Far *far);

static void on_link_lost(Far *far, const char *known_cause)
{
    bool was_up = far_channel(far);
    g_autofree char *cause = drop_link(far);
    const char *via = far->request->via;
    if (!was_up) {
        refuse(far, g_strdup_printf("`%s warpbox engine` did not start the engine: %s", via, cause));
    } else if (is_waited_for(far) && far->may_resend) {
        far->may_resend = false;
        far->events.restarted(far->events.data);
        send_request(far);
    } else {
        g_autofree char *text =
            g_strdup_printf("The link through `%s` dropped: %s. The next run connects again.", via,
                            known_cause ? known_cause : cause);
        far->events.failed(far->events.data, "missing", EXIT_MISSING, text);
    }
}

static gboolean ping(void *data)
{
    Far *far = data;
    Channel *channel = far_channel(far);
    if (!is_waited_for(far)) {
        far->pinger = 0;
        return G_SOURCE_REMOVE;
    }
    if (channel_is_making_headway(channel))
        far->silent_pings = 0; // a large file is still on its way
    if (++far->silent_pings > SILENT_PINGS)
        on_link_lost(far, "it stopped answering");
    else
        channel_send(channel, message_new("ping", 0, NULL, NULL));
    return G_SOURCE_CONTINUE;
}

static void on_greeting(Far *far, const char *version)
{
    if (g_strcmp0(version, WARPBOX_VERSION) != 0) {
        g_free(drop_link(far));
        refuse(far, g_strdup_printf("`%s` reaches warpbox %s, and this is " WARPBOX_VERSION
                                    ". Install the same version on both machines.",
                                    far->request->via, version));
    } else if (is_waited_for(far)) {
        send_request(far);
    }
}

static void on_message(void *data, const Message *message)
{
    Far *far = data;
    far->silent_pings = 0;
    if (message && message_is(message, "greeting") && message->parts->len) {
        on_greeting(far, g_bytes_get_data(message->parts->pdata[0], NULL));
        return;
    }
    far->events.message(far->events.data, message);
    if (!message)
        on_link_lost(far, NULL);
}

static void show_waiting(void *data)
{
    Far *far = data;
    if (is_waited_for(far) && !far_channel(far))
        far->events.waiting(far->events.data, link_remark(far->link));
}

static void send_request(Far *far)
{
    g_autoptr(GError) error = NULL;
    if (!far->link) {
        LinkSetup setup = {far->request->via, far->events.takes_questions, on_message, show_waiting, far};
        if (!(far->link = link_open(setup, &error))) {
            refuse(far, g_strdup_printf("--via %s: %s", far->request->via, error->message));
            return;
        }
        channel_expect_greeting(link_channel(far->link));
    }
    Channel *channel = far_channel(far);
    if (!channel) {
        show_waiting(far);
        return;
    }
    far->events.waiting(far->events.data, NULL);
    g_autoptr(GPtrArray) updates = mirror_updates(far->request, far->files_sent, &error);
    if (!updates) {
        far->events.failed(far->events.data, "file", EXIT_USAGE, error->message);
        return;
    }
    while (updates->len)
        channel_send(channel, g_ptr_array_steal_index(updates, 0));
    channel_send(channel, message_new("request", far->id, &request_type, far->request));
    if (!far->pinger)
        far->pinger = g_timeout_add_seconds(PING_SECONDS, ping, far);
}

Far *far_new(FarEvents events)
{
    return g_memdup2(
        &(Far){events, .files_sent = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)},
        sizeof(Far));
}

void far_free(Far *far)
{
    if (far->link)
        g_free(drop_link(far));
    g_hash_table_unref(far->files_sent);
    request_free(far->request);
    g_free(far->refusal);
    g_free(far);
}

void far_submit(Far *far, int64_t id, const Request *request)
{
    request_free(far->request);
    far->request = record_copy(&request_type, request);
    far->id = id;
    // What may run host code is never started twice for one key.
    far->may_resend = request->action == ACTION_INFO || request->action == ACTION_LIVE;
    if (!far->may_resend)
        g_clear_pointer(&far->refusal, g_free);
    if (far->refusal)
        far->events.failed(far->events.data, "missing", EXIT_MISSING, far->refusal);
    else
        send_request(far);
}

void far_stop_waiting(Far *far)
{
    if (!far->link)
        return;
    g_free(drop_link(far));
    refuse(far, g_strdup_printf("Waiting for `%s` was stopped. Run to try again.", far->request->via));
}

const char *far_question(const Far *far, bool *is_secret)
{
    return far->link && !far_channel(far) ? link_question(far->link, is_secret) : NULL;
}

void far_answer(Far *far, const char *answer)
{
    if (far->link)
        link_answer(far->link, answer);
}
