// What the command of --via asks on its way to the engine, such as a password or whether to trust a host.
#pragma once

#include "tui/screen/app.h"

// Opens a dialog if there is a question and the keys are free.
void questions_ask(App *app);
