// The size and time of each file that a host compile read from outside its job: the system's headers and
// libraries, and those that CPATH and the like lead to. A key cannot cover them, as only the compile finds
// them.
#pragma once

#include <glib.h>

void stamps_add_file(GString *stamps, const char *path);
// Each adds the files that it names by an absolute path outside `work_folder`.
void stamps_add_rule(GString *stamps, const char *rule_for_make, const char *work_folder);
void stamps_add_lines(GString *stamps, const char *paths, const char *work_folder);
// Whether each file is as it was. NULL stands for no files.
bool stamps_hold(const char *stamps);
