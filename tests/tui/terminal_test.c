// Editing through the real screen, and the terminals that it meets.
#include "tests/support/screen.h"
#include "tests/support/shell.h"

#include <signal.h>

static void assert_saves_as(Screen *screen, const char *contents)
{
    // Any key clears the last save's message.
    screen_keys(screen, "F4");
    screen_wait_until_gone(screen, "Saved");
    screen_keys(screen, "C-s");
    screen_wait_for(screen, "Saved");
    assert_file_holds("a.cu", contents);
}

TEST(typing, "/terminal/typing-indents-and-a-paste-does-not")
{
    g_autoptr(Screen) screen = screen_start("a.cu");
    screen_type(screen, "void f() {\nint é;\n}\n");
    screen_paste(screen, "  a {\n  b\021\n");
    screen_keys(screen, "Up S-End C-x Up C-_ M-> C-v");
    assert_saves_as(screen, "void f() {\n    int é;\n}\n  // a {\n\n  b\021");
}

TEST(replacing, "/terminal/replace-goes-once-round-the-text")
{
    test_write("a.cu", "a1 a2\na3 a4 a5\n");
    g_autoptr(Screen) screen = screen_start("a.cu");
    screen_keys(screen, "C-g 2 Enter M-r a Enter a a Enter y n y y");
    screen_wait_for(screen, "Replace this one?");
    screen_keys(screen, "y");
    screen_wait_for(screen, "Made 4 replacements");
    assert_saves_as(screen, "aa1 aa2\naa3 a4 aa5\n");
    screen_keys(screen, "C-g 2 Enter M-r a a Enter b Enter n a");
    screen_wait_for(screen, "Made 3 replacements");
    assert_saves_as(screen, "b1 b2\naa3 a4 b5\n");
    screen_keys(screen, "C-z C-f a 4 Enter x");
    assert_saves_as(screen, "aa1 aa2\naa3 x aa5\n");
}

TEST(long_lines, "/terminal/a-long-paste-arrives-whole-and-its-far-end-shows-and-runs")
{
    g_autoptr(GString) text = g_string_new("//@ buffer int x[1] = LAST\n/*\t");
    for (int i = 0; i < 40000; i++)
        g_string_append(text, i % 100 ? "word " : "漢\t");
    g_autoptr(Screen) screen = screen_start("a.cu");
    screen_paste(screen, g_string_append(text, "*/ enum { LAST = 41 };")->str);
    screen_wait_for(screen, "word */ enum { LAST = 41 };");
    screen_wait_for(screen, "max 41");
    assert_saves_as(screen, text->str);
    screen_keys(screen, "Left Left Left 7");
    screen_wait_for(screen, "max 417");
}

TEST(mouse, "/terminal/the-mouse-places-the-cursor-and-selects")
{
    test_write("a.cu", "// one\n\t// two three\n");
    g_autoptr(Screen) screen = screen_start("a.cu");
    screen_click(screen, "three");
    screen_type(screen, "and ");
    assert_saves_as(screen, "// one\n\t// two and three\n");
    // A drag from "one" to "two", then a double click on "and".
    screen_keys(screen, "-l \033[<0;9;3M\033[<32;13;4M\033[<0;13;4m\177\033[<0;14;3M\033[<0;14;3Mor");
    assert_saves_as(screen, "// two or three\n");
}

TEST(palette, "/terminal/the-palette-and-the-help-page-list-actions")
{
    test_write("a.cu", "int x;\n");
    g_autoptr(Screen) screen = screen_start("a.cu");
    screen_keys(screen, "M-h");
    screen_wait_for(screen, "Compile and run now");
    screen_keys(screen, "End");
    screen_wait_for(screen, "//@ repeat");
    screen_keys(screen, "C-p");
    screen_type(screen, "dupl\n");
    assert_saves_as(screen, "int x;\nint x;\n");
}

