// NVRTC's precompiled headers are files of up to some hundred megabytes that only the process that made
// them can use. Each is unlinked as soon as it is written and then reached through its descriptor, so no
// way of ending the process leaves it behind.
#pragma once

#include <glib.h>

// The option that uses the header for `key`; NULL if there is none yet.
char *precompiled_use(const char *key);
// The option that makes one, or NULL if there is nowhere to put it. precompiled_adopt must follow the
// compile.
char *precompiled_create(void);
void precompiled_adopt(const char *key);
