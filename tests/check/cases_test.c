// Each file in cases/ marks what a check owes it, as `// SEVERITY KIND: part of the message` on a line that
// the finding names, and must get no other error or warning. With MENDED defined it must get none at all.
#include "tests/program/programs.h"
#include "tests/support/halves.h"
#include "tests/support/lessons.h"
#include "tui/files/snippets.h"

#define FOLDER "tests/check/cases"

static bool names_line(const Finding *finding, int line)
{
    bool names = finding->line == line;
    for (guint i = 0; i < finding->related_lines->len; i++)
        names |= g_array_index(finding->related_lines, double, i) == line;
    return names;
}

static void assert_marks_are_met(const Report *report, const char *source)
{
    g_autoptr(GRegex) mark = g_regex_new("// (error|warning|note) ([a-z-]+): (.*)", 0, 0, NULL);
    g_autoptr(GHashTable) owed = g_hash_table_new(NULL, NULL);
    g_autofree char *whole = report_to_json_text(report);
    g_auto(GStrv) lines = g_strsplit(source, "\n", -1);
    for (int line = 1; lines[line - 1]; line++) {
        g_auto(GStrv) parts = g_regex_split(mark, lines[line - 1], 0);
        bool is_met = g_strv_length(parts) < 4;
        EACH (Finding, finding, report->findings) {
            if (g_strv_length(parts) >= 4 && g_str_equal(finding->severity, parts[1]) &&
                g_str_equal(finding->kind, parts[2]) && names_line(finding, line) &&
                strstr(finding->message, parts[3])) {
                g_hash_table_add(owed, finding);
                is_met = true;
            }
        }
        if (!is_met)
            g_error("line %d is owed a finding: %s", line, strstr(whole, "\"findings\""));
    }
    EACH (Finding, finding, report->findings)
        if (!g_hash_table_contains(owed, finding) && !g_str_equal(finding->severity, SEVERITY_NOTE))
            g_error("a false alarm on line %d: %s", finding->line, finding->message);
}

static void assert_checked_clean(const Report *report)
{
    assert_clean(report);
    g_assert_cmpstr(report->check.state, ==, COVERAGE_COMPLETE);
}

static void gets_what_it_marks(const void *name)
{
    g_autofree char *path = g_strdup_printf(FOLDER "/%s.cu", (const char *)name), *source = NULL;
    g_assert_true(g_file_get_contents(path, &source, NULL, NULL));
    if (g_str_equal(name, "thrust") && skip_without_nvcc())
        return;
    g_autoptr(Session) session = session_new();
    session_submit(session, (Request){ACTION_CHECK, .source = source, .timeout = 25});
    const Report *report = session_wait(session, STAGE_DONE);
    assert_marks_are_met(report, source);
    g_assert_cmpint(report->program_status, ==, 0);
    if (strstr(source, "MENDED")) {
        session_submit(session,
                       (Request){ACTION_CHECK, .source = source, .defines = (char *[]){"MENDED", NULL}});
        assert_checked_clean(session_wait(session, STAGE_DONE));
    } else {
        g_assert_cmpstr(report->check.state, ==, COVERAGE_COMPLETE);
    }
}

// The others fail on purpose.
TEST(oracles_are_clean, "/check/oracle-programs-are-clean")
{
    static const char *const names[] = {"memories", "styles", "macro_kernels", "thrust_and_lambdas"};
    for (size_t i = 0; i < G_N_ELEMENTS(names) && (i < 2 || !skip_without_nvcc()); i++) {
        g_autofree char *path = g_strdup_printf("tests/program/oracle/%s.cu", names[i]);
        g_autoptr(Report) report = run_program_file(path, ACTION_CHECK);
        g_autofree char *recorded_path = g_strdup_printf("tests/program/oracle/%s.out", names[i]),
                        *recorded = NULL;
        g_assert_true(g_file_get_contents(recorded_path, &recorded, NULL, NULL));
        assert_checked_clean(report);
        g_assert_cmpstr(report->output->str, ==, recorded);
    }
}

__attribute__((constructor)) static void register_cases(void)
{
    test_register_files("/check/cases", FOLDER, ".cu", gets_what_it_marks);
}

TEST(snippets_are_clean, "/check/sound-and-cured-snippets-are-clean")
{
    g_autoptr(Session) session = session_new();
    EACH (Snippet, snippet, snippets()) {
        const Fault *fault = lesson_fault(snippet->name);
        g_autofree char *text =
            lesson_text(snippet->name, fault ? fault->before : NULL, fault ? fault->after : NULL);
        g_test_message("%s", snippet->name);
        session_submit(session, (Request){ACTION_CHECK, .source = text});
        assert_checked_clean(session_wait(session, STAGE_DONE));
    }
}
