// Finds NVRTC and the CUDA headers that go with it. It only looks at file names, so it is quick, and
// it needs nothing but GLib, so the set-up can use it before there are CUDA headers to build with.
#pragma once

#include <glib.h>

#ifdef __aarch64__
#define MULTIARCH "aarch64-linux-gnu"
#else
#define MULTIARCH "x86_64-linux-gnu"
#endif

enum { OLDEST_TOOLKIT = 1201 };

typedef struct {
    char *nvrtc;           // the library's full path
    int version;           // 1300 for 13.0
    GStrv include_folders; // those that exist, CUB's and libcu++'s among them
    char *found_by;        // "CUDA_HOME", "PATH", ...
    char *root;
} Toolkit;

typedef struct {
    GStrv environment;
    const char *binary;      // the running program, above which a .toolkit/ may lie
    const char *system_root; // stands before /usr and /opt: "" but in tests
    bool for_building;       // pass over toolkits that lack a header, even where a variable names them
} ToolkitSearch;

// Without NVRTC it returns NULL, and the error says where it looked and what to run.
Toolkit *toolkit_search(const ToolkitSearch *search, GError **error);
void toolkit_free(Toolkit *toolkit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Toolkit, toolkit_free)

// toolkit_search for this process, done once.
const Toolkit *toolkit_find(GError **error);
// Changes whenever that NVRTC does, without loading it: for cache keys.
char *toolkit_identity(const Toolkit *toolkit);
// The include folder that holds a header such as "cub/cub.cuh", or NULL.
const char *toolkit_header_folder(const Toolkit *toolkit, const char *header);
// The path of a program such as "nvdisasm": the toolkit's own, else the one on PATH, else NULL.
char *toolkit_program(const Toolkit *toolkit, const char *name);
