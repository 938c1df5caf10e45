// Nothing typed is lost: saving, reloading and recovery, through the real screen.
#include "tests/support/screen.h"
#include "tests/support/test.h"
#include "tui/files/source.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>

// Of the recovery copy that holds this text, or NULL.
static char *copy_holding(const char *text)
{
    g_autofree char *folder = test_path("warpbox/recovery");
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL), *contents = NULL;
        if (g_str_has_suffix(name, ".unsaved") && g_file_get_contents(path, &contents, NULL, NULL) &&
            strstr(contents, text))
            return g_steal_pointer(&path);
    }
    return NULL;
}

static void wait_for_copy(const char *text)
{
    g_autofree char *path = NULL;
    for (gint64 since = g_get_monotonic_time(); !(path = copy_holding(text));)
        wait_a_moment(since, "a recovery copy");
    struct stat status;
    g_assert_cmpint(stat(path, &status), ==, 0);
    g_assert_cmpint(status.st_mode & 077, ==, 0);
}

TEST(saving, "/files/save-keeps-mode-link-and-every-byte-that-was-not-edited")
{
    test_write("real.cu", "\xEF\xBB\xBF// caf\xE9\r\n\t// 漢字\n// \033[31m last");
    g_autofree char *real = test_path("real.cu"), *link = test_path("my link.cu");
    g_assert_cmpint(chmod(real, 0666), ==, 0);
    g_assert_cmpint(symlink("real.cu", link), ==, 0);
    g_autoptr(Screen) screen = screen_start("'my link.cu'");
    screen_wait_for(screen, " 1 // café ");
    assert_contains(screen_text(screen), " 2     // 漢字 ");
    assert_contains(screen_text(screen), " 3 // ␛[31m last");
    screen_keys(screen, "a End Enter b C-s");
    screen_wait_for(screen, "Saved");
    assert_file_holds("real.cu", "\xEF\xBB\xBF"
                                 "a// caf\xE9\r\nb\r\n\t// 漢字\n// \033[31m last");
    struct stat status;
    g_assert_cmpint(stat(real, &status), ==, 0);
    g_assert_cmpint(status.st_mode & ALLPERMS, ==, 0666);
    g_assert_true(g_file_test(link, G_FILE_TEST_IS_SYMLINK));
}

TEST(full_disk, "/files/a-write-that-fails-halfway-leaves-the-file-and-no-litter")
{
    test_write("a.cu", "old");
    g_autofree char *path = test_path("a.cu"), *text = g_strnfill(1 << 20, 'x');
    signal(SIGXFSZ, SIG_IGN);
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1 << 16, before.rlim_max});
    g_autoptr(GError) error = NULL;
    bool saved = source_write(path, text, &error);
    setrlimit(RLIMIT_FSIZE, &before);
    g_assert_false(saved);
    assert_contains(error->message, "a.cu: File too large");
    assert_file_holds("a.cu", "old");
    g_autoptr(GDir) entries = g_dir_open(test_folder(), 0, NULL);
    for (const char *name; (name = g_dir_read_name(entries));)
        g_assert_false(g_str_has_prefix(name, ".warpbox"));
}

TEST(failed_save, "/files/quitting-asks-first-and-a-failed-save-does-not-quit")
{
    g_autoptr(Screen) screen = screen_start("missing/a.cu");
    screen_keys(screen, "w o r k C-q");
    screen_wait_for(screen, "Save the changes to a.cu?");
    screen_keys(screen, "y");
    screen_wait_for(screen, "cannot save");
    screen_keys(screen, "M-s b . c u Enter C-q");
    screen_wait_for(screen, "exit status 0");
    assert_file_holds("b.cu", "work");
    g_assert_null(copy_holding("work"));
}

TEST(snippet_names, "/files/a-snippet-overwrites-nothing-without-a-question")
{
    test_write("saxpy.cu", "// mine\n");
    g_autoptr(Screen) screen = screen_start("");
    screen_keys(screen, "x C-s Enter");
    screen_wait_for(screen, "Overwrite it?");
    screen_keys(screen, "Enter C-o");
    screen_type(screen, "saxpy.cu\n");
    screen_wait_for(screen, "Save the changes");
    screen_keys(screen, "n");
    screen_wait_for(screen, "// mine");
    assert_file_holds("saxpy.cu", "// mine\n");
}

