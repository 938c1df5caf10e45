// Programs that each show one mistake from the CUDA forums, or none. expected.json has what each printed
// under nvcc on an H100, and the model-labelled findings that it is owed.
#include "tests/program/programs.h"

#define FOLDER "tests/program/forum"

static bool has_line(const json_t *lines, double line)
{
    for (size_t i = 0; i < json_array_size(lines); i++)
        if (json_number_value(json_array_get(lines, i)) == line)
            return true;
    return false;
}

static bool is_owed(const json_t *owed, const Finding *finding)
{
    bool kind_fits = false, line_fits = has_line(json_object_get(owed, "lines"), finding->line);
    for (size_t i = 0; i < json_array_size(json_object_get(owed, "kinds")); i++)
        kind_fits |=
            g_str_equal(json_string_value(json_array_get(json_object_get(owed, "kinds"), i)), finding->kind);
    for (guint i = 0; i < finding->related_lines->len; i++)
        line_fits |=
            has_line(json_object_get(owed, "lines"), g_array_index(finding->related_lines, double, i));
    return kind_fits && line_fits;
}

// What only a checker can see, and on a GPU what only the CPU device can place.
static bool needs_a_checker(const char *name, bool on_gpu)
{
    static const char *const anywhere[] = {"flat_index_in_2d_launch", "tile_loop", "side_stream", NULL};
    static const char *const inside_kernels[] = {"missing_guard", "record_cast",     "short_dynamic_shared",
                                                 "struct_member", "tex1d_on_linear", NULL};
    return g_strv_contains(anywhere, name) || (on_gpu && g_strv_contains(inside_kernels, name));
}

static void assert_has_what_is_owed(const Report *report, const json_t *findings)
{
    if (!json_array_size(findings))
        assert_clean(report);
    for (size_t i = 0; i < json_array_size(findings); i++) {
        bool found = false;
        EACH (Finding, finding, report->findings)
            found = found || is_owed(json_array_get(findings, i), finding);
        g_assert_true(found);
    }
}

static Report *report_on(const char *name, RequestAction action, json_t **expected)
{
    json_auto_t *all = json_load_file(FOLDER "/expected.json", 0, NULL);
    g_autofree char *file = g_strconcat(name, ".cu", NULL);
    g_autofree char *path = g_build_filename(FOLDER, file, NULL);
    *expected = json_incref(json_object_get(all, file));
    Report *report = run_program_file(path, action);
    EACH (Finding, finding, report->findings)
        g_test_message("%s %d: %s", finding->kind, finding->line, finding->message);
    return report;
}

static void check_finds_all(const void *name)
{
    json_auto_t *expected = NULL;
    g_autoptr(Report) report = report_on(name, ACTION_CHECK, &expected);
    assert_has_what_is_owed(report, json_object_get(expected, "findings"));
    g_assert_true(coverage_is(&report->check, COVERAGE_COMPLETE) || findings_have_error(report->findings));
}

static void behaves_as_recorded(const void *name)
{
    json_auto_t *expected = NULL;
    g_autoptr(Report) report = report_on(name, ACTION_RUN, &expected);
    g_assert_true(report->program_ended);
    g_assert_false(report->built_by_nvcc);
    g_assert_cmpint(report->program_status, ==, json_integer_value(json_object_get(expected, "h100_exit")));
    bool on_gpu = g_str_equal(report->device.kind, "gpu");
    bool is_steady_on_a_gpu = g_str_equal(name, "greeting") || g_str_equal(name, "stale_memory") ||
                              g_str_equal(name, "side_stream");
    if (json_is_true(json_object_get(expected, "repeatable")) || (on_gpu && is_steady_on_a_gpu))
        g_assert_cmpstr(report->output->str, ==, json_string_value(json_object_get(expected, "h100_output")));
    if (!needs_a_checker(name, on_gpu))
        assert_has_what_is_owed(report, json_object_get(expected, "findings"));
}

__attribute__((constructor)) static void register_forum(void)
{
    test_register_files("/both/forum", FOLDER, ".cu", behaves_as_recorded);
    test_register_files("/check/forum", FOLDER, ".cu", check_finds_all);
}
