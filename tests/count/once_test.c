#include "tests/support/shell.h"

TEST(runs_once, "/count/a-program-that-writes-files-is-not-run-again")
{
    g_autofree char *report = shell("printf '#include <cstdio>\\n__global__ void k() {}\\n"
                                    "int main() { k<<<1, 1>>>(); cudaDeviceSynchronize(); fputs(\"x\", "
                                    "fopen(\"log\", \"a\")); }' >once.cu; "
                                    "warpbox check once.cu && echo \"[$(cat log)]\"",
                                    0);
    assert_contains(report, "`fopen`");
    assert_contains(report, "[x]");
}
