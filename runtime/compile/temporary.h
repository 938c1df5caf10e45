// A compiler's private folder for the files of one compile.
#pragma once

#include <glib.h>

// NULL if there is nowhere to make one. It first removes any that a killed compiler left long ago.
char *temporary_folder_new(void);
// With the files in it.
void temporary_folder_remove(const char *folder);

// Removes the files of a cache's folder that were used longest ago, until the rest are within both limits.
void sweep_folder(const char *folder, gint64 most_bytes, guint most_files);
