#include "runtime/report/wording.h"
#include "tui/view/describe.h"

enum { LABEL_WIDTH = 13 };

bool device_is_cpu(const DeviceInfo *device)
{
    return g_strcmp0(device->kind, "cpu") == 0;
}

void describe_device(Row *row, const DeviceInfo *device)
{
    if (!device->kind)
        return;
    if (device_is_cpu(device)) {
        row_add(row, STYLE_WARNING, "CPU device");
        if (device->reason)
            row_add(row, STYLE_PLAIN, ": %s", device->reason);
        if (device->model)
            row_add(row, STYLE_FAINT, " · limits of %s", device->model);
    } else {
        row_add(row, STYLE_PLAIN, "%s", device->name ? device->name : "GPU");
    }
    if (device->arch)
        row_add(row, STYLE_FAINT, " · %s", device->arch);
    if (device->sm_count && !device_is_cpu(device))
        row_add(row, STYLE_FAINT, " · %s", counted(device->sm_count, "SM").text);
}

const KernelInfo *limits_kernel(const Report *report, const Limits *limits)
{
    return (guint)limits->kernel < report->kernels->len ? report->kernels->pdata[limits->kernel] : NULL;
}

static bool spills(const KernelInfo *kernel)
{
    return kernel->spill_stores || kernel->spill_loads;
}

static Style occupancy_style(double percent)
{
    return percent >= 50 ? STYLE_GOOD : percent > 0 ? STYLE_WARNING : STYLE_ERROR;
}

static void add_occupancy(Row *row, const Occupancy *occupancy, int gauge_width)
{
    Style style = occupancy_style(occupancy->percent);
    int filled = MAX((int)(occupancy->percent / 100 * gauge_width), occupancy->percent > 0);
    row_add(row, STYLE_PLAIN, "occupancy ");
    for (int i = 0; i < gauge_width; i++)
        row_add(row, i < filled ? style : STYLE_FAINT, i < filled ? "█" : "░");
    row_add(row, STYLE_STRONG, " %.0f%%", occupancy->percent);
}

static void describe_resources(Sheet *sheet, const KernelInfo *kernel, const Limits *limits)
{
    sheet_prose(sheet, STYLE_STRONG, 2, kernel->name);
    sheet_phrase(sheet, STYLE_PLAIN, "%s", counted(kernel->registers, "register").text);
    sheet_phrase(sheet, STYLE_PLAIN, "%s shared", byte_size(kernel->static_shared + limits->shared).text);
    if (spills(kernel))
        sheet_phrase(sheet, STYLE_WARNING, "spills %s, reloads %s", byte_size(kernel->spill_stores).text,
                     byte_size(kernel->spill_loads).text);
    else
        sheet_phrase(sheet, STYLE_PLAIN, "no spills");
    if (kernel->local)
        sheet_phrase(sheet, STYLE_PLAIN, "%s stack", byte_size(kernel->local).text);
    if (kernel->constant)
        sheet_phrase(sheet, STYLE_PLAIN, "%s constant", byte_size(kernel->constant).text);
}

static void describe_resource_limit(Sheet *sheet, const ResourceLimit *limit)
{
    Words (*amount)(int64_t) = g_str_equal(limit->resource, "shared") ? byte_size : grouped;
    Row *row = sheet_row(sheet, 2);
    row_add(row, limit->binding ? STYLE_STRONG : STYLE_PLAIN, "%-9s %3d %-6s", limit->resource, limit->blocks,
            limit->blocks == 1 ? "block" : "blocks");
    if (limit->binding)
        row_add(row, STYLE_HEADING, "  ◀ the limit");
    else if (limit->spare)
        sheet_phrase(sheet, STYLE_FAINT, "%s spare", amount(limit->spare).text);
    if (limit->to_gain) {
        g_autofree char *advice =
            g_strdup_printf("%s %s would fit another block", amount(limit->to_gain).text,
                            amount == grouped ? "fewer" : "less");
        sheet_row(sheet, 4);
        sheet_prose(sheet, STYLE_ACCENT, 4, advice);
    }
}

