// A real engine, asked as the screen asks it.
#pragma once

#include "runtime/engine/client.h"
#include "runtime/results/picture.h"
#include "tests/support/test.h"

typedef struct Session Session;

Session *session_new(void);
void session_free(Session *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, session_free)

// On the test's device, in a temporary folder, unless the request says otherwise.
void session_submit(Session *session, Request request);
// The report stays the session's, until the next submit.
const Report *session_wait(Session *session, Stage stage);
// Waits until the run says what it is doing.
const Report *session_wait_for_activity(Session *session, const char *activity);
const Report *session_run(Session *session, const char *source);
const Page *session_page(Session *session, const char *buffer, int64_t first, int count);
const Picture *session_picture(Session *session, Picture question);
Client *session_client(Session *session);

// Each in an engine of its own.
Report *report_for(Request request);
Report *run_source(const char *source);
// Needs no GPU, and answers for an H100.
Report *compile_source(const char *source);

// Writes a file into the folder that requests are made in.
void write_beside(const char *name, const void *contents, gssize length);

// These print the whole report when they fail.
#define assert_clean(report) check_clean(G_STRLOC, report)
#define assert_finding(report, kind, line, part) check_finding(G_STRLOC, report, kind, line, part)
void check_clean(const char *place, const Report *report);
const Finding *check_finding(const char *place, const Report *report, const char *kind, int line,
                             const char *part);
const BufferInfo *buffer_named(const Report *report, const char *name);

const void *item_at(const GPtrArray *list, guint index);
#define ITEM(Type, list, index) ((const Type *)item_at(list, index))
