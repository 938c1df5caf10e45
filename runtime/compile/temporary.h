// Private folders for files that are of use only to the process that makes them, and the bound on a cache's.
#pragma once

#include <glib.h>

// NULL if there is nowhere to make one. It first removes any that a killed process left.
char *temporary_folder_new(void);
// With all that is in it.
void temporary_folder_remove(const char *folder);

// Removes the files of a cache's folder that were used longest ago, until the rest are within both limits.
void sweep_folder(const char *folder, gint64 most_bytes, guint most_files);
