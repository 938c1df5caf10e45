// Keeps a program's second run from repeating what its first did to the world. This guards against accidents,
// and is no security boundary.
#pragma once

enum { EXIT_REACHED_OUT = 113 };

// From now on this thread, and those that it starts, may compute, read files and write to what is open.
// Anything else ends the process with EXIT_REACHED_OUT. False if the kernel will not have it.
bool confine(void);
