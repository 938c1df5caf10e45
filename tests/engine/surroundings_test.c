// Machines as people have them.
#include <sys/resource.h>

#include "tests/support/session.h"
#include "tests/support/shell.h"

TEST(file_size, "/engine/results-are-kept-under-a-limit-on-file-size")
{
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){8 << 20, 8 << 20});
    g_autoptr(Session) session = session_new();
    const Report *report = session_run(session, "//@ buffer int x[1 << 21] = i\n");
    assert_finding(report, "limit", 1, "Only the first 1,048,576 elements");
    g_assert_cmpstr(buffer_named(report, "x")->max, ==, "2097151");
    g_assert_cmpstr(session_page(session, "x", 1048575, 1)->values[0], ==, "1048575");
}

TEST(latin_folder, "/engine/a-folder-need-not-be-named-in-utf-8")
{
    g_autofree char *reports = shell(
        "f=$(printf 'caf\\351'); mkdir $f; echo '#define N 42' >$f/n.h; printf abcd >$f/data\n"
        "printf '#include \"n.h\"\\n//@ buffer char x[4] = file(\"data\")\\n//@ launch k<<<1, 1>>>(x)\\n"
        "__global__ void k(char *x) { printf(\"plan %%d %%c\", N, *x); }' >$f/plan.cu\n"
        "printf '#include \"n.h\"\\nint main() { printf(\"program %%d %%c\", N, getc(fopen(\"data\", "
        "\"r\"))); }' >$f/main.cu\n"
        "warpbox run $f/plan.cu && warpbox run $f/main.cu",
        0);
    assert_contains(reports, "plan 42 a");
    assert_contains(reports, "program 42 a");
}

TEST(no_room, "/engine/no-room-for-temporary-files-is-no-fault-of-the-source")
{
    g_autofree char *report = shell(
        "echo 'int main() {}' >main.cu; TMPDIR=/proc/none XDG_CACHE_HOME=/proc/none warpbox run main.cu",
        EXIT_MISSING);
    assert_contains(report, "set TMPDIR");
}
