#pragma once

#include "tui/options.h"

// Runs the screen until the user quits, and returns the exit status. Takes over the source.
int screen_main(const Options *options, Source *source);
