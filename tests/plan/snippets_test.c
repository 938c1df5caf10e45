#include "runtime/embedded.h"
#include "tests/support/session.h"

static Report *run_snippet(const char *name, char *block)
{
    g_autofree char *path = g_strdup_printf("snippets/%s.cu", name);
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        if (g_str_equal(file->path, path))
            return report_for((Request){ACTION_RUN, .source = (char *)file->text, .block = block});
    g_error("no snippet %s", name);
}

TEST(checked_snippets, "/both/snippets/meet-their-expects")
{
    static const char *const names[] = {"saxpy", "tiled_product", "overlap"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(Report) report = run_snippet(names[i], NULL);
        assert_clean(report);
        g_assert_cmpuint(report->expects->len, ==, 1);
    }
}

TEST(hello_snippet, "/both/snippets/hello")
{
    g_autoptr(Report) report = run_snippet("hello", NULL);
    assert_clean(report);
    assert_contains(report->output->str, "thread 3 of block 1 is number 7\n");
}

TEST(registers_snippet, "/both/snippets/too-many-registers")
{
    g_autoptr(Report) report = run_snippet("too_many_registers", NULL);
    assert_finding(report, "launch-config", 5, "registers a thread and a block may have 65,536");
    g_assert_cmpstr(ITEM(Launch, report->launches, 0)->status, ==, "cudaErrorLaunchOutOfResources");
    g_autoptr(Report) cured = run_snippet("too_many_registers", "256");
    assert_clean(cured);
}
