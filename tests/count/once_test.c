#include "tests/support/shell.h"

// Checks a program whose main ends with `code`, and then prints the file `log`.
static char *check_ending_with(const char *code)
{
    g_autofree char *source = g_strdup_printf("#include <cstdio>\n#include <thread>\n#include <unistd.h>\n"
                                              "__global__ void k() {}\n"
                                              "int main() { k<<<1, 1>>>(); cudaDeviceSynchronize(); %s }\n",
                                              code);
    g_autofree char *quoted = g_shell_quote(source);
    g_autofree char *command = g_strdup_printf(
        "printf %%s %s >once.cu; printf a >log; warpbox check once.cu && echo \"[$(cat log)]\"", quoted);
    return shell(command, 0);
}

TEST(runs_once, "/count/what-a-program-does-to-the-world-is-not-done-twice")
{
    static const char *const deeds[] = {
        "fputs(\"x\", fopen(\"log\", \"a\"));",
        "system(\"printf x >>log\");",
        "std::thread([] { if (!vfork()) execlp(\"sh\", \"sh\", \"-c\", \"printf x >>log\", NULL); sleep(1); "
        "}).join();",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(deeds); i++) {
        g_autofree char *report = check_ending_with(deeds[i]);
        assert_contains(report, "second run");
        assert_contains(report, "[ax]");
    }
}

TEST(reads, "/count/a-program-that-only-reads-files-is-counted")
{
    g_autofree char *report =
        check_ending_with("std::thread([] { putchar(fgetc(fopen(\"log\", \"r\"))); }).join();");
    g_assert_null(strstr(report, "second run"));
    assert_contains(report, "1 warp instruction");
}
