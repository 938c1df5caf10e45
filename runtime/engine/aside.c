#include "runtime/engine/aside.h"

#include "runtime/engine/client.h"

static Client *second;
static int64_t newest_id;

static void on_report(void *client, const Report *report)
{
    if (report->stage == STAGE_DONE)
        channel_send(client, message_new("aside", newest_id, &report_type, report));
}

void aside_begin(Channel *client, int64_t id, Request *request)
{
    if (!second)
        second = client_new((ClientHandlers){.report = on_report, .data = client});
    newest_id = id;
    g_clear_pointer(&request->via, g_free);
    client_submit(second, request);
}

void aside_end(void)
{
    g_clear_pointer(&second, client_free);
}
