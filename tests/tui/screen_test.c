// The screen with kernels running behind it.
#include "tests/support/screen.h"
#include "tests/support/test.h"

#define RAN_CLEAN "It ran with no errors"

static Screen *screen_on(const char *source)
{
    test_write("k.cu", source);
    return screen_start("k.cu");
}

TEST(first_screen, "/both/screen/opens-on-a-running-snippet-with-every-pane-at-80x24")
{
    g_autofree char *arguments = g_strconcat("--device ", test_device(), NULL);
    g_autoptr(Screen) screen = screen_start_with(80, 24, "", arguments);
    screen_wait_for(screen, RAN_CLEAN);
    const char *parts[] = {"saxpy.cu",      "registers", "100%",     "block [256]",
                           "y float[1000]", "1  3  5",   "default▕", "^Q quit"};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        screen_wait_for(screen, parts[i]);
    g_assert_cmpint(strstr(screen_text(screen), "CPU time") != NULL, ==, g_str_equal(test_device(), "cpu"));
}

TEST(live_edit, "/both/screen/a-compile-error-keeps-the-last-results-and-enter-goes-to-it")
{
    g_autoptr(Screen) screen =
        screen_on("//@ buffer int y[4]\n//@ launch k<<<1, 4>>>(y)\n__global__ void k(int *y) {\n"
                  "  y[threadIdx.x] = 41\n; }\n");
    screen_wait_for(screen, "41  41  41  41");
    screen_keys(screen, "Down Down Down End");
    screen_type(screen, " + oops");
    screen_wait_for(screen, "\"oops\"");
    screen_wait_for(screen, "Results  stale");
    assert_contains(screen_text(screen), "41  41  41  41");
    assert_contains(screen_text(screen), "✗ 4 ");
    screen_keys(screen, "M-< M-5 Enter");
    screen_wait_for(screen, "Source  4:25");
    screen_keys(screen, "M-d 1");
    screen_wait_for(screen, "42  42  42  42");
    screen_wait_for(screen, "4 changed");
    g_assert_null(strstr(screen_text(screen), "stale"));
}

TEST(live_off, "/both/screen/with-live-mode-off-only-the-run-key-runs")
{
    g_autoptr(Screen) screen = screen_start("");
    screen_wait_for(screen, "y float[1000]");
    screen_keys(screen, "M-l C-l End 7 Enter");
    screen_wait_for(screen, "It compiles");
    screen_wait_for(screen, "Results  stale");
    assert_contains(screen_text(screen), "y float[1000]");
    screen_keys(screen, "C-r");
    screen_wait_for(screen, "y float[7]");
}

TEST(launch_form, "/both/screen/the-launch-form-rewrites-the-source")
{
    g_autoptr(Screen) screen = screen_start("");
    screen_wait_for(screen, "grid [cover(n)] = 4");
    screen_keys(screen, "M-= M-=");
    screen_wait_for(screen, "<<<cover(n), 320>>>");
    screen_click(screen, "block [");
    screen_type(screen, "4096\n");
    screen_wait_for(screen, "<<<cover(n), 4096>>>");
    screen_wait_for(screen, "✗ line");
    screen_keys(screen, "C-z Right Right");
    screen_type(screen, "side\n");
    screen_wait_for(screen, "//@ stream side");
    screen_wait_for(screen, "side▕");
    screen_keys(screen, "C-z");
    screen_wait_for(screen, "default▕");
    g_assert_null(strstr(screen_text(screen), "side"));
    screen_keys(screen, "Left Left");
    screen_type(screen, "3 +\n");
    screen_wait_for(screen, "✗ block: Expected");
    screen_keys(screen, "Escape");
    screen_wait_for(screen, "block [320]");
}

TEST(several_launches, "/both/screen/the-form-chooses-among-launch-lines-and-kernels")
{
    g_autoptr(Screen) screen =
        screen_on("//@ buffer int y[1]\n//@ launch one<<<1, 32>>>(y)\n//@ launch two<<<1, 64>>>(y)\n"
                  "__global__ void one(int *y) { *y = 111; }\n__global__ void two(int *y) { *y = 222; }\n");
    screen_wait_for(screen, "max 222");
    screen_keys(screen, "C-l Down");
    screen_wait_for(screen, "2 of 2  [two]");
    screen_keys(screen, "Right Up");
    screen_wait_for(screen, "launch one<<<1, 64>>>");
    screen_wait_for(screen, "max 111");
}

TEST(tuning, "/screen/the-form-follows-the-cursor-into-a-kernel-and-an-edit-is-judged-by-its-work")
{
    g_autoptr(Screen) screen = screen_start("transpose");
    screen_wait_for(screen, "●");
    screen_keys(screen, "C-f s y n c t Enter Up");
    screen_wait_for(screen, "2 of 2  [tiled]");
    screen_keys(screen, "C-f e Space P A D Enter End BSpace 0");
    screen_wait_for(screen, "× more work");
    assert_contains(screen_text(screen), "the same work");
    g_assert_null(strstr(screen_text(screen), "× slower"));
}

