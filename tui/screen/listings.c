#include "tui/screen/listings.h"

Listings *listings_new(void)
{
    return g_new0(Listings, 1);
}

void listings_free(Listings *listings)
{
    for (int which = 0; which < LISTED_SOURCES; which++) {
        request_free(listings->listed[which].request);
        report_free(listings->listed[which].answer);
        report_free(listings->listed[which].listed);
    }
    request_free(listings->asked);
    g_free(listings);
}

void listings_take_answer(Listings *listings, const Message *answer)
{
    if (!answer)
        g_clear_pointer(&listings->asked, request_free);
    if (!answer || !listings->asked || !message_is(answer, "aside") ||
        message_id(answer) != listings->asked_id)
        return;
    Listed *listed = &listings->listed[listings->asked_for];
    request_free(listed->request);
    listed->request = g_steal_pointer(&listings->asked);
    if (listed->answer && listed->answer->ptx->len) {
        report_free(listed->listed);
        listed->listed = g_steal_pointer(&listed->answer);
    }
    report_free(listed->answer);
    listed->answer = message_record(answer, &report_type);
    listings->generation++;
}

static bool covers(const Request *made, const Request *wanted)
{
    return made && made->wants_sass >= wanted->wants_sass && made->max_registers == wanted->max_registers &&
           g_strcmp0(made->arch, wanted->arch) == 0 && g_str_equal(made->source, wanted->source);
}

bool listings_want(Listings *listings, Client *client, ListedSource which, const Request *request)
{
    if (covers(listings->listed[which].request, request))
        return true;
    if (listings->asked_for == which && covers(listings->asked, request))
        return false;
    static int64_t last_id; // across files, as an answer may outlive the one that it is about
    if (!client || !client_ask_aside(client, ++last_id, request))
        return false;
    listings->asked_id = last_id;
    request_free(listings->asked);
    listings->asked = record_copy(&request_type, request);
    // A record's copy is made valid UTF-8, and this one has to compare equal.
    g_free(listings->asked->source);
    listings->asked->source = g_strdup(request->source);
    listings->asked_for = which;
    return false;
}

const Report *listings_code(const Listings *listings, ListedSource which)
{
    const Listed *listed = &listings->listed[which];
    return listed->answer && listed->answer->ptx->len ? listed->answer : listed->listed;
}
