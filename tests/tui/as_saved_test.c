// Files as people save them give what a clean one gives.
#include "tests/support/shell.h"

#define CLEAN_FILE                                                                     \
    "printf '//@ buffer float x[4] = i * 0.5\\n//@ launch k<<<1, 4>>>(x)\\n// cafe\\n" \
    "__global__ void k(float *x)\\n{\\n    x[threadIdx.x] += 1.25f;\\n    int unused;\\n}\\n' >clean.cu; "

TEST(as_saved, "/both/batch/files-as-people-save-them")
{
    static const char *const filters[] = {
        "cat",
        "sed 's/$/\\r/'",
        "sed '1s/^/\\xef\\xbb\\xbf/'",
        "sed 's/    /\\t/; s/@ /@\\t/'",
        "head -c -1",
        "sed 's/cafe/café 核/'",
        "LC_ALL=C sed 's/cafe/caf\\xe9/'",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(filters); i++) {
        g_autofree char *line =
            g_strconcat(CLEAN_FILE "mkdir -p 'mön dossier'; ", filters[i],
                        " <clean.cu >'mön dossier/é 1.cu'; warpbox run 'mön dossier/é 1.cu'", NULL);
        g_autofree char *report = shell(line, 0);
        assert_contains(report, "1.25  1.75  2.25  2.75");
        assert_contains(report, "é 1.cu:7:");
    }
}

TEST(old_line_ends, "/batch/lone-carriage-returns-are-refused-by-name")
{
    assert_prints(CLEAN_FILE "tr '\\n' '\\r' <clean.cu | warpbox run - 2>&1", 2, "with CR alone");
}
