// Finds NVRTC and the CUDA headers that go with it.
#pragma once

#include <glib.h>

typedef struct {
    char *nvrtc;           // the library's full path
    GStrv include_folders; // those that exist, CUB's and libcu++'s among them
    char *found_by;        // "CUDA_HOME", "PATH", ...
} Toolkit;

// Searches once. Without NVRTC it returns NULL, and the error says where it looked and what to run.
const Toolkit *toolkit_find(GError **error);
// Changes whenever that NVRTC does, without loading it: for cache keys.
char *toolkit_identity(const Toolkit *toolkit);
