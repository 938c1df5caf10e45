#include "tests/support/screen.h"
#include "tests/support/test.h"
#include "tui/editor/settings.h"

#define TWICE                                            \
    "//@ buffer float y[256] = i\n"                      \
    "//@ launch twice<<<cover(256), 48>>>(y)\n"          \
    "//@ expect y == 2 * i\n"                            \
    "#define FACTOR 2 // right\n"                        \
    "__global__ void twice(float *y) {\n"                \
    "  int i = blockIdx.x * blockDim.x + threadIdx.x;\n" \
    "  if (i < 256) y[i] *= FACTOR;\n"                   \
    "}\n"

static Screen *start_on_twice(void)
{
    test_write("twice.cu", TWICE);
    Screen *screen = screen_start("twice.cu");
    screen_wait_for(screen, "as expected");
    return screen;
}

static void make_it_wrong(Screen *screen)
{
    screen_keys(screen, "C-g 7 Enter End Left");
    screen_paste(screen, " + sqrtf(i)");
    screen_wait_for(screen, "results differ in y");
}

TEST(time_key, "/both/screen/a-bench-is-compared-with-the-pinned-run")
{
    g_autoptr(Screen) screen = start_on_twice();
    bool on_cpu = g_str_equal(test_device(), "cpu");
    screen_keys(screen, "C-t");
    screen_wait_for(screen, on_cpu ? "transactions" : "GB/s");
    screen_keys(screen, "M-x");
    screen_wait_for(screen, "run 1 is the baseline");
    make_it_wrong(screen);
    screen_keys(screen, "C-t M-6 z");
    screen_wait_for(screen, "against run 1");
    screen_wait_for(screen, on_cpu ? "more work than before" : "samples");
    screen_keys(screen, "z M-t");
    screen_wait_for(screen, "line 7: if (i < 256) y[i] *= FACTOR + sqrtf(i);");
    screen_keys(screen, "Down Enter");
    screen_wait_for(screen, "y[i] *= FACTOR;");
    screen_wait_for(screen, "results look the same");
}

TEST(sweep_key, "/both/screen/a-sweeps-best-point-becomes-the-text")
{
    g_autoptr(Screen) screen = start_on_twice();
    screen_keys(screen, "M-q");
    screen_type(screen, "block=64..");
    screen_keys(screen, "Enter");
    screen_wait_for(screen, "a range is written");
    screen_type(screen, "64,2048 FACTOR=3,1+1");
    screen_keys(screen, "Enter");
    screen_wait_for(screen, "best: block=64 FACTOR=1+1");
    screen_wait_for(screen, "2048    1+1");
    g_assert_null(strstr(screen_text(screen), "stale"));
    screen_keys(screen, "M-+");
    screen_wait_for(screen, "#define FACTOR 1+1 // right");
    assert_contains(screen_text(screen), "<<<cover(256), 64>>>");
    screen_keys(screen, "Escape C-z C-s");
    screen_wait_for(screen, "#define FACTOR 2");
    assert_file_holds("twice.cu", TWICE);
}

TEST(ptx_tab, "/both/screen/ptx-follows-the-cursor-and-shows-the-difference")
{
    g_autoptr(Screen) screen = start_on_twice();
    screen_keys(screen, "M-x M-7");
    screen_wait_for(screen, "unchanged");
    screen_keys(screen, "M-1 C-g 6 Enter");
    screen_wait_for(screen, "  6▸ mov.u32");
    make_it_wrong(screen);
    screen_keys(screen, "M-7 z");
    screen_wait_for(screen, "▸+sqrt.rn.f32");
    screen_wait_for(screen, "-add.f32");
    screen_keys(screen, "d");
    screen_wait_for(screen, "▸ sqrt.rn.f32");
}

TEST(settings, "/editor/settings-go-where-the-text-has-them")
{
    g_autoptr(Editor) editor =
        editor_new("//@ options -DA=1 -maxrregcount=32\r\n//@ let n = 1\r\n"
                   "//@ launch k<<<1, 1>>>()\r\n//@ launch k<<<1, 1>>>()\r\n#define AB (2) \r\n");
    g_assert_null(settings_write(
        editor, (char *[]){"A=5", "AB=6", "C=7", "n=8", "block=4x4", "maxrregcount=64", NULL}, 1));
    const char *written =
        "#define C 7\r\n//@ options -DA=5 -maxrregcount=64\r\n//@ let n = 8\r\n"
        "//@ launch k<<<1, 1>>>()\r\n//@ launch k<<<1, dim3(4, 4)>>>()\r\n#define AB 6 \r\n";
    g_assert_cmpstr(text_bytes(editor->text), ==, written);
    g_autofree char *refusal = settings_write(editor, (char *[]){"A=9", "grid=(", NULL}, 0);
    g_assert_nonnull(refusal);
    g_assert_cmpstr(text_bytes(editor->text), ==, written);
}

TEST(program_settings, "/editor/a-programs-register-limit-goes-in-an-options-line")
{
    g_autoptr(Editor) editor = editor_new("int main() { k<<<1, 1>>>(); }\n");
    g_assert_null(settings_write(editor, (char *[]){"maxrregcount=64", "block=32", NULL}, 0));
    g_assert_cmpstr(text_bytes(editor->text), ==,
                    "//@ options -maxrregcount=64\nint main() { k<<<1, 32>>>(); }\n");
}
