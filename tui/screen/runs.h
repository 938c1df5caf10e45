// Which report each pane shows. A pane keeps the last report that had something for it until a newer
// one does, so nothing flickers while the user types and nothing vanishes while the text is broken.
#pragma once

#include "runtime/engine/client.h"

typedef struct {
    // Each is NULL until there is one.
    const Report *newest;
    const Report *findings;
    const Report *limits;
    const Report *results;
    const Report *counts, *traced; // the last to have been counted, and to have had a warp followed
    const Report *before;          // the finished run before `results`
    const Report *sweep;
    DeviceInfo *device; // the last one named; empty until then
    Page *page;         // of `results`
    bool lost_values;   // of `results`, with the engine that had them
    bool busy;          // the newest request has not ended
    bool slow;          // and has lasted long enough to be worth showing
    guint generation;   // grows whenever any of the above changes

    Client *client;
    GPtrArray *kept;               // of Report: those above that are no longer the client's
    char *source, *program_source; // of the newest request, and of `results` if a program ran to its end
    bool repeats_program;          // the newest request only compiles that program again
    bool is_sweeping;              // the newest request is a sweep, which replaces no other report
    guint progress_timer;
    WarpChoice warp; // the last asked for
    bool warp_asked; // of the newest request
    bool page_asked;
    int64_t page_end;
    void (*changed)(void *data);
    void (*answered)(void *data, const Message *answer); // as ClientHandlers.answer
    void *data;
} Runs;

Runs *runs_new(void (*changed)(void *data), void *data);
void runs_free(Runs *runs);

void runs_submit(Runs *runs, const Request *request);
void runs_stop(Runs *runs);
// For when another file is opened.
void runs_forget(Runs *runs);
// Whether it is about older text, and no newer one is about to replace it.
bool runs_is_stale(const Runs *runs, const Report *report);
// The page, if it holds these elements; else they are asked for.
const Page *runs_page(Runs *runs, const char *buffer, int64_t first, int count);
// Has that warp followed in the newest run, unless that is done or cannot be yet.
void runs_want_trace(Runs *runs, int64_t block, int warp);
// The last answer, which may be of another warp or an older run; NULL if there is none.
const Tracing *runs_tracing(const Runs *runs);
bool runs_awaits_trace(const Runs *runs);
