// Nothing typed is lost: saving, reloading and recovery, through the real screen.
#include "runtime/report/record.h"
#include "tests/support/screen.h"
#include "tests/support/shell.h"
#include "tui/editor/document.h"
#include "tui/files/draft.h"

#include <linux/capability.h>
#include <signal.h>
#include <sys/prctl.h>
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
    bool saved = file_replace(path, text, &error);
    setrlimit(RLIMIT_FSIZE, &before);
    g_assert_false(saved);
    assert_contains(error->message, "a.cu: File too large");
    assert_file_holds("a.cu", "old");
    g_autoptr(GDir) entries = g_dir_open(test_folder(), 0, NULL);
    for (const char *name; (name = g_dir_read_name(entries));)
        g_assert_false(g_str_has_prefix(name, ".warpbox"));
}

TEST(read_only, "/files/a-read-only-file-says-so-and-its-edits-can-go-elsewhere")
{
    prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE); // so that it holds for root too
    g_free(shell("printf '// given' >a.cu; chmod 444 a.cu", 0));
    g_autoptr(Screen) screen = screen_start("a.cu");
    screen_wait_for(screen, "read-only");
    screen_keys(screen, "End ! C-s");
    screen_wait_for(screen, "Permission denied. Alt+S");
    wait_for_copy("// given!");
    screen_keys(screen, "M-s b . c u Enter");
    screen_wait_until_gone(screen, "read-only");
    assert_file_holds("a.cu", "// given");
    assert_file_holds("b.cu", "// given!");
}

TEST(other_place, "/files/where-the-usual-folder-takes-no-copy-another-does")
{
    test_write("warpbox", "a file where the folder should be");
    Screen *first = screen_start_with(80, 24, "TMPDIR=$PWD", "--device cpu a.cu");
    screen_wait_for(first, "Source");
    screen_type(first, "// at risk");
    g_free(shell("until grep -qs 'at risk' warpbox-recovery-*/*.unsaved; do sleep 0.1; done", 0));
    screen_signal(first, SIGKILL);
    screen_free(first);
    g_autoptr(Screen) second = screen_start_with(80, 24, "TMPDIR=$PWD", "--device cpu a.cu");
    screen_wait_for(second, "Recover it");
    screen_keys(second, "r");
    screen_wait_for(second, "// at risk");
}

TEST(no_room, "/files/with-no-room-anywhere-the-screen-says-so-and-keeps-the-text")
{
    test_write("a.cu", "// old");
    g_autofree char *filler = g_strnfill(1 << 16, ' ');
    g_autoptr(Screen) screen = screen_start_with(120, 36, "ulimit -f 16;", "--device cpu a.cu");
    screen_wait_for(screen, "// old");
    screen_paste(screen, filler);
    screen_wait_for(screen, "Unsaved edits have no recovery copy");
    screen_keys(screen, "C-s");
    screen_wait_for(screen, "cannot save");
    assert_contains(screen_text(screen), " no recovery copy ");
    assert_file_holds("a.cu", "// old");
    screen_keys(screen, "C-z End !");
    screen_wait_for(screen, "a recovery copy again");
    wait_for_copy("// old!");
}

static void ignore_notice(void *, Style, const char *) {}

// The model is the file's lines, each with its own ending. Words are added to some, and all the rest must
// last.
static void edit_and_save(GRand *random, const char *mark, GPtrArray *lines)
{
    static const char *const words[] = {"x", "é", "\xE9", "\t", "\xEF\xBB\xBF"};
    g_autofree char *path = test_path("a.cu");
    Document *document = document_new(source_read(path, NULL), ignore_notice, NULL);
    for (int save = 0; save < 3; save++) {
        for (int edits = g_rand_int_range(random, 0, 4); edits > 0; edits--) {
            int line = g_rand_int_range(random, 0, (int)lines->len);
            const char *word = words[g_rand_int_range(random, 0, G_N_ELEMENTS(words))];
            editor_place(document->editor, editor_offset_at(document->editor, line, G_MAXINT), false);
            editor_type(document->editor, word);
            GString *model = lines->pdata[line];
            if (g_rand_int_range(random, 0, 4))
                g_string_insert(model, (gssize)strcspn(model->str, "\r\n"), word);
            else
                editor_undo(document->editor);
        }
        g_assert_true(document_save(document, path, NULL));
        g_autoptr(GString) expected = g_string_new(mark);
        EACH (GString, line, lines)
            g_string_append(expected, line->str);
        assert_file_holds("a.cu", expected->str);
        g_assert_false(document_is_modified(document));
    }
    document_free(document);
}

