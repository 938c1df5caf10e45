// The commands that print and end. Each returns the exit status.
#pragma once

#include "tui/options.h"

int batch_report(const Options *options, RequestAction action, const Source *source);
int batch_list(const Options *options);
// Says what is wrong with the command line or its file: on standard error, or as a report with --json.
int batch_refuse(const Options *options, const char *cause);
// Prints {"format": 1, name: value}, and takes over `value`.
void batch_print_object(const char *name, json_t *value);
