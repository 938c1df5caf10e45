#include "runtime/report/listing.h"

// clang-format off
DEFINE_RECORD(Listing, listing,
    FIELD(Listing, kernel, TEXT),
    FIELD(Listing, code, TEXTS),
    FIELD(Listing, lines, NUMBERS),
    FIELD(Listing, spills, NUMBERS))
// clang-format on
