// `warpbox bench`, `warpbox sweep`, and `warpbox info` with --ptx or --sass. Each returns the exit status.
#pragma once

#include "tui/options.h"

int batch_bench(const Options *options, const Source *source);
int batch_sweep(const Options *options, const Source *source);
int batch_listings(const Options *options, const Source *source);
