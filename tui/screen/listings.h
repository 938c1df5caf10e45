// The PTX and SASS of the text and of the baseline's. They are asked for aside, so that no run waits for a
// disassembly.
#pragma once

#include "runtime/engine/client.h"

typedef enum { OF_TEXT, OF_BASELINE, LISTED_SOURCES } ListedSource;

typedef struct {
    Request *request; // that was last answered
    Report *answer;
    Report *listed; // the last answer that had code, if `answer` has none
} Listed;

typedef struct {
    Listed listed[LISTED_SOURCES];
    guint generation;
    bool flips_difference; // it shows when a run is pinned, and this turns that round
    int first_marked;      // the row of the cursor's line, or -1

    Request *asked;
    ListedSource asked_for;
    int64_t asked_id;
} Listings;

Listings *listings_new(void);
void listings_free(Listings *listings);
// Returns whether the answer is in; if not, it has been asked for, where there is an engine.
bool listings_want(Listings *listings, Client *client, ListedSource which, const Request *request);
// As ClientHandlers.answer.
void listings_take_answer(Listings *listings, const Message *answer);
// The newest report with code, or NULL.
const Report *listings_code(const Listings *listings, ListedSource which);
