// The fuzzer's seeds, among them each input that it has broken the CPU device with.
#include "tests/cpu/any_ptx.h"
#include "tests/support/test.h"

#define SEEDS "tests/fuzz/seeds/ptx"

static void check_seed(const void *name)
{
    g_autofree char *path = g_strdup_printf(SEEDS "/%s.ptx", (const char *)name), *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    bool is_sound = !g_str_has_prefix(name, "bad-");
    for (int is_strict = 0; is_strict <= 1; is_strict++)
        g_assert_cmpint(run_any_ptx(text, is_strict) == cudaSuccess, ==, is_sound);
}

__attribute__((constructor)) static void register_seeds(void)
{
    test_register_files("/cpu/seeds", SEEDS, ".ptx", check_seed);
}
