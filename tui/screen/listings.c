#include "tui/screen/listings.h"

Listings *listings_new(void (*changed)(void *data), void *data)
{
    return g_memdup2(&(Listings){.changed = changed, .data = data}, sizeof(Listings));
}

void listings_free(Listings *listings)
{
    g_clear_pointer(&listings->client, client_free);
    for (int which = 0; which < LISTED_SOURCES; which++) {
        request_free(listings->listed[which].request);
        report_free(listings->listed[which].answer);
        report_free(listings->listed[which].listed);
    }
    request_free(listings->asked);
    g_free(listings);
}

static void take_report(void *data, const Report *report)
{
    Listings *listings = data;
    if (report->waiting)
        listings->changed(listings->data);
    if (report->stage != STAGE_DONE)
        return;
    Listed *listed = &listings->listed[listings->asked_for];
    request_free(listed->request);
    listed->request = g_steal_pointer(&listings->asked);
    if (listed->answer && listed->answer->ptx->len) {
        report_free(listed->listed);
        listed->listed = g_steal_pointer(&listed->answer);
    }
    report_free(listed->answer);
    listed->answer = client_take_report(listings->client);
    listings->generation++;
    listings->changed(listings->data);
}

static bool covers(const Request *made, const Request *wanted)
{
    return made && made->wants_sass >= wanted->wants_sass && made->max_registers == wanted->max_registers &&
           g_strcmp0(made->arch, wanted->arch) == 0 && g_str_equal(made->source, wanted->source);
}

bool listings_want(Listings *listings, ListedSource which, const Request *request)
{
    if (covers(listings->listed[which].request, request))
        return true;
    if (listings->asked_for == which && covers(listings->asked, request))
        return false;
    if (!listings->client)
        listings->client =
            client_new((ClientHandlers){.report = take_report, .takes_questions = true, .data = listings});
    request_free(listings->asked);
    listings->asked = record_copy(&request_type, request);
    // A record's copy is made valid UTF-8, and this one has to compare equal.
    g_free(listings->asked->source);
    listings->asked->source = g_strdup(request->source);
    listings->asked_for = which;
    client_submit(listings->client, request);
    return false;
}

const Report *listings_code(const Listings *listings, ListedSource which)
{
    const Listed *listed = &listings->listed[which];
    return listed->answer && listed->answer->ptx->len ? listed->answer : listed->listed;
}