TEST(first_step, "/screen/a-warp-that-splits-before-it-touches-memory-is-first-shown-there")
{
    g_autoptr(Screen) screen = screen_start("divergence");
    screen_keys(screen, "M-w");
    screen_wait_for(screen, "16 one way");
}

TEST(overrides, "/both/screen/sizes-and-lets-from-the-command-line-become-edits")
{
    g_autoptr(Screen) screen = screen_start("--block 64 --set n=100");
    screen_wait_for(screen, "<<<cover(n), 64>>>");
    screen_wait_for(screen, "y float[100]");
    screen_keys(screen, "M--");
    screen_wait_for(screen, "grid [cover(n)] = 4");
}

TEST(bare_kernel, "/both/screen/a-pasted-bare-kernel-runs-with-one-key")
{
    g_autoptr(Screen) screen = screen_start("new.cu");
    screen_paste(screen,
                 "__global__ void fill(int *out, int n) {\n  int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
                 "  if (i < n) out[i] = 77;\n}\n");
    screen_wait_for(screen, "No plan yet");
    screen_wait_for(screen, "//@ launch fill");
    screen_keys(screen, "C-u");
    screen_wait_for(screen, "77  77  77");
    screen_wait_for(screen, "[fill]");
}

TEST(host_code, "/both/screen/host-code-that-was-set-aside-is-dimmed")
{
    g_autoptr(Screen) screen =
        screen_on("__global__ void k(int *y) { *y = 1; }\nint helper(int a) { return a; }\n");
    screen_wait_for(screen, "No plan yet");
    // In one style, so with no escape sequence between its words.
    assert_contains(screen_text_with_escapes(screen), "int helper(int a) { return a; }");
    g_assert_null(strstr(screen_text_with_escapes(screen), "void k(int"));
}

TEST(paging, "/both/screen/values-are-paged-to-the-end")
{
    g_autoptr(Screen) screen =
        screen_on("//@ buffer int a[1000000] = i * 3\n//@ buffer int b[3][2] = 10 * row + col\n");
    screen_wait_for(screen, "a int[1000000]");
    screen_keys(screen, "M-4 Enter End");
    screen_wait_for(screen, "2999994  2999997");
    screen_keys(screen, "C-g");
    screen_type(screen, "500000\n");
    screen_wait_for(screen, "[500000]  1500000  1500003");
    screen_keys(screen, "Right");
    screen_wait_for(screen, "[2][0]  20  21");
}

TEST(printed, "/both/screen/kernel-output-is-browsable-and-cannot-drive-the-terminal")
{
    g_autoptr(Screen) screen = screen_on("//@ launch k<<<1, 1>>>()\n__global__ void k() {\n"
                                         "  printf(\"\\033]2;taken\\007\\n\");\n"
                                         "  for (int i = 0; i < 3000; i++) printf(\"row %d.\\n\", i);\n}\n");
    screen_wait_for(screen, "␛]2;taken␇");
    g_assert_cmpstr(screen_state(screen, "#{pane_title}"), !=, "taken");
    screen_keys(screen, "M-4 Enter End");
    screen_wait_for(screen, "row 2999.");
    screen_keys(screen, "Up");
    screen_wait_until_gone(screen, "row 2999.");
    screen_wait_for(screen, "row 2998.");
}

TEST(stopping, "/both/screen/an-endless-kernel-is-stopped-and-the-next-run-works")
{
    test_write("k.cu", "//@ let spin = 1\n//@ buffer int y[1] = 0\n//@ launch k<<<1, 1>>>(y, spin)\n"
                       "__global__ void k(volatile int *y, int spin) { while (spin && !*y) {} *y = 55; }\n");
    g_autoptr(Screen) screen = screen_start("--timeout 160 k.cu");
    screen_wait_for(screen, "running k");
    screen_wait_for(screen, "^C stops");
    screen_keys(screen, "C-c");
    screen_wait_until_gone(screen, "^C stops");
    screen_wait_for(screen, "Errors  1");
    screen_keys(screen, "End BSpace 0");
    screen_wait_for(screen, "max 55");
    screen_wait_for(screen, RAN_CLEAN);
}

TEST(lanes, "/both/screen/the-timeline-has-a-lane-for-each-stream-and-zooms")
{
    g_autoptr(Screen) screen = screen_on(
        "//@ buffer int y[64]\n//@ stream s[2]\n//@ record begin\n//@ repeat 2 as k\n"
        "//@ launch one<<<1, 32, 0, s[k]>>>(y + 32 * k)\n//@ end\n//@ record done\n//@ elapsed begin, done\n"
        "__global__ void one(int *y) { y[threadIdx.x] = 1; }\n");
    screen_keys(screen, "M-6 z");
    screen_wait_until_gone(screen, "Source");
    const char *parts[] = {"s[0]", "s[1]", "elapsed begin → done", "×2 ="};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        screen_wait_for(screen, parts[i]);
    screen_keys(screen, "Escape");
    screen_wait_for(screen, "Source");
}
