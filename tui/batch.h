// The commands that print and end. Each returns the exit status.
#pragma once

#include "runtime/engine/client.h"
#include "tui/options.h"

int batch_report(const Options *options, RequestAction action, const Source *source);
int batch_list(const Options *options);
// Says what is wrong with the command line or its file: on standard error, or as a report with --json.
int batch_refuse(const Options *options, const char *cause);
// Prints {"format": 1, name: value}, and takes over `value`.
void batch_print_object(const char *name, json_t *value);

// For commands with a report of their own.
Client *batch_client(void);
// The finished report, which stays the client's.
const Report *batch_wait_for(Client *client, const Request *request);
// The same, and tells of the report each time that it grows, the last too.
typedef void (*BatchProgress)(void *data, const Report *report);
const Report *batch_follow(Client *client, const Request *request, BatchProgress progress, void *data);
// A report whose one finding is bad usage.
Report *batch_refusal(const char *cause);
void batch_print_post(const Request *request, const Report *report);
void batch_print_json(const Report *report);