TEST(reloading, "/files/a-change-on-disk-reloads-but-never-over-unsaved-edits")
{
    test_write("a.cu", "// first\n");
    g_autoptr(Screen) screen = screen_start("a.cu");
    const char *versions[] = {"// second", "// third"};
    for (size_t i = 0; i < G_N_ELEMENTS(versions); i++) {
        test_write("a.cu", versions[i]); // by a rename, as vim does
        screen_wait_for(screen, versions[i]);
    }
    screen_type(screen, "/* mine */");
    screen_wait_for(screen, "mine");
    test_write("a.cu", "// theirs");
    screen_wait_for(screen, "differs on disk");
    assert_contains(screen_text(screen), "/* mine */// third");
    screen_keys(screen, "C-s");
    screen_wait_for(screen, "Overwrite it?");
    screen_keys(screen, "n M-e");
    screen_wait_for(screen, " 1 // theirs");
    screen_keys(screen, "C-z");
    screen_wait_for(screen, "/* mine */// third");
    assert_file_holds("a.cu", "// theirs");
}

TEST(two_instances, "/files/two-killed-instances-on-one-file-are-both-recovered")
{
    test_write("a.cu", "\n");
    const char *texts[] = {"// older work", "// newer work"};
    Screen *screens[2];
    for (int i = 0; i < 2; i++) {
        // The first one's copy is not offered while it lives, so this goes into the editor.
        screens[i] = screen_start("a.cu");
        screen_type(screens[i], texts[i]);
        wait_for_copy(texts[i]);
    }
    for (int i = 0; i < 2; i++) {
        screen_signal(screens[i], SIGKILL);
        screen_wait_for(screens[i], "Killed");
        screen_free(screens[i]);
    }
    for (int i = 1; i >= 0; i--) {
        g_autoptr(Screen) screen = screen_start("a.cu");
        screen_wait_for(screen, "Recover it");
        screen_keys(screen, "r");
        screen_wait_for(screen, texts[i]);
        screen_keys(screen, "C-q n");
        screen_wait_for(screen, "exit status 0");
    }
    g_assert_null(copy_holding("work"));
}

TEST(hang_up, "/files/unnamed-text-survives-a-hang-up-and-a-termination")
{
    Screen *first = screen_start("");
    screen_type(first, "/* before */");
    screen_wait_for(first, "before");
    screen_signal(first, SIGTERM);
    screen_wait_for(first, "exit status");
    screen_free(first);

    Screen *second = screen_start("");
    screen_keys(second, "r");
    screen_type(second, "/* after */");
    screen_wait_for(second, "/* after */");
    assert_contains(screen_text(second), "/* before */");
    screen_free(second);
    wait_for_copy("/* after */");
}

TEST(recovery_format, "/files/a-copy-in-format-1-is-read-and-a-later-one-left-alone")
{
    g_autofree char *folder = test_path("warpbox/recovery");
    g_assert_cmpint(g_mkdir_with_parents(folder, 0700), ==, 0);
    test_write("warpbox/recovery/a.unsaved",
               "[warpbox recovery]\nformat=1\ntime=1700000000000000\nname=my%20k.cu\nfolder=/\n\n// "
               "one\n\n// two\n");
    test_write("warpbox/recovery/b.unsaved",
               "[warpbox recovery]\nformat=2\ntime=1800000000000000\nname=b\nfolder=/\n\nlater");
    g_autoptr(Screen) screen = screen_start("");
    screen_wait_for(screen, "Unsaved work on my k.cu");
    screen_keys(screen, "r");
    screen_wait_for(screen, " 3 // two");
    screen_keys(screen, "M-u");
    screen_wait_for(screen, "No unsaved work");
    g_autofree char *later = copy_holding("later");
    g_assert_nonnull(later);
}
