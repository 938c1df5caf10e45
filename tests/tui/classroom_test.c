#include "tests/support/screen.h"
#include "tests/support/shell.h"

#define LESSON                                                                                             \
    "// warm_up: the first sheet.\n#include \"seven.h\"\n//@ buffer int x[4]\n//@ launch k<<<1, 4>>>(x)\n" \
    "//@ expect x == SEVEN\n__global__ void k(int *x) { x[threadIdx.x] = 7; }\n"

static void write_lessons(void)
{
    g_free(shell("mkdir week1", 0));
    test_write("week1/9-warm_up.cu", LESSON);
    test_write("week1/10-later.cu", "// Nothing yet.\n");
    test_write("week1/seven.h", "#define SEVEN 7\n");
}

TEST(gallery, "/classroom/the-gallery-searches-previews-and-asks-before-dropping-work")
{
    g_autoptr(Screen) screen = screen_start_with(80, 24, "", "--device cpu");
    screen_keys(screen, "x M-g Down");
    screen_wait_for(screen, "//@ launch hello<<<2, 4>>>()");
    screen_type(screen, "16843009");
    screen_wait_for(screen, "// cudaMemset sets each byte");
    screen_resize(screen, 130, 30);
    screen_wait_for(screen, "//@ memset x, 1");
    screen_keys(screen, "Enter");
    screen_wait_for(screen, "Save the changes");
    screen_keys(screen, "n");
    screen_wait_for(screen, "x[0] is 16843009");
}

TEST(teachers_folder, "/classroom/a-teachers-folder-comes-first-and-is-never-written")
{
    write_lessons();
    assert_prints("WARPBOX_LESSONS=week1 warpbox list | head -3 | tr -s ' '", 0,
                  "warm_up week1 the first sheet.\nlater week1 Nothing yet.\nsaxpy course ");
    assert_prints("warpbox run warm_up --lessons week1", 0, "as expected");
    assert_prints("warpbox list --lessons week2 2>&1", 2, "week2");

    g_autoptr(Screen) screen = screen_start("--lessons week1");
    screen_keys(screen, "M-g Enter");
    screen_wait_for(screen, "x int[4]  ✓ as expected");
    screen_keys(screen, "Space C-s Enter");
    screen_wait_for(screen, "Saved");
    assert_file_holds("warm_up.cu", " " LESSON);
    assert_file_holds("week1/9-warm_up.cu", LESSON);
}

TEST(marking, "/both/classroom/many-files-get-a-line-each")
{
    test_write("crash.cu", "//@ launch k<<<1, 1>>>()\n__global__ void k() { *(volatile int *)8 = 1; }\n");
    test_write("typo.cu", "//@ launch k<<<1, 1>>>()\n__global__ void k() { oops; }\n");
    g_autofree char *lines = shell("warpbox run crash.cu saxpy typo.cu ex_count hello absent.cu", 2);
    g_auto(GStrv) line = g_strsplit(lines, "\n", -1);
    g_assert_cmpuint(g_strv_length(line), ==, 7);
    assert_contains(line[0], "crash.cu   failed   line ");
    g_assert_cmpstr(line[1], ==, "saxpy      passed   1 of 1 expect");
    assert_contains(line[2], "typo.cu    not run  line 2: ");
    assert_contains(line[3], "ex_count   failed   0 of 1 expect  line 8: count[0] is 0");
    g_assert_cmpstr(line[4], ==, "hello      passed   no expects");
    assert_contains(line[5], "absent.cu  not run  cannot read");
    assert_prints(
        "warpbox run saxpy --brief --json", 0,
        "\"files\": [{\"file\": \"saxpy\", \"verdict\": \"passed\", \"exit_status\": 0, \"expects\": [{");
}
