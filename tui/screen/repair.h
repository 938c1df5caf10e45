// The repair of pasted text: shown first, then taken as one edit.
#pragma once

#include "tui/screen/app.h"

bool has_repair(const App *app);
void take_repair(App *app, int unused);
// The lines that it would change, as they would be, with what is new in them marked.
void describe_repair(const App *app, Sheet *sheet);
