// The `kernel<<<...>>>` launches of host code, in macros too.
#pragma once

#include "runtime/report/request.h"
#include "runtime/source/plan.h"

typedef struct {
    const Token *kernel;  // where its name, or whatever stands for it, begins
    const Token *open;    // the first token of <<<, which old code writes as << <
    const Token *last;    // the last of >>>
    const Token *ends[4]; // for each size, the comma or the first of >>> after it
    const Token *starts[4];
    int count;
} LaunchSite;

// Of LaunchSite. `tokens` ends with a TOKEN_END.
GArray *launch_sites(const Token *tokens);

// A plan of those launches, for what shows or rewrites their sizes. Its parts have no expressions.
// A size that is just a name, which the source gives plain numbers once, has a let for those.
Plan *plan_of_launch_sites(const char *source, size_t length);
bool source_has_main(const char *source, size_t length);
// The source with --grid, --block, --shared and --stream written into its launches. Lines stay as they are.
char *launch_sites_override(const Request *request, GPtrArray *findings);
