#include "tests/support/shell.h"

static void install(void)
{
    g_autofree char *checkout = g_get_current_dir();
    g_setenv("CHECKOUT", checkout, TRUE);
    assert_prints("DESTDIR=\"$PWD/staged tree\" PREFIX=/opt/box \"$CHECKOUT/scripts/install\" && "
                  "mv 'staged tree/opt/box' moved",
                  0, "Installed");
}

TEST(installed, "/install/runs-a-snippet-and-a-program-wherever-it-is-put")
{
    install();
    assert_prints("moved/bin/warpbox run saxpy --device cpu --brief", 0, "saxpy");
    assert_prints("printf '#include <cstdio>\\n__global__ void k() { printf(\"%%d\", 6 * 7); }\\n"
                  "int main() { k<<<1, 1>>>(); cudaDeviceSynchronize(); }' | moved/bin/warpbox run - "
                  "--device cpu --json",
                  0, "\"stdout\": \"42\"");
    assert_prints("cat moved/share/man/man1/warpbox.1", 0, ".TP\n\\fB\\-\\-arch sm_86\\fR\nthe architecture");
}

TEST(completion, "/install/bash-completes-commands-options-snippets-and-files")
{
    install();
    assert_prints(
        "touch sample.cu sample.txt && bash -c '. moved/share/bash-completion/completions/warpbox; "
        "COMP_CWORD=1; for start in doc --ar sax sam; do _warpbox moved/bin/warpbox $start warpbox; "
        "printf \"%s;\" \"${COMPREPLY[*]}\"; done'",
        0, "doctor;--arch;saxpy;sample.cu;");
}
