// A source with the local headers that it includes, each read once and outlined.
#pragma once

#include "runtime/report/request.h"
#include "runtime/source/sides.h"

typedef struct {
    char *path; // a header's real path, or the source's name
    char *text;
    Outline *outline;
    bool is_verbatim;    // a library's header, or one included inside a declaration: never split
    GHashTable *headers; // from the text of the token after #include to the SourceFile
} SourceFile;

// See host_macros.h. All is NULL until g++ has answered.
typedef struct {
    GHashTable *aliases;
    char *prelude;
    bool spares_libraries;
} HostMacros;

typedef struct {
    GPtrArray *files; // of SourceFile, each after those that it includes, so the source is last
    SourceFile *source;
    GPtrArray *header_paths; // as each include found them, before links were followed
    Vocabulary vocabulary;
    HostMacros host_macros;
    char *legacy_prelude;     // what old code needs read before it
    char *legacy_names;       // the start of that, which needs nothing else of warpbox
    GHashTable *declared;     // from a name at namespace scope to its Founds, in order
    GHashTable *mentioned;    // every name in any file; filled at the first need
    GPtrArray *notes;         // of Finding: what is old in it, or past a limit
    bool is_program;          // set by the build: its host code is compiled too
    bool has_unseen_includes; // one named by a macro, or too large to read, so that no cache may be trusted
} Unit;

// `include_folders` are the request's and any that the plan adds.
Unit *unit_load(const Request *request, GStrv include_folders);
// With the values of `settings`, each NAME=VALUE, in its #defines.
Unit *unit_load_redefined(const Request *request, GStrv include_folders, GStrv settings);
void unit_free(Unit *unit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Unit, unit_free)

typedef struct {
    const Outline *outline;
    const Declaration *declaration; // NULL if nothing was found
    int name;
} Found;

// Of Found: each declaration of that name at namespace scope. NULL if there is none.
const GArray *unit_declarations(const Unit *unit, const char *name);
// The first declaration at namespace scope of that name, side and shape; a body wins over a prototype.
Found unit_find(const Unit *unit, const char *name, Side side, Shape shape);
// Whether any file has the name as a token.
bool unit_mentions(const Unit *unit, const char *name);
// Whether that token begins `#include` with a name in quotes or angle brackets.
bool is_include(const Token *hash);
// Whether that token begins `__has_include(NAME)`, with such a name.
bool is_has_include(const Token *token);
// What stands between the quotes or angle brackets of an #include's name.
char *included_name(const Token *name);
