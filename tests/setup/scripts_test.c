// The set-up scripts, in a scratch copy, with stand-ins for the programs that they would call.
#include "tests/support/test.h"

#include <glib/gstdio.h>
#include <sys/wait.h>

static const char *scratch(void)
{
    static char *folder;
    if (!folder)
        folder = g_dir_make_tmp("setup-XXXXXX", NULL);
    return folder;
}

static void stand_in(const char *program, const char *body)
{
    g_autofree char *path = g_build_filename(scratch(), program, NULL);
    g_autofree char *script = g_strconcat("#!/bin/sh\n", body, "\n", NULL);
    g_assert_true(g_file_set_contents(path, script, -1, NULL));
    g_chmod(path, 0700);
}

// Returns all that it printed. It has no terminal to ask for a password on.
static char *run(const char *command, int expected_status)
{
    g_autofree char *line =
        g_strdup_printf("cp -r scripts \"$0\" && cd \"$0\" && PATH=$0:$PATH && exec 2>&1 && %s", command);
    const char *argv[] = {"setsid", "--wait", "sh", "-c", line, scratch(), NULL};
    char *output;
    int status;
    g_assert_true(g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &output, NULL,
                               &status, NULL));
    g_test_message("%s", output);
    g_assert_cmpint(WEXITSTATUS(status), ==, expected_status);
    return output;
}

TEST(suitable, "/setup/the-version-suits-driver-and-gpus")
{
    static const struct {
        const char *smi, *versions;
    } machines[] = {
        {"echo 580.65.06, 9.0", "1201 9999 13.0\n"},
        {"echo 535.183.01, 8.6", "1201 1299 12.9\n"},
        {"echo 580.65.06, 8.6; echo 580.65.06, 6.1", "1201 1299 12.9\n"},
        {"echo 570.86.10, 12.0", "1208 1299 12.9\n"},
        {"echo NVIDIA-SMI has failed; exit 9", "1201 9999 13.0\n"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(machines); i++) {
        stand_in("nvidia-smi", machines[i].smi);
        g_autofree char *output = run("scripts/suitable-cuda", 0);
        g_assert_cmpstr(output, ==, machines[i].versions);
    }
}

TEST(packages, "/setup/missing-packages-are-installed-or-named")
{
    stand_in("pkg-config", "[ \"$2\" != jansson ]");
    stand_in("apt-get", "echo \"$@\" >>apt.log");
    stand_in("id", "echo 0");
    g_autofree char *as_root = run("scripts/need build && cat apt.log", 0);
    assert_contains(as_root, "warpbox needs libjansson-dev");
    assert_contains(as_root, "install -y --no-install-recommends libjansson-dev\n");

    stand_in("id", "echo 1000");
    stand_in("sudo", "exit 1");
    g_autofree char *as_user = run("scripts/need build", 3);
    assert_contains(as_user, "sudo apt-get update && sudo apt-get install libjansson-dev\n");
}

TEST(old_compiler, "/setup/a-compiler-that-is-too-old-is-named")
{
    stand_in("old-cc", "[ \"$2\" = -dumpversion ] && echo 12 || exec gcc -undef -D__GNUC__=12 \"$@\"");
    g_autofree char *output = run("CC='old-cc -O2' scripts/configure", 3);
    assert_contains(output, "needs GCC 16 or later, and old-cc is version 12");
}

TEST(fetch, "/setup/a-failed-fetch-keeps-the-toolkit-and-prints-the-command")
{
    stand_in("nvidia-smi", "echo 550.54.14, 8.9");
    stand_in("micromamba", "exit 1");
    stand_in("python3", "[ \"$1\" = -c ]");
    g_autofree char *failed = run("mkdir -p .toolkit/old && scripts/fetch-toolkit", 3);
    assert_contains(failed,
                    "-p ./.toolkit --override-channels -c conda-forge cuda-version=12.9 cuda-nvrtc-dev");
    assert_contains(failed, "'nvidia-cuda-nvrtc-cu12==12.9.*'");

    stand_in("micromamba", "mkdir -p \"$5/new\"");
    g_autofree char *fetched = run("ls .toolkit && scripts/fetch-toolkit 13.2 && ls .toolkit", 0);
    g_assert_true(g_regex_match_simple("^old\nFetching NVRTC 13.2 .*\nnew\n$", fetched, 0, 0));

    g_autofree char *refused = run("scripts/fetch-toolkit 11.8", 2);
    assert_contains(refused, "from 12.1 to 13.x");
}
