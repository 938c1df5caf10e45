// --via with commands that need no server. servers_test.c has real ones.
#include "tests/remote/far.h"
#include "tests/support/screen.h"

// A command that runs `before`, and then the engine.
static char *via_script(const char *before)
{
    g_autofree char *build = g_canonicalize_filename("build", NULL);
    g_autofree char *script = g_strdup_printf("PATH=%s:$PATH\n%s\nexec \"$@\"\n", build, before);
    write_beside("via", script, -1);
    return g_strdup_printf("sh %s/via", g_get_tmp_dir());
}

TEST(files_travel, "/both/via/headers-and-data-go-along")
{
    g_autofree char *via = via_script("echo 'Welcome to the cluster'; cd /");
    g_autoptr(Session) session = session_new();
    assert_files_travel(session, via);
}

TEST(program_files, "/both/via/a-program-gets-the-files-that-it-names")
{
    g_autofree char *via = via_script("");
    write_beside("work/input.txt", "42", -1);
    write_beside("private", "7", -1);
    g_autofree char *folder = g_build_filename(g_get_tmp_dir(), "work", NULL);
    g_autoptr(Report) report =
        report_for((Request){ACTION_RUN, .via = via, .folder = folder,
                             .source = "int main() { printf(\"%c %d\", fgetc(fopen(\"./input.txt\", \"r\")), "
                                       "fopen(\"../private\", \"r\") != NULL); }"});
    assert_clean(report);
    g_assert_cmpstr(report->output->str, ==, "4 0");
}

TEST(failures, "/via/says-why-it-cannot-reach-an-engine")
{
    static const char *const cases[][2] = {
        {"printf '\\nwarpbox engine 0.0.9\\n'; exec cat", "reaches warpbox 0.0.9"},
        {"echo 'Permission denied' >&2; exit 255", "did not start the engine: Permission denied"},
        {"PATH=/nowhere", "warpbox: not found"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *via = via_script(cases[i][0]);
        g_autoptr(Report) report = report_for((Request){ACTION_RUN, .via = via, .source = FAR_SOURCE});
        assert_finding(report, "missing", 0, cases[i][1]);
        g_assert_cmpint(report->exit_status, ==, EXIT_MISSING);
    }
    g_autoptr(Report) unknown =
        report_for((Request){ACTION_RUN, .via = "no-such-command 'a b'", .source = FAR_SOURCE});
    assert_finding(unknown, "missing", 0, "no-such-command");
}

TEST(no_nagging, "/via/edits-do-not-try-again-after-a-refusal")
{
    g_autofree char *via = via_script("printf x >>\"$0.tries\"; exit 1");
    g_autoptr(Session) session = session_new();
    static const RequestAction actions[] = {ACTION_LIVE, ACTION_LIVE, ACTION_RUN};
    for (size_t i = 0; i < G_N_ELEMENTS(actions); i++) {
        session_submit(session, (Request){actions[i], .via = via, .source = FAR_SOURCE});
        assert_finding(session_wait(session, STAGE_DONE), "missing", 0, "exited with status 1");
    }
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "via.tries", NULL);
    g_autofree char *tries = NULL;
    g_assert_true(g_file_get_contents(path, &tries, NULL, NULL));
    g_assert_cmpstr(tries, ==, "xx");
}

TEST(one_link, "/both/via/listings-share-the-link")
{
    g_autofree char *via = via_script("printf x >>tries");
    test_write("value.h", "#define VALUE 31337\n");
    test_write("k.cu", "#include \"value.h\"\n__global__ void k(int *x) { *x = VALUE; }\n");
    g_autofree char *arguments = g_strdup_printf("--via '%s' k.cu", via);
    g_autoptr(Screen) screen = screen_start(arguments);
    screen_wait_for(screen, "registers");
    screen_click(screen, "PTX");
    screen_wait_for(screen, "31337");
    assert_file_holds("tries", "x");
}
