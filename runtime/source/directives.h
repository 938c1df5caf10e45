// What both halves of a source do to its preprocessor lines.
#pragma once

#include "runtime/source/rewrite.h"
#include "runtime/source/unit.h"

typedef struct {
    GStrv overridden;                      // macros whose #define gives way to one from the command line
    bool (*is_dropped)(const Token *name); // of an include that is not a local header's; may be NULL
    char *(*header_name)(const SourceFile *header, const void *data);
    const void *data;
    const char *stand_in; // for an include that is dropped
    // What stands for a name that the compiler has otherwise than nvcc, or NULL. May be NULL itself.
    const char *(*renamed)(const Token *name);
    const Unit *follows_host; // whose host macros stand in for their names; may be NULL
} DirectiveRules;

void directives_rewrite(Rewrite *rewrite, const SourceFile *file, const DirectiveRules *rules);
// The source's directives up to its last include that `is_wanted`, to precompile; NULL if there is none
// that can be read before the rest of the source without changing what it means.
char *directives_prelude(const SourceFile *source, const DirectiveRules *rules,
                         bool (*is_wanted)(const Token *name));

// `name` is the token after #include.
bool include_matches(const Token *name, const char *const *patterns, size_t count);
