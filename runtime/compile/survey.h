// What this machine has of the things that warpbox uses, for `warpbox doctor`.
#pragma once

#include "runtime/report/record.h"

typedef struct Part {
    char *name; // "NVRTC", "driver", "GPU 0", ...
    bool ok;
    bool required; // warpbox cannot work without it
    char *detail;  // what was found, or what is lost without it
    char *path;    // of the file or folder that was found
    char *advice;  // how to get it
} Part;
DECLARE_RECORD(Part, part)

typedef struct Survey {
    int format;
    char *version;
    GPtrArray *parts; // of Part
    int exit_status;
} Survey;
DECLARE_RECORD(Survey, survey)

// Opens NVRTC and the driver in this process, but takes no context.
Survey *survey_machine(void);
// With `advice` the part is missing or at fault; with NULL it is in order.
G_GNUC_PRINTF(4, 5)
Part *survey_add(Survey *survey, const char *name, const char *advice, const char *detail, ...);

// Why this NVRTC cannot serve that GPU under that driver, or NULL. Versions are as 1300 for 13.0.
char *survey_mismatch(int nvrtc, const GArray *targets, int driver, int architecture);
