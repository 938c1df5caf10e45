#include "runtime/version.h"
#include "tests/support/screen.h"
#include "tests/support/shell.h"

#include <jansson.h>
#include <sys/wait.h>

TEST(report, "/both/batch/run-prints-the-report")
{
    g_autofree char *output = shell("warpbox run saxpy --block 128 --set n=300", 0);
    assert_contains(output, "grid 3, block 128");
    assert_contains(output, "y float[300]  ✓ as expected");
    assert_contains(output, "min 1  max 599  mean 300");
    g_assert_cmpint(strstr(output, "CPU time") != NULL, ==, g_str_equal(test_device(), "cpu"));
    g_autofree char *limits = shell("warpbox info saxpy", 0);
    assert_contains(limits, "the limit");
    g_assert_null(strstr(limits, "Results"));
}

TEST(no_terminal, "/both/batch/without-a-terminal-the-first-snippet-is-printed")
{
    g_autofree char *output = shell("warpbox </dev/null", 0);
    assert_contains(output, "as expected");
    assert_contains(output, "For the screen, run warpbox in a terminal");
}

TEST(statuses, "/both/batch/findings-have-their-place-and-exit-status")
{
    test_write("bad.cu", "__global__ void k() {\n  oops;\n}\n");
    assert_prints("warpbox run bad.cu", 2, "bad.cu:2:3: error: ");
    assert_prints("printf '//@ buffer int y[4] = i\\n//@ expect y == 0\\n' | warpbox run -", 1,
                  "y[1] is 1, not 0");
}

TEST(escapes, "/both/batch/names-and-output-cannot-drive-the-terminal")
{
    test_write("a\033[2J.cu",
               "//@ launch k<<<1, 1>>>()\n__global__ void k() { printf(\"\\033[1m\\tgröße\\r!\"); }\n");
    g_autofree char *output = shell("warpbox run a*.cu", 0);
    assert_contains(output, "a␛[2J.cu");
    assert_contains(output, "␛[1m\tgröße␍!\n");
    g_assert_null(strchr(output, '\033'));
}

// The program goes on only when its first line has come through the pipe.
TEST(streaming, "/both/batch/output-is-printed-as-it-comes")
{
    test_write("p.cu",
               "#include <cstdio>\n#include <unistd.h>\n__global__ void k() {}\n"
               "int main() { puts(\"ready\"); fputs(\"aside\", stderr);\n"
               "  while (access(\"go\", F_OK)) usleep(1000);\n  k<<<1, 1>>>(); printf(\"gone\"); }\n");
    assert_prints(
        "warpbox run p.cu | while read -r line; do echo \"$line\"; [ \"$line\" != ready ] || : >go; done", 0,
        "\nOutput\nready\ngone\n\nStandard error\naside\n\nLimits\nline 6: ");
    test_write(
        "endless.cu",
        "#include <cstdio>\n#include <unistd.h>\nint main() { for (;;) { puts(\"y\"); usleep(1000); } }\n");
    assert_prints("warpbox run endless.cu --timeout 1000 2>errors | head -5", 0, "Output\ny\ny\n");
    assert_prints("echo \"[$(cat errors)]\"", 0, "[]");
    g_autofree char *plan = shell("warpbox run hello", 0);
    assert_contains(strstr(plan, "Limits\n"), "\nOutput\n");
}

TEST(trace_links, "/batch/a-trace-replaces-neither-a-link-nor-a-pipe")
{
    assert_prints("ln -s real.json link.json; warpbox run saxpy --trace link.json >log; cat real.json", 0,
                  "traceEvents");
    assert_prints("mkfifo pipe; warpbox run saxpy --trace pipe 2>&1; test -p pipe", 0, "not a plain file");
}

TEST(post_commands, "/batch/a-post-names-the-command-that-made-it")
{
    assert_prints("warpbox info saxpy --markdown", 0, "\nwarpbox info saxpy.cu\n");
    g_autofree char *post = shell("warpbox check saxpy --markdown", 0);
    assert_contains(post, "\nwarpbox check saxpy.cu\n");
    g_assert_null(strstr(post, "Timings"));
}

TEST(bad_usage, "/batch/bad-usage-names-its-cause-also-in-json")
{
    static const struct {
        const char *arguments, *cause;
    } cases[] = {
        {"run", "run needs a file"},
        {"info saxpy extra", "no use for 'extra'"},
        {"rnu saxpy", "no command 'rnu'. Did you mean `run`?"},
        {"run saxpy --blokc 1", "no option --blokc. Did you mean `--block`?"},
        {"run saxpi", "Did you mean `saxpy`?"},
        {"run saxpy -x", "no option -x"},
        {"run saxpy --block", "--block needs a value"},
        {"run saxpy --device gpu0", "not 'gpu0'"},
        {"run saxpy --timeout 0,5", "not '0,5'"},
        {"run saxpy --set n", "NAME=VALUE"},
        {"run saxpy -l 'z m'", "a library's name"},
        {"run saxpy --line 4", "--line needs"},
        {"run nothing.cu", "no file or snippet named nothing.cu"},
        {"run .", "is a folder"},
        {"run wide.cu", "wide.cu is UTF-16"},
        {"run binary.cu", "binary.cu is a binary file"},
        {"run large.cu", "large.cu is larger than the 16 MiB"},
    };
    g_free(shell(
        "printf '\\377\\376a\\0' >wide.cu; printf 'ELF\\0' >binary.cu; yes | head -c 16777217 >large.cu", 0));
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *plain = g_strdup_printf("warpbox %s 2>&1 >/dev/null", cases[i].arguments);
        assert_prints(plain, 2, cases[i].cause);
        g_autofree char *line = g_strdup_printf("warpbox %s --json 2>&1", cases[i].arguments),
                        *output = shell(line, 2);
        json_auto_t *json = json_loads(output, 0, NULL);
        const char *message;
        int status;
        g_assert_cmpint(
            json_unpack(json, "{s[{ss}]si}", "findings", "message", &message, "exit_status", &status), ==, 0);
        assert_contains(message, cases[i].cause);
        g_assert_cmpint(status, ==, 2);
    }
}

TEST(small_commands, "/batch/list-help-and-version")
{
    g_autofree char *list = shell("warpbox list", 0);
    g_assert_true(g_str_has_prefix(list, "saxpy "));
    assert_prints("warpbox list --json", 0,
                  "{\"format\": 1, \"snippets\": [{\"name\": \"saxpy\", \"summary\": ");
    assert_prints("warpbox --version", 0, "warpbox " WARPBOX_VERSION "\n");
    assert_prints("warpbox help", 0, "Usage:");
    assert_prints("warpbox list 2>&1 >/dev/full", 3, "cannot write");

    g_autofree char *help = shell("warpbox run --help", 0), *manual = NULL;
    g_assert_true(g_file_get_contents("docs/command-line.md", &manual, NULL, NULL));
    assert_contains(manual, help);
}
