#include "tui/view/markdown.h"

#include "runtime/report/wording.h"
#include "runtime/version.h"
#include "tui/view/program.h"
#include "tui/view/timing.h"

enum { POST_WIDTH = 78, MOST_OUTPUT_LINES = 100, MOST_OUTPUT_BYTES = 8000 };

// All of the user's text goes through here. The fence is longer than any run of backticks inside it.
static void add_block(GString *post, const char *heading, const char *language, const char *text,
                      size_t length)
{
    if (!length)
        return;
    size_t longest = 2;
    for (size_t i = 0, run = 0; i < length; i++) {
        run = text[i] == '`' ? run + 1 : 0;
        longest = MAX(longest, run);
    }
    g_autofree char *fence = g_strnfill(longest + 1, '`');
    if (heading)
        g_string_append_printf(post, "**%s**\n\n", heading);
    g_string_append_printf(post, "%s%s\n", fence, language);
    text_append_visible(post, text, length, false);
    g_string_append_printf(post, "%s%s\n\n", g_str_has_suffix(post->str, "\n") ? "" : "\n", fence);
}

// Empties the sheet.
static void add_sheet(GString *post, const char *heading, Sheet *sheet)
{
    g_autofree char *text = sheet_text(sheet);
    add_block(post, heading, "text", text, strlen(text));
    g_ptr_array_set_size(sheet->rows, 0);
}

static void add_output(GString *post, const char *heading, const GString *output)
{
    size_t length = 0;
    for (int lines = 0; lines < MOST_OUTPUT_LINES && length < MIN(output->len, MOST_OUTPUT_BYTES); length++)
        lines += output->str[length] == '\n';
    add_block(post, heading, "text", output->str, length);
    if (length < output->len)
        g_string_append_printf(post, "(and %s more)\n\n", byte_size((int64_t)(output->len - length)).text);
}

static void add_word(GString *command, const char *option, const char *value)
{
    if (!value)
        return;
    g_autofree char *quoted = g_shell_quote(value);
    bool is_plain = g_regex_match_simple("^[\\w=.,/+-]+$", value, G_REGEX_RAW, 0);
    g_string_append_printf(command, " %s%s", option, is_plain ? value : quoted);
}

static void add_words(GString *command, const char *option, GStrv values)
{
    for (GStrv value = values; value && *value; value++)
        add_word(command, option, *value);
}

static const char *command_for(const Request *request, const Report *report)
{
    if (report->is_check)
        return "warpbox check";
    if (request->bench || report->timings->len)
        return "warpbox bench";
    return request->action == ACTION_INFO ? "warpbox info" : "warpbox run";
}

// Without -I, whose folders are of no use to a reader and may give away a name.
static void add_command(GString *post, const Request *request, const Report *report)
{
    g_autoptr(GString) command = g_string_new(command_for(request, report));
    add_word(command, "", request->name);
    add_word(command, "--arch ", request->arch);
    add_word(command, "--grid ", request->grid);
    add_word(command, "--block ", request->block);
    add_word(command, "--shared ", request->shared);
    add_word(command, "--stream ", request->stream);
    if (request->repair)
        g_string_append(command, " --repair");
    if (request->line)
        g_string_append_printf(command, " --line %d", request->line);
    if (request->max_registers)
        g_string_append_printf(command, " --maxrregcount %d", request->max_registers);
    add_words(command, "--set ", request->settings);
    add_words(command, "-D ", request->defines);
    add_words(command, "-l ", request->libraries);
    if (request->arguments && *request->arguments)
        add_words(g_string_append(command, " --"), "", request->arguments);
    add_block(post, "Run with", "sh", command->str, command->len);
}

static void add_machine(GString *post, const DeviceInfo *device)
{
    if (device_is_cpu(device))
        g_string_append_printf(post, "- GPU: none; warpbox's CPU device, with the limits of the %s (%s)\n",
                               device->model, device->arch);
    else if (device->kind)
        g_string_append_printf(post, "- GPU: %s (%s, %d SMs)\n- Driver: %s\n", device->name, device->arch,
                               device->sm_count, device->driver);
    if (device->toolkit)
        g_string_append_printf(post, "- Toolkit: CUDA %s\n", device->toolkit);
    g_string_append(post, "- warpbox " WARPBOX_VERSION "\n\n");
}

char *markdown_post(const Request *request, const Report *report)
{
    GString *post = g_string_new(NULL);
    add_block(post, NULL, "cuda", request->source, strlen(request->source));
    if (report->offer)
        add_block(post, "Plan", "cuda", report->offer, strlen(report->offer));
    add_command(post, request, report);
    add_machine(post, &report->device);
    add_output(post, "Output", report->output);
    add_output(post, "Standard error", report->errors);
    g_autoptr(Sheet) sheet = sheet_new(POST_WIDTH);
    describe_findings(sheet, report->findings, NULL);
    add_sheet(post, "Findings", sheet);
    describe_buffers(sheet, report);
    add_sheet(post, "Results", sheet);
    EACH (Limits, limits, report->limits) {
        if (limits_are_superseded(report, limits))
            continue;
        describe_launch_line(sheet, limits);
        describe_limits_in_a_row(sheet, report, limits);
    }
    add_sheet(post, "Limits", sheet);
    describe_bench(sheet, report, NULL);
    add_sheet(post, "Bench", sheet);
    if (!report->timings->len && !report->is_check)
        describe_timings(sheet, report, NULL);
    add_sheet(post, device_is_cpu(&report->device) ? "Timings (CPU time, not a GPU's)" : "Timings", sheet);
    return g_string_free(g_string_truncate(post, post->len - 1), FALSE);
}
