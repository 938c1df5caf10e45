// The command that --via names, with the engine at its far end.
#pragma once

#include "runtime/engine/channel.h"

typedef struct Link Link;

typedef struct {
    const char *via;
    // Gives the command a terminal of its own, so that what it asks there comes to link_question.
    bool takes_questions;
    MessageHandler handler;
    void (*changed)(void *data); // the command has said or asked something
    void *data;
} LinkSetup;

Link *link_open(LinkSetup setup, GError **error);
// Ends the command if the end of its input does not. Returns why it ended, in its own words if it had any.
char *link_close(Link *link);

Channel *link_channel(const Link *link);
// The last line that the command wrote to its standard error, or "".
const char *link_remark(const Link *link);
// What it is waiting to be told, or NULL. `is_secret` is for a password.
const char *link_question(const Link *link, bool *is_secret);
void link_answer(Link *link, const char *answer);
