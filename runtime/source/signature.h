// The parameters of a function or of its template header.
#pragma once

#include "runtime/source/outline.h"
#include "runtime/source/rewrite.h"

// Places in the outline.
typedef struct {
    int first;
    int name;      // -1 if it has none
    int name_goes; // where a name would stand if it has none
    int value;     // its `= default`, or `end`
    int end;
    bool is_pack;
} Parameter;

// Both give an array of Parameter.
GArray *signature_parameters(const Outline *outline, const Declaration *function);
GArray *signature_template_parameters(const Outline *outline, const Declaration *function);

// Gives a name to each parameter that has none, and returns them all as a call's arguments: "a, x, rest...".
// A new name tells its place in the source, from `origin`, so heads that share a parameter agree on it.
char *signature_name_parameters(const Outline *outline, const Declaration *function, Rewrite *rewrite,
                                const char *origin);
// Whether one of `macros` stands where a parameter's name would.
bool signature_hides_names(const Outline *outline, const Declaration *function, GHashTable *macros);
