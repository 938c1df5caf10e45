// Tests register themselves: TEST(name, "/area/what-holds") { ... }.
// A path under /gpu/ needs a GPU. One under /both/ runs on the CPU device in `make test` and on the GPU
// in `make test-gpu`. All others need no GPU. Tests run from the top of the tree.
#pragma once

#include <glib.h>

void test_register(const char *path, GTestFunc function);
// One test under `path` for each file of the folder that has the suffix, given the file's name without it.
void test_register_files(const char *path, const char *folder, const char *suffix, GTestDataFunc function);

#define TEST(name, path)                                           \
    static void name(void);                                        \
    __attribute__((constructor)) static void register_##name(void) \
    {                                                              \
        test_register(path, name);                                 \
    }                                                              \
    static void name(void)

#define assert_contains(text, part)                                     \
    do {                                                                \
        const char *whole_ = (text);                                    \
        if (!whole_ || !strstr(whole_, (part)))                         \
            g_error("%s: no \"%s\" in:\n%s", G_STRLOC, (part), whole_); \
    } while (0)

// What to pass to --device: "cpu", or "0" under `make test-gpu`.
const char *test_device(void);