static void free_line(void *line)
{
    g_string_free(line, TRUE);
}

TEST(round_trips, "/files/random-files-keep-every-byte-through-load-edit-and-save")
{
    static const char *const bodies[] = {"",     "int x;", "\ty = 1; ", "// caf\xE9", "// 漢字 e\u0301",
                                         "\xC3", "\033\f"};
    g_autoptr(GRand) random = g_rand_new_with_seed(11);
    for (int round = 0; round < 200; round++) {
        const char *mark = round % 2 ? "\xEF\xBB\xBF" : "";
        int endings = round / 2 % 3; // LF, CRLF, or both
        g_autoptr(GString) file = g_string_new(mark);
        g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(free_line);
        for (int left = g_rand_int_range(random, 1, 6); left > 0; left--) {
            GString *line = g_string_new(bodies[g_rand_int_range(random, 0, G_N_ELEMENTS(bodies))]);
            if (left > 1)
                g_string_append(line, (endings == 2 ? g_rand_boolean(random) : endings) ? "\r\n" : "\n");
            g_string_append(file, line->str);
            g_ptr_array_add(lines, line);
        }
        test_write("a.cu", file->str);
        edit_and_save(random, mark, lines);
    }
}

TEST(pasted_mark, "/files/a-pasted-byte-order-mark-is-not-doubled-by-a-second-save")
{
    g_autofree char *path = test_path("a.cu");
    Document *document = document_new(source_new(path, ""), ignore_notice, NULL);
    editor_paste(document->editor, "\xEF\xBB\xBFint x;");
    for (int save = 0; save < 2; save++)
        g_assert_true(document_save(document, path, NULL));
    assert_file_holds("a.cu", "\xEF\xBB\xBFint x;");
    document_free(document);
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

TEST(two_savers, "/files/two-instances-on-one-file-never-overwrite-each-other-unasked")
{
    test_write("a.cu", "// ");
    g_autoptr(Screen) first = screen_start("a.cu"), second = screen_start("a.cu");
    screen_keys(first, "End 1 C-s");
    screen_wait_for(second, "// 1");
    screen_keys(second, "End 2");
    screen_wait_for(second, "// 12");
    screen_keys(first, "3 C-s");
    screen_wait_for(second, "differs on disk");
    screen_keys(second, "C-s");
    screen_wait_for(second, "y  Overwrite");
    assert_file_holds("a.cu", "// 13");
    screen_keys(second, "y");
    screen_wait_for(first, "// 12");
    screen_keys(first, "C-z");
    screen_wait_for(first, "// 13");
}

TEST(killed_helpers, "/files/killing-every-other-process-costs-no-text-and-the-next-run-works")
{
    test_write("a.cu", "//@ buffer int x[64] = 1000");
    g_autoptr(Screen) screen = screen_start("a.cu");
    screen_keys(screen, "End 1");
    screen_wait_for(screen, "max 10001");
    g_free(shell("family() { for p in $(cat /proc/$1/task/*/children); do echo $p; family $p; done; };"
                 "kill -9 $(family $(cat .tmux-*.pid)); true",
                 0));
    screen_keys(screen, "M-4 Enter");
    screen_wait_for(screen, "The values went with the engine");
    screen_keys(screen, "C-r");
    screen_wait_for(screen, "[48]  10001");
    g_assert_null(strstr(screen_text(screen), "went with"));
    screen_keys(screen, "C-q y");
    screen_wait_for(screen, "exit status 0");
    assert_file_holds("a.cu", "//@ buffer int x[64] = 10001");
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
