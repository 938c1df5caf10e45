// Another process of this same binary, and the channel to it.
#pragma once

#include <sys/types.h>

#include "runtime/engine/channel.h"

// Where the engine's children find their channel and the store of results.
enum { CHILD_CHANNEL = 3, CHILD_STORE = 4 };

enum { LOW_PRIORITY = 5 }; // the niceness of work in the background

typedef struct {
    pid_t pid;
    Channel *channel; // NULL if there is no process
} Child;

typedef struct {
    const char *role;
    bool on_standard_streams;  // the channel is its standard input and output, not CHILD_CHANNEL
    int output, errors, store; // descriptors to give it; 0 for none
    MessageHandler handler;
    void *data;
} ChildSetup;

bool child_start(Child *child, ChildSetup setup, GError **error);
// Kills it without waiting for it to go, which with a GPU context takes a while.
void child_kill(Child *child);
// For one whose channel has ended: its status, as waitpid gives it.
int child_reap(Child *child);
// The same in words: "was killed by signal 11 (Segmentation fault)".
char *child_cause_of_death(Child *child);

// For the child itself, which from then on dies with its parent, and takes what it started along.
Channel *child_connect(MessageHandler handler, bool starts_programs);