static void describe_chart(Sheet *sheet, const char *label, const Chart *chart, Words (*amount)(int64_t),
                           int height)
{
    int points = (int)chart->percent->len, start = LABEL_WIDTH + 1, room = sheet->width - start;
    if (MIN(points, room) < 2)
        return;
    int columns = room < points ? room : points * MIN(room / points, height);
    int current = (2 * CLAMP(chart->current, 0, points - 1) + 1) * columns / (2 * points);
    for (int storey = height - 1; storey >= 0; storey--) {
        Row *bars = sheet_row(sheet, 0);
        row_add(bars, STYLE_PLAIN, "%-*s", start, storey ? "" : label);
        row_add_bars(bars, STYLE_ACCENT, (Bars){chart->percent, 0, 100, columns, height}, storey);
    }

    // The ends of the axis give way to the mark.
    Words low = amount(chart->first), high = amount(chart->first + (int64_t)(points - 1) * chart->step);
    Row *axis = sheet_row(sheet, start);
    if (text_width(low.text) <= current)
        row_add(axis, STYLE_FAINT, "%s", low.text);
    row_pad(axis, start + current);
    row_add(axis, STYLE_STRONG, "▲");
    if (axis->width + text_width(high.text) <= start + columns) {
        row_pad(axis, start + columns - text_width(high.text));
        row_add(axis, STYLE_FAINT, "%s", high.text);
    }
}

static void describe_grid(Sheet *sheet, const Report *report, const Limits *limits)
{
    sheet_row(sheet, 0);
    if (!limits->line) {
        sheet_phrase(sheet, STYLE_FAINT, "not launched: shown at block %s", dim3_shape(limits->block).text);
    } else if (limits->busy_sms && limits->busy_sms < report->device.sm_count) {
        sheet_phrase(sheet, STYLE_PLAIN, "this grid fills %d of %d SMs", limits->busy_sms,
                     report->device.sm_count);
        sheet_phrase(sheet, STYLE_FAINT, "%d idle", report->device.sm_count - limits->busy_sms);
    } else if (limits->busy_sms) {
        sheet_phrase(sheet, STYLE_PLAIN, "this grid is %.2f waves on %d SMs", limits->waves,
                     limits->busy_sms);
    } else {
        sheet_phrase(sheet, STYLE_ERROR, "this launch cannot run");
    }
}

void describe_launch_line(Sheet *sheet, const Limits *limits)
{
    if (limits->line)
        sheet_paragraph(sheet, STYLE_FAINT, "line %d: grid %s, block %s, stream %s", limits->line,
                        dim3_shape(limits->grid).text, dim3_shape(limits->block).text,
                        limits->stream ? limits->stream : "default");
}

void describe_limits(Sheet *sheet, const Report *report, const Limits *limits, int chart_height)
{
    const KernelInfo *kernel = limits_kernel(report, limits);
    if (!kernel)
        return;
    sheet_row(sheet, 0);
    describe_resources(sheet, kernel, limits);
    add_occupancy(sheet_row(sheet, 0), &limits->occupancy, CLAMP(sheet->width - 29, 4, 16));
    sheet_phrase(sheet, STYLE_PLAIN, "%s/SM", counted(limits->occupancy.blocks_per_sm, "block").text);
    EACH (ResourceLimit, limit, limits->resources)
        describe_resource_limit(sheet, limit);
    describe_grid(sheet, report, limits);
    sheet_row(sheet, 0);
    sheet_phrase(sheet, STYLE_PLAIN, "%d of %d warps/SM", limits->occupancy.warps_per_sm,
                 limits->max_warps_per_sm);
    sheet_phrase(sheet, STYLE_PLAIN, "largest block %d", kernel->max_threads_per_block);
    describe_chart(sheet, "by block size", &limits->by_block, grouped, chart_height);
    describe_chart(sheet, "by registers", &limits->by_registers, grouped, chart_height);
    describe_chart(sheet, "by shared", &limits->by_shared, byte_size, chart_height);
}

void describe_limits_in_a_row(Sheet *sheet, const Report *report, const Limits *limits)
{
    const KernelInfo *kernel = limits_kernel(report, limits);
    if (!kernel)
        return;
    Row *row = sheet_row(sheet, 0);
    row_add(row, STYLE_PLAIN, "%s  ", counted(kernel->registers, "register").text);
    add_occupancy(row, &limits->occupancy, 8);
    if (limits->occupancy.limited_by && *limits->occupancy.limited_by) {
        g_autofree char *names = g_strjoinv(", ", limits->occupancy.limited_by);
        row_add(row, STYLE_ACCENT, " ◀ %s", names);
    }
    row_add(row, STYLE_PLAIN, "  %s shared", byte_size(kernel->static_shared + limits->shared).text);
    row_add(row, spills(kernel) ? STYLE_WARNING : STYLE_PLAIN, spills(kernel) ? "  spills" : "  no spills");
    row_cut(row, sheet->width);
}
