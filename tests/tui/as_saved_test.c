// Files as people save them give what a clean one gives.
#include "tests/support/screen.h"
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

// Built here, as few machines have such a locale, or the sources of any.
#define COMMA_LOCALE                                                                                        \
    "mkdir locales; cp -rL /usr/lib/locale/C.utf8 locales/xx.utf8 && "                                      \
    "LC_ALL=C sed -i 's/[.]/,/g' locales/xx.utf8/LC_NUMERIC && export LOCPATH=$PWD/locales LC_ALL=xx.utf8 " \
    "&& "

TEST(decimal_comma, "/both/batch/a-decimal-comma-locale-changes-nothing")
{
    if (!g_file_test("/usr/lib/locale/C.utf8", G_FILE_TEST_IS_DIR)) {
        g_test_skip("there is no C.utf8 to make a locale from");
        return;
    }
    test_write("program.cu", "#include <clocale>\n#include <cstdio>\n"
                             "__global__ void k(float *x) { x[threadIdx.x] = threadIdx.x + 0.25f; }\n"
                             "int main() { setlocale(LC_ALL, \"\"); printf(\"own %.1f\\n\", 0.5); float *x;\n"
                             "  cudaMalloc(&x, 8); k<<<1, 2>>>(x); cudaDeviceSynchronize(); }\n");
    g_autofree char *all =
        shell(CLEAN_FILE COMMA_LOCALE "warpbox run clean.cu --timeout 30.5 && warpbox run clean.cu --json && "
                                      "warpbox sweep clean.cu --block 2,4 --csv && warpbox run program.cu",
              0);
    assert_contains(all, "own 0,5");
    assert_contains(all, "min 1.25  max 2.75  mean 2");
    assert_contains(all, "[1.25, 1.75, 2.25, 2.75]");
    assert_contains(all, "min 0.25  max 1.25  mean 0.75");
}
