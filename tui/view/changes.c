// What an edit did to all but the time.
#include "tui/view/timing.h"

#include <math.h>

// A row for the kernel, begun by its first change.
static void describe_figure(Sheet *sheet, const char **kernel, const char *format, double was, double is,
                            bool more_is_better)
{
    if (was == is)
        return;
    if (*kernel)
        row_add(sheet_row(sheet, 0), STYLE_PLAIN, "%s", *kernel);
    *kernel = NULL;
    sheet_phrase(sheet, (is > was) == more_is_better ? STYLE_GOOD : STYLE_WARNING, "%.0f → %.0f%s", was, is,
                 format);
}

static double occupancy_of(const Report *report, const char *kernel)
{
    EACH (Launch, launch, report->launches)
        if (g_str_equal(launch->kernel, kernel))
            return round(launch->occupancy.percent);
    return -1;
}

static void describe_kernel(Sheet *sheet, const KernelInfo *was, const KernelInfo *is, double had, double has)
{
    const char *name = is->name;
    describe_figure(sheet, &name, " registers", was->registers, is->registers, false);
    describe_figure(sheet, &name, " B spilled", was->spill_stores, is->spill_stores, false);
    describe_figure(sheet, &name, " B shared", was->static_shared, is->static_shared, false);
    if (had >= 0 && has >= 0)
        describe_figure(sheet, &name, "% occupancy", had, has, true);
}

static bool numbers_are_equal(const GArray *a, const GArray *b)
{
    return a->len == b->len && (!a->len || memcmp(a->data, b->data, a->len * sizeof(double)) == 0);
}

// By their summaries, as only the last run's values are kept.
static bool buffers_look_alike(const BufferInfo *a, const BufferInfo *b)
{
    return g_strcmp0(a->min, b->min) == 0 && g_strcmp0(a->max, b->max) == 0 && a->nan == b->nan &&
           a->unwritten == b->unwritten && numbers_are_equal(a->shape, b->shape) &&
           numbers_are_equal(a->plot, b->plot) &&
           (!a->first || !b->first ||
            g_strv_equal((const char *const *)a->first, (const char *const *)b->first));
}

static void describe_results(Sheet *sheet, const Report *report, const Report *before)
{
    g_autoptr(GString) changed = g_string_new(NULL);
    bool compared = false;
    for (guint i = 0; i < MIN(report->buffers->len, before->buffers->len); i++) {
        const BufferInfo *is = report->buffers->pdata[i], *was = before->buffers->pdata[i];
        if (!g_str_equal(is->name, was->name))
            continue;
        compared = true;
        if (!buffers_look_alike(is, was))
            g_string_append_printf(changed, "%s%s", changed->len ? ", " : "results differ in ", is->name);
    }
    if (!compared)
        return;
    sheet_row(sheet, 0);
    sheet_prose(sheet, changed->len ? STYLE_CHANGED : STYLE_FAINT, 2,
                changed->len ? changed->str : "results look the same");
}

void describe_changes(Sheet *sheet, const Report *report, const Report *before)
{
    EACH (KernelInfo, is, report->kernels)
        EACH (KernelInfo, was, before->kernels)
            if (g_str_equal(is->signature, was->signature))
                describe_kernel(sheet, was, is, occupancy_of(before, is->name),
                                occupancy_of(report, is->name));
    describe_results(sheet, report, before);
}
