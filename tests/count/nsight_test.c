// Holds the counts to what Nsight Compute measured for the same plans. nsight.py makes the tables.
#include "tests/support/session.h"

static int64_t figure_named(const json_t *total, const char *name)
{
    g_auto(GStrv) path = g_strsplit(name, ".", 2);
    const json_t *value = json_object_get(total, path[0]);
    return json_integer_value(path[1] ? json_object_get(value, path[1]) : value);
}

// The hardware runs SASS, not PTX, so its instructions are only of a like number.
static void compare(const LaunchCounts *launch, const char *name, int64_t ours, int64_t measured,
                    bool is_whole)
{
    bool agrees = ours == measured;
    if (g_str_has_suffix(name, "instructions")) {
        g_test_message("%s: %s %.2f of those measured", launch->kernel, name,
                       (double)ours / (double)measured);
        agrees = !is_whole || (ours * 2 > measured && ours < measured * 3 / 2);
    }
    if (!agrees) {
        g_printerr("line %d, %s: %s is %" G_GINT64_FORMAT ", and was measured as %" G_GINT64_FORMAT "\n",
                   launch->line, launch->kernel, name, ours, measured);
        g_test_fail();
    }
}

static char *contents_of(const char *format, const char *name)
{
    g_autofree char *path = g_strdup_printf(format, name);
    char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

static void hold_to_table(const void *name)
{
    g_autofree char *source = contents_of("tests/count/kernels/%s.cu", name);
    g_autofree char *table = contents_of("tests/count/nsight/%s.tsv", name);
    g_autoptr(Report) report =
        report_for((Request){ACTION_CHECK, .source = source, .device = "cpu", .timeout = 150});
    g_assert_cmpstr(report->counted.state, ==, COVERAGE_COMPLETE);
    g_auto(GStrv) rows = g_strsplit(g_strchomp(table), "\n", -1), columns = g_strsplit(rows[1], "\t", -1);
    g_assert_cmpuint(report->counters->len, ==, g_strv_length(rows) - 2);
    for (guint i = 0; i < report->counters->len; i++) {
        const LaunchCounts *launch = report->counters->pdata[i];
        g_auto(GStrv) cells = g_strsplit(rows[i + 2], "\t", -1);
        g_assert_cmpstr(launch->kernel, ==, cells[1]);
        json_auto_t *total = record_to_json(&counts_type, &launch->total);
        for (int k = 2; columns[k]; k++)
            compare(launch, columns[k], figure_named(total, columns[k]), g_ascii_strtoll(cells[k], NULL, 10),
                    g_str_equal(name, "classics"));
    }
}

__attribute__((constructor)) static void register_tables(void)
{
    test_register_files("/count/agrees-with-nsight-compute", "tests/count/kernels", ".cu", hold_to_table);
}
