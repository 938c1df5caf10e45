// Gives the terminal back where the screen cannot: after a crash, and after a signal that nothing can catch.
#pragma once

// Bracketed paste, and mouse presses and drags in the form that has no limit on columns.
#define MODES_ON "\033[?2004h\033[?1002h\033[?1006h"
#define MODES_OFF "\033[?1006l\033[?1002l\033[?2004l"

// Before the terminal's settings are changed, as it notes them.
void rescue_begin(void);
// Once the terminal is as it was.
void rescue_end(void);
