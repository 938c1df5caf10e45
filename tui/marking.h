// `warpbox run` over many files: a line for each.
#pragma once

#include "tui/options.h"

// Returns the highest of the files' exit statuses.
int marking_main(const Options *options);
