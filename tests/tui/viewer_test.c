#include "tests/support/screen.h"
#include "tests/support/shell.h"

TEST(pictures, "/both/viewer/pictures-zoom-pan-and-show-mismatches")
{
    g_autofree char *arguments = g_strconcat("flat_index --device ", test_device(), NULL);
    g_autoptr(Screen) screen = screen_start_with(80, 24, "NO_COLOR=1", arguments);
    screen_wait_for(screen, "never written");
    screen_keys(screen, "M-i");
    screen_wait_for(screen, "rows 0 to 47  columns 0 to 63");
    screen_wait_for(screen, "????????");
    screen_keys(screen, "m");
    screen_wait_for(screen, "X wrong");
    screen_keys(screen, "+ + End M->");
    screen_wait_until_gone(screen, "columns 0 to");
    screen_wait_for(screen, " to 47  columns");
    screen_keys(screen, "h");
    screen_wait_for(screen, "how many have each value");
    screen_keys(screen, "x");
    screen_wait_for(screen, "0x0000000a");
    screen_keys(screen, "t");
    screen_type(screen, "uchar4\n");
    screen_wait_for(screen, "(10, 0, 0, 0)");
}

TEST(presenting, "/viewer/presenting-keeps-one-pane-beside-the-source-through-edits")
{
    test_write("ramp.cu", "//@ buffer int x[64] = i\n");
    g_autoptr(Screen) screen = screen_start("ramp.cu");
    screen_wait_for(screen, "max 63");
    screen_keys(screen, "M-'");
    screen_wait_until_gone(screen, "Timings");
    screen_keys(screen, "M-i M-1 End * 2");
    screen_wait_for(screen, "126│");
    assert_contains(screen_text(screen), "x[64] = i*2");
    screen_keys(screen, "M-'");
    screen_wait_for(screen, "Timings");
}

TEST(saving_from_the_screen, "/viewer/saving-asks-before-it-overwrites")
{
    test_write("text.cu", "//@ buffer char x[3] = 'a' + i\n");
    test_write("x.bin", "mine");
    g_autoptr(Screen) screen = screen_start("text.cu");
    screen_wait_for(screen, "max 99");
    screen_keys(screen, "M-4 s");
    screen_type(screen, "x.bin\n");
    screen_wait_for(screen, "Overwrite it?");
    assert_file_holds("x.bin", "mine");
    screen_keys(screen, "y");
    screen_wait_for(screen, "Saved x.bin");
    assert_file_holds("x.bin", "abc");
}

TEST(saving, "/both/viewer/saved-buffers-load-again")
{
    test_write("out.cu",
               "struct P { char tag; double mass; };\n//@ buffer float2 v[600][500] = make_float2(row, col)\n"
               "//@ buffer P p[2] = {'a', 1.5}\n");
    test_write(
        "in.cu",
        "//@ buffer float2 v[600][500] = file(\"v.npy\")\n//@ buffer float2 w[600][500] = file(\"v.raw\")\n"
        "//@ expect v == make_float2(row, col)\n//@ expect w == v[i]\n");
    assert_prints(
        "warpbox run out.cu --save v=v.npy --save v=v.raw --save p=p.npy >log && warpbox run in.cu --brief",
        0, "2 of 2");
    assert_prints("head -c 128 v.npy | tail -c +11", 0,
                  "{'descr': '<f4', 'fortran_order': False, 'shape': (600, 500, 2)}");
    assert_prints("head -c 128 p.npy | tail -c +11", 0, "[('tag', '|i1'), ('', '|V7'), ('mass', '<f8'), ]");
    assert_prints("warpbox run out.cu --save q=q.npy", 1, "no buffer q");
    assert_prints("warpbox run out.cu --save v=no/v.npy", 1, "cannot save v to no/v.npy: No such file");
    assert_prints("warpbox run out.cu --save v=. ; ls -A | grep -c warpbox-", 1, "not a plain file");
}

TEST(clipboard, "/viewer/a-post-and-a-program-reach-the-terminals-clipboard")
{
    g_autoptr(Screen) screen = screen_start("");
    screen_wait_for(screen, "as expected");
    screen_allow_clipboard(screen);
    screen_keys(screen, "M-c");
    screen_wait_for(screen, "Copied a post");
    g_assert_true(g_str_has_prefix(screen_state(screen, "#{buffer_sample}"), "```cuda"));
    screen_keys(screen, "M-y");
    screen_wait_for(screen, "Copied a whole program");
    assert_contains(screen_state(screen, "#{buffer_sample}"), "// Exported by warpbox");
}
