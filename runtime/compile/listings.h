// PTX and nvdisasm's output, cut down to each function's instructions and tied to the source's lines.
#pragma once

#include "runtime/report/report.h"

// Both add a Listing for each function. `source_name` is the name that the main file was compiled under.
void listings_of_ptx(const char *ptx, const char *source_name, GPtrArray *listings);
void listings_of_sass(const char *sass, const char *source_name, const GPtrArray *kernels,
                      GPtrArray *listings);
