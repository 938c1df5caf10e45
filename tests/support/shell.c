#include "tests/support/shell.h"

#include "tests/support/screen.h"

#include <sys/wait.h>

char *shell(const char *line, int exit_status)
{
    g_autofree char *program = g_canonicalize_filename("build/warpbox", NULL);
    g_autofree char *script = g_strdup_printf(
        "export LC_ALL=C.UTF-8; warpbox() { \"$0\" --device %s \"$@\"; }; %s", test_device(), line);
    char *output = NULL;
    int status;
    g_assert_true(g_spawn_sync(test_folder(), (char *[]){"sh", "-c", script, program, NULL}, NULL,
                               G_SPAWN_SEARCH_PATH, NULL, NULL, &output, NULL, &status, NULL));
    if (!WIFEXITED(status) || WEXITSTATUS(status) != exit_status)
        g_error("%s: wait status %#x, not exit status %d:\n%s", line, status, exit_status, output);
    return output;
}

void assert_prints(const char *line, int exit_status, const char *text)
{
    g_autofree char *output = shell(line, exit_status);
    assert_contains(output, text);
}
