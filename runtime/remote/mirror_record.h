// The data of the mirror's messages.
#pragma once

#include "runtime/report/record.h"

typedef struct MirrorEntry {
    char *path;
    char *target; // of a symbolic link; a file's contents are the message's part
    GStrv paths;  // in "files": all that the mirror is to hold
} MirrorEntry;
DECLARE_RECORD(MirrorEntry, mirror_entry)