TEST(passwords, "/terminal/a-password-neither-shows-nor-reaches-the-clipboard")
{
    test_write("login", "stty -echo </dev/tty; printf 'password: ' >/dev/tty; read -r word </dev/tty\n");
    g_autoptr(Screen) screen = screen_start("--via 'sh login'");
    screen_allow_clipboard(screen);
    screen_wait_for(screen, "does not show");
    screen_keys(screen, "h u s h C-a C-x C-c");
    screen_wait_for(screen, "Errors  1");
    screen_keys(screen, "C-v");
    screen_wait_for(screen, "Nothing was copied here");
    g_assert_null(strstr(screen_state(screen, "#{buffer_sample}"), "hush"));
}

TEST(resizing, "/terminal/every-size-can-be-drawn")
{
    g_autoptr(Screen) screen = screen_start("");
    const char *states[] = {"C-p", "Escape C-l Enter", "Escape F1", "C-q"};
    screen_type(screen, "// kept");
    for (size_t i = 0; i < G_N_ELEMENTS(states); i++) {
        screen_keys(screen, states[i]);
        for (int size = 1; size < 40; size += size / 2 + 1) {
            screen_resize(screen, 2 * size, size);
            screen_keys(screen, "Right Left");
        }
    }
    screen_resize(screen, 80, 24);
    screen_keys(screen, "c F1 Escape M-1");
    screen_wait_for(screen, "───────────────────────┘\n ");
    screen_wait_for(screen, "// kept");
}

TEST(ascii, "/terminal/is-ascii-without-utf-8-and-plain-with-no-color")
{
    test_write("a.cu", "// größe\n//@ buffer int x[8] = i\n");
    g_autoptr(Screen) screen = screen_start_with(80, 24, "LC_ALL=C NO_COLOR=1", "--device cpu a.cu");
    screen_wait_for(screen, "x int[8]");
    assert_contains(screen_text(screen), "// gr??e");
    g_assert_true(g_str_is_ascii(screen_text(screen)));
    g_assert_false(g_regex_match_simple("[[;][349][0-8][;m]", screen_text_with_escapes(screen), 0, 0));
    screen_keys(screen, "x BSpace");
    assert_saves_as(screen, "// größe\n//@ buffer int x[8] = i\n");
}

TEST(unknown_terminal, "/terminal/an-unknown-terminal-and-piped-source-still-get-the-screen")
{
    test_write("a.cu", "// from a pipe\n");
    g_autoptr(Screen) screen =
        screen_start_with(80, 24, "cat a.cu | TERM=xterm-unheard-of", "--device cpu -");
    screen_wait_for(screen, "// from a pipe");
    screen_keys(screen, "C-q");
    screen_wait_for(screen, "exit status 0");
}

TEST(restoring, "/terminal/is-restored-on-every-way-out")
{
    const int ways[] = {0, SIGTERM, SIGINT, SIGSEGV, SIGABRT};
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        g_autoptr(Screen) screen = screen_start("");
        const char *modes = "#{alternate_on}#{mouse_any_flag}#{cursor_flag}";
        screen_keys(screen, "C-l");
        screen_wait_for(screen, "field");
        g_assert_cmpstr(screen_state(screen, modes), ==, "110");
        if (ways[i])
            screen_signal(screen, ways[i]);
        else
            screen_keys(screen, "C-q");
        screen_wait_for(screen, "exit status");
        g_assert_cmpstr(screen_state(screen, modes), ==, "001");
    }
}

TEST(rescuing, "/terminal/is-restored-after-kill-9")
{
    g_autoptr(Screen) screen = screen_start("");
    screen_keys(screen, "C-l");
    screen_wait_for(screen, "field");
    screen_signal(screen, SIGKILL);
    for (gint64 since = g_get_monotonic_time();
         !g_str_equal(screen_state(screen, "#{alternate_on}#{mouse_any_flag}#{cursor_flag}"), "001");)
        wait_a_moment(since, "the terminal's modes");
    g_autofree char *line =
        g_strdup_printf("until stty -a -F %1$s | grep -q ' icanon'; do sleep 0.1; done; stty -a -F %1$s",
                        screen_state(screen, "#{pane_tty}"));
    assert_prints(line, 0, " echo ");
}
