#include "tests/remote/far.h"

#include <glib/gstdio.h>
#include <unistd.h>

enum { DATA_COUNT = 300000 };

void assert_files_travel(Session *session, char *via)
{
    g_autofree char *folder = g_build_filename(g_get_tmp_dir(), "my work", NULL);
    g_autofree char *link = g_build_filename(folder, "linked.cuh", NULL);
    g_autofree int *data = g_new(int, DATA_COUNT);
    write_beside("my work/other.txt", "", -1);
    write_beside("elsewhere/real.cuh", "#include \"value.h\"\n", -1);
    g_assert_cmpint(symlink("../elsewhere/real.cuh", link), ==, 0);
    Request request = {ACTION_RUN, .via = via, .folder = folder,
                       .source =
                           "#include \"linked.cuh\"\n//@ buffer int x[300000] = file(\"../data.bin\")\n//@ "
                           "launch k<<<1, 1>>>(x)\n__global__ void k(int *x) { x[0] += VALUE; }"};
    for (int round = 1; round <= 2; round++) {
        g_autofree char *header = g_strdup_printf("#define VALUE %d00\n", round);
        write_beside("elsewhere/value.h", header, -1);
        for (int i = 0; i < DATA_COUNT; i++)
            data[i] = i + round;
        write_beside("data.bin", data, DATA_COUNT * sizeof(int));
        session_submit(session, request);
        assert_clean(session_wait(session, STAGE_DONE));
        g_assert_cmpstr(session_page(session, "x", 0, 1)->values[0], ==, round == 1 ? "101" : "202");
        g_assert_cmpstr(session_page(session, "x", DATA_COUNT - 10000, 10000)->values[9999], ==,
                        round == 1 ? "300000" : "300001");
    }
    g_unlink(link);
    session_submit(session, request);
    assert_finding(session_wait(session, STAGE_DONE), "compile", 1, "no header linked.cuh");
}
