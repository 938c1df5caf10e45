// What the screen or the batch printer asks of the engine.
#pragma once

#include "runtime/report/record.h"

#define MAX_SOURCE_BYTES (16 << 20)
#define DEFAULT_TIMEOUT_SECONDS 10

typedef enum {
    ACTION_INFO,   // compile and give limits; run nothing
    ACTION_RUN,    // run it; a bare kernel runs with the plan on offer, and only this runs host code
    ACTION_LIVE,   // as ACTION_RUN if the source has plan lines, else as ACTION_INFO
    ACTION_EXPORT, // as ACTION_INFO, and write it out as a whole program
    ACTION_CHECK,  // as ACTION_RUN, but on the CPU device and under the checkers
    ACTION_SWEEP,  // bench it at each point of `axes`
} RequestAction;

typedef struct Request {
    RequestAction action;
    char *name;   // the source's name in messages, such as "saxpy.cu"
    char *folder; // absolute; where its local headers and data files are
    char *source;
    char *device; // "auto" (also if NULL), "cpu", or a GPU's number
    char *via;    // the command that reaches a far engine; NULL for one on this machine
    char *arch;   // NULL for the device's own
    // Replace that part of every launch, or of the one on `line`. NULL leaves it.
    char *grid, *block, *shared, *stream;
    int line;
    GStrv settings;        // --set NAME=VALUE
    GStrv include_folders; // -I, absolute
    GStrv defines;         // -D
    GStrv libraries;       // -l
    GStrv arguments;       // a program's, from after --
    double timeout;        // seconds; 0 for the default
    bool repair;           // take a repair of damaged text, where it would be offered
    bool once;             // no request will follow, so spares and precompiled headers would be wasted
    bool checks_after;     // a plan's run is followed by a check, whose news comes after STAGE_DONE
    int max_registers;     // -maxrregcount, in place of the plan's; 0 leaves it
    bool bench;            // a run's launches and spans are replayed and timed
    bool is_sweep_point;   // in less detail, and its buffers are not kept
    GStrv axes;            // NAME=VALUES, where NAME is a let's or a macro's, or --block and the like
    bool wants_ptx, wants_sass;
} Request;
DECLARE_RECORD(Request, request)

// Its timeout, or the default for a GPU.
double request_seconds(const Request *request);

// A run of one buffer's elements, from the last run that kept its buffers.
typedef struct Page {
    char *buffer;
    int64_t first;
    int count;
    GStrv values; // as text; fewer than `count` at the end of the buffer, or of what was kept
    char *marks;  // a PageMark for each value
} Page;
DECLARE_RECORD(Page, page)

typedef enum { MARK_PLAIN = ' ', MARK_CHANGED = 'c', MARK_UNWRITTEN = 'u' } PageMark;
