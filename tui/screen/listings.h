// The PTX and SASS of the text and of the baseline's. They come from an engine of their own, started at first
// need, so that no run waits for a disassembly.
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

    Client *client;
    Request *asked;
    ListedSource asked_for;
    void (*changed)(void *data);
    void *data;
} Listings;

Listings *listings_new(void (*changed)(void *data), void *data);
void listings_free(Listings *listings);
// Returns whether the answer is in; if not, it has been asked for.
bool listings_want(Listings *listings, ListedSource which, const Request *request);
// The newest report with code, or NULL.
const Report *listings_code(const Listings *listings, ListedSource which);
