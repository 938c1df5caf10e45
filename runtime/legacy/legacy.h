// What posts from 2008 to 2020 use and today's toolkits lack. A source without it pays nothing.
#pragma once

#include "runtime/report/finding.h"
#include "runtime/source/unit.h"

// The file with what no macro can mend rewritten, each line in its place; NULL if it has no such thing.
// `notes` gets a finding for each kind.
char *legacy_rewrite(const char *text, const Token *tokens, GPtrArray *notes);

typedef struct {
    const char *name; // as the compilers' messages give it
    const char *text;
    const char *note;
} StandIn;

// For an #include that names no file of the user's. Its text is NULL if we have none either.
StandIn legacy_header(const char *name);

// Sets the unit's legacy_prelude and legacy_names, and adds to its notes.
void legacy_provide(Unit *unit);
