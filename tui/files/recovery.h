// Unsaved text, kept on disk against a kill or a lost connection. docs/screen.md gives the format.
// Each copy has a lock file that its process holds; one whose lock is free has been left behind.
#pragma once

#include "tui/files/source.h"

typedef struct Recovery Recovery;

// Touches no file before the first write.
Recovery *recovery_new(void);
// Leaves the copy, if there is one, for the next start.
void recovery_free(Recovery *recovery);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recovery, recovery_free)

// Where the usual folder fails, others are tried. The error is that of the usual one.
bool recovery_write(Recovery *recovery, const Source *source, const char *text, GError **error);
void recovery_discard(Recovery *recovery);

// Takes over the newest copy left behind of the file at `path`, or of anything if that is NULL.
// Returns NULL if there is none.
Recovery *recovery_claim(const char *path);
// Of a claimed copy: where it came from, with the unsaved text; and when that was written.
const Source *recovery_source(const Recovery *recovery);
gint64 recovery_time(const Recovery *recovery);
