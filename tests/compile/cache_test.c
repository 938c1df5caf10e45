#include <glib/gstdio.h>

#include "tests/support/session.h"

#define USES_HEADER                                                                                      \
    "#include <cooperative_groups.h>\n#include \"inner/a.cuh\"\n//@ buffer int x[1]\n//@ launch k<<<1, " \
    "1>>>(x)\n"

TEST(edited_header, "/both/cache/an-edited-header-is-noticed")
{
    write_beside(
        "inner/a.cuh",
        "#pragma once\n#include <vector>\n#include \"b.cuh\"\n#include \"a.cuh\"\nstd::vector<int> host();\n"
        "__global__ void k(int *x) { *x = VALUE; }\n",
        -1);
    g_autoptr(Session) session = session_new();
    for (int value = 1; value <= 2; value++) {
        g_autofree char *header = g_strdup_printf("\xEF\xBB\xBF#define VALUE %d // \xE9\r\n", value);
        write_beside("inner/b.cuh", header, -1);
        const Report *report = session_run(session, USES_HEADER);
        assert_clean(report);
        g_assert_cmpfloat(buffer_named(report, "x")->mean, ==, value);
    }
}

TEST(no_compile, "/both/cache/sizes-lets-and-comments-need-no-compile")
{
    g_autoptr(Session) session = session_new();
    for (int round = 1; round <= 2; round++) {
        g_autofree char *source =
            g_strdup_printf("// round %d\n//@ let n = %d00\n//@ buffer int x[n] = n\n//@ stream s\n//@ "
                            "launch k<<<cover(n), %d, 0, %s>>>(x, n)\n//@ expect x == n + 1\n"
                            "__global__ void k(int *x, int n) { int i = blockIdx.x * blockDim.x + "
                            "threadIdx.x; if (i < n) x[i]++; }",
                            round, round, 32 * round, round == 1 ? "default" : "s");
        const Report *report = session_run(session, source);
        assert_clean(report);
        g_assert_cmpint(buffer_named(report, "x")->count, ==, 100 * round);
        g_assert_cmpint(report->compile_ms > 0, ==, round == 1);
    }
}

TEST(damaged_entry, "/cache/a-damaged-entry-is-compiled-again")
{
    const char *source = "__global__ void k() {}";
    report_free(compile_source(source));
    g_autoptr(Report) cached = compile_source(source);
    g_assert_cmpfloat(cached->compile_ms, ==, 0);

    g_autofree char *folder = g_build_filename(g_get_user_cache_dir(), "warpbox", "compiled", NULL);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *bytes = NULL;
        gsize size;
        GStatBuf status;
        g_assert_true(g_stat(path, &status) == 0 && (status.st_mode & 077) == 0);
        g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
        bytes[size - 100] ^= 1;
        g_assert_true(
            g_file_set_contents_full(path, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    }
    g_autoptr(Report) again = compile_source(source);
    assert_clean(again);
    g_assert_cmpfloat(again->compile_ms, >, 0);
}
