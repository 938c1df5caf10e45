// A kernel's PTX or SASS, as lines that know where in the source they come from.
#pragma once

#include "runtime/report/record.h"

typedef struct Listing {
    char *kernel; // or a device function that was not inlined
    GStrv code;
    GArray *lines;  // of double: for each of `code`, its line in the source; 0 for a label, or if not known
    GArray *spills; // of double: the places in `code` that spill a register or fetch one back
} Listing;
DECLARE_RECORD(Listing, listing)
