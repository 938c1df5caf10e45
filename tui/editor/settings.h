// A sweep's point as an edit of the source.
#pragma once

#include "tui/editor/editor.h"

// Writes each NAME=VALUE where the text has it, in one step of the history. Sizes go into the launch with
// that index. Returns NULL, or why one was refused, and then the text is as it was.
char *settings_write(Editor *editor, GStrv settings, int launch);
