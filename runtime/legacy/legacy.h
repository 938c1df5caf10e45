// What posts from 2008 to 2020 use and today's toolkits lack. A source that has none of it pays for none of
// it.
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

// What every compiler must read before the unit, or NULL. Adds to the unit's notes.
char *legacy_prelude(const Unit *unit);
