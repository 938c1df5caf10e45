// The command line, parsed. One table gives each command and option its name and its line of --help.
#pragma once

#include "runtime/report/request.h"
#include "tui/files/source.h"

typedef enum {
    COMMAND_SCREEN,
    COMMAND_RUN,
    COMMAND_CHECK,
    COMMAND_INFO,
    COMMAND_BENCH,
    COMMAND_SWEEP,
    COMMAND_EXPORT,
    COMMAND_LIST,
    COMMAND_DOCTOR,
    COMMAND_HELP,
    COMMAND_VERSION,
} Command;

typedef struct {
    Command command;
    const char *file; // NULL if none was named
    char **files;     // it and those after it, if each is to get one line; else NULL
    GStrv saves;      // BUFFER=FILE
    GStrv lessons;    // teachers' folders
    bool json, brief, markdown;
    bool csv;
    const char *trace; // the file to write the timeline to
    Request *request;  // all but the action and the source
    char *mistake;     // the first thing wrong with the command line, or NULL
} Options;

Options *options_parse(int argc, char **argv);
void options_free(Options *options);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Options, options_free)

// For a command that works on a source.
RequestAction options_action(const Options *options);
char *options_help(void);
// `settings` made into a request for this text. The result borrows from all three, and is not freed.
Request request_for(const Request *settings, RequestAction action, const Source *source, const char *text);
