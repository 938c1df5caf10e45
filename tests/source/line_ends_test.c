// Editors and web pages leave blanks at the ends of lines, after a macro's backslash too.
#include "tests/support/session.h"

static GString *with_line_ends(const char *text, const char *end)
{
    GString *changed = g_string_new(text);
    g_string_replace(changed, "\n", end, 0);
    return changed;
}

#define KERNEL                                                               \
    "#include \"twice.h\"\n#define SAY(x) { \\\n printf(\"%d\", x); \\\n}\n" \
    "__global__ void k() { SAY(TWICE(__LINE__)) }\n"

TEST(line_ends, "/lexer/blanks-at-the-ends-of-lines-change-nothing")
{
    static const char *const ends[] = {"\n", " \n", "\t\n", "  \r\n"};
    static const char *const sources[] = {
        KERNEL "//@ launch k<<<1, \\\n 1>>>()\n",
        KERNEL "#define RUN { \\\n k<<<1, 1>>>(); \\\n}\nint main() { RUN cudaDeviceSynchronize(); }\n",
    };
    for (size_t end = 0; end < G_N_ELEMENTS(ends); end++) {
        g_autoptr(GString) header = with_line_ends("#define TWICE(x) (x + \\\n x)\n", ends[end]);
        write_beside("twice.h", header->str, -1);
        for (size_t i = 0; i < G_N_ELEMENTS(sources); i++) {
            g_autoptr(GString) source = with_line_ends(sources[i], ends[end]);
            g_autoptr(Report) report = report_for((Request){ACTION_RUN, .source = source->str});
            assert_clean(report);
            g_assert_cmpstr(report->output->str, ==, "10");
        }
    }
}
