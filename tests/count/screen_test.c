#include "tests/support/screen.h"
#include "tests/support/test.h"

static const char lesson[] = "//@ buffer float x[1024] = i\n"
                             "//@ buffer float y[128]\n"
                             "//@ launch k<<<2, 64>>>(x, y)\n"
                             "__global__ void k(const float *x, float *y) {\n"
                             "    __shared__ volatile float s[128];\n"
                             "    int t = threadIdx.x, i = blockIdx.x * 64 + t;\n"
                             "    s[2 * t] = x[8 * i];\n"
                             "    __syncthreads();\n"
                             "    if (t < 8)\n"
                             "        y[i] = s[0];\n"
                             "}\n";

static Screen *start_lesson(int columns, int rows, const char *environment)
{
    test_write("k.cu", lesson);
    g_autofree char *arguments = g_strconcat("k.cu --device ", test_device(), NULL);
    return screen_start_with(columns, rows, environment, arguments);
}

TEST(gutter, "/both/screen/a-wasteful-line-is-marked-until-it-is-mended")
{
    g_autoptr(Screen) screen = start_lesson(120, 36, "");
    screen_wait_for(screen, "32 sectors, not 4");
    assert_contains(screen_text(screen), "● 7 ");
    screen_keys(screen, "M-k");
    screen_wait_for(screen, "● line 7: global loads take 32 sectors");
    assert_contains(screen_text(screen), "   4    32   8×│● 7 ");
    assert_contains(screen_text(screen), "32/4     2/1");
    screen_keys(screen, "Down Enter");
    screen_wait_for(screen, "reads x[0, 8, … 248]");
    screen_keys(screen, "Escape");
    screen_wait_for(screen, "^R run");
    screen_keys(screen, "End Left Left Left BSpace BSpace BSpace BSpace");
    screen_wait_for(screen, "✓ 4 sectors: coalesced");
    screen_wait_for(screen, "2-way bank conflict");
}

TEST(stepping, "/screen/the-warp-pane-steps-through-lines-warps-and-blocks")
{
    g_autoptr(Screen) screen = start_lesson(120, 40, "");
    screen_wait_for(screen, "Limits");
    screen_click(screen, "Warp ");
    screen_wait_for(screen, "! 32 sectors, not 4: not coalesced");
    assert_contains(screen_text(screen), "█░░░░░░░ █░░░░░░░ █░░░░░░░ █░░░░░░░");
    assert_contains(screen_text(screen), "! 2 passes, not 1: bank conflict");
    screen_keys(screen, "Down");
    screen_wait_for(screen, "waits for the block");
    assert_contains(screen_text(screen), "▸ 8 ");
    screen_keys(screen, "Down");
    screen_wait_for(screen, "splits:");
    screen_keys(screen, "Down");
    screen_wait_for(screen, "✓ 1 pass: broadcast");
    assert_contains(screen_text(screen), "█ 8 active");
    screen_keys(screen, "b");
    screen_wait_for(screen, "writes y[64 … 71]");
    screen_keys(screen, "Right");
    screen_wait_for(screen, "This warp skips line 10");
    screen_keys(screen, "g");
    screen_type(screen, "2 0");
    screen_keys(screen, "Enter");
    screen_wait_for(screen, "within the grid of 2, then a warp below 2");
    screen_keys(screen, "BSpace BSpace BSpace 0 Enter");
    screen_wait_for(screen, "writes y[0 … 7]");
}

TEST(plain, "/screen/the-warp-pane-reads-in-ascii-with-no-colour-at-80-by-24")
{
    g_autoptr(Screen) screen = start_lesson(80, 24, "LC_ALL=C NO_COLOR=1");
    screen_wait_for(screen, "Limits");
    screen_keys(screen, "M-w");
    screen_wait_for(screen, "#....... #....... #....... #.......");
    assert_contains(screen_text(screen), "bank conflict");
    g_assert_null(strchr(screen_text(screen), '?'));
}
