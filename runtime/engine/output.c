#include "runtime/engine/output.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <stdlib.h>
#include <unistd.h>

#include "runtime/report/wording.h"

enum { READ_BYTES = 1 << 20, ERRORS_KEPT = 64 << 10 };

typedef struct {
    Output *output;
    int fd;
    guint watch;
    GString *partial; // the start of a character
    int64_t bytes;
} Pipe;

struct Output {
    Pipe out, errors;
    void (*printed)(void *data, const char *text, bool is_error, bool is_cut);
    void *data;

    GString *error_text;
    int64_t error_lines;
};

static void take_printed(Pipe *pipe, const char *bytes, size_t count)
{
    if (pipe->bytes > MAX_OUTPUT_BYTES)
        return;
    GString *text = g_string_append_len(pipe->partial, bytes,
                                        (gssize)MIN(count, (size_t)(MAX_OUTPUT_BYTES - pipe->bytes)));
    pipe->bytes += (int64_t)count;
    const char *end = text->str + text->len, *last = g_utf8_find_prev_char(text->str, end);
    size_t whole = last && *last && g_utf8_get_char_validated(last, end - last) == (gunichar)-2
                       ? (size_t)(last - text->str)
                       : text->len;
    g_autofree char *valid = g_utf8_make_valid(text->str, (gssize)whole);
    g_string_erase(text, 0, (gssize)whole);
    pipe->output->printed(pipe->output->data, valid, pipe == &pipe->output->errors,
                          pipe->bytes > MAX_OUTPUT_BYTES);
}

// Returns what read() did.
static ssize_t read_some(Pipe *pipe)
{
    static char bytes[READ_BYTES];
    Output *output = pipe->output;
    ssize_t count = read(pipe->fd, bytes, sizeof bytes);
    if (count > 0)
        take_printed(pipe, bytes, count);
    if (count > 0 && pipe == &output->errors) {
        g_string_append_len(output->error_text, bytes,
                            MIN(count, ERRORS_KEPT - (gssize)output->error_text->len));
        for (ssize_t i = 0; i < count; i++)
            output->error_lines += bytes[i] == '\n';
    }
    return count;
}

static gboolean on_readable(int, GIOCondition, void *data)
{
    Pipe *pipe = data;
    if (read_some(pipe) != 0)
        return G_SOURCE_CONTINUE;
    pipe->watch = 0;
    return G_SOURCE_REMOVE;
}

static bool open_pipe(Output *output, Pipe *pipe, int *far_end)
{
    int ends[2] = {-1, -1};
    bool opened = g_unix_open_pipe(ends, FD_CLOEXEC, NULL);
    *pipe =
        (Pipe){output, ends[0], opened ? g_unix_fd_add(ends[0], G_IO_IN | G_IO_HUP, on_readable, pipe) : 0,
               .partial = g_string_new(NULL)};
    *far_end = ends[1];
    fcntl(pipe->fd, F_SETPIPE_SZ, READ_BYTES);
    return opened && g_unix_set_fd_nonblocking(pipe->fd, TRUE, NULL);
}

Output *output_open(void (*printed)(void *data, const char *text, bool is_error, bool is_cut), void *data,
                    int *out, int *errors)
{
    Output *output = g_new(Output, 1);
    *output = (Output){.printed = printed, .data = data, .error_text = g_string_new(NULL)};
    bool has_out = open_pipe(output, &output->out, out);
    if (!open_pipe(output, &output->errors, errors) || !has_out)
        g_clear_pointer(&output, output_close);
    return output;
}

void output_close(Output *output)
{
    g_clear_handle_id(&output->out.watch, g_source_remove);
    g_clear_handle_id(&output->errors.watch, g_source_remove);
    close(output->out.fd);
    close(output->errors.fd);
    g_string_free(output->out.partial, TRUE);
    g_string_free(output->errors.partial, TRUE);
    g_string_free(output->error_text, TRUE);
    g_free(output);
}

void output_begin_run(Output *output)
{
    output->out.bytes = output->errors.bytes = output->error_lines = 0;
    g_string_truncate(output->out.partial, 0);
    g_string_truncate(output->errors.partial, 0);
    g_string_truncate(output->error_text, 0);
}

// One read empties a pipe, and a worker that prints without end would keep more from ever finishing.
void output_drain(Output *output)
{
    read_some(&output->out);
    read_some(&output->errors);
}

void output_explain_assert(const Output *output, const char *source_name, Finding *finding)
{
    g_autoptr(GRegex) pattern = g_regex_new("^(.*?):(\\d+): .*block: \\[(\\d+),(\\d+),(\\d+)\\], thread: "
                                            "\\[(\\d+),(\\d+),(\\d+)\\] Assertion `(.*)` failed",
                                            G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, output->error_text->str, 0, &match))
        return;
    g_auto(GStrv) groups = g_match_info_fetch_all(match);
    int64_t at[6];
    for (size_t i = 0; i < G_N_ELEMENTS(at); i++)
        at[i] = g_ascii_strtoll(groups[3 + i], NULL, 10);
    Dim3 block = {at[0], at[1], at[2]}, thread = {at[3], at[4], at[5]};
    g_autofree char *file = g_path_get_basename(groups[1]);
    g_autofree char *place =
        g_str_equal(file, source_name) ? g_strdup("") : g_strdup_printf(" in %s, line %s,", file, groups[2]);
    g_autofree char *others =
        output->error_lines > 1
            ? g_strdup_printf(" and in at least %s", counted(output->error_lines - 1, "other thread").text)
            : g_strdup("");
    int launch_line = finding->line;
    if (!*place)
        finding->line = (int)strtol(groups[2], NULL, 10);
    finding_relate(finding, launch_line);
    g_free(finding->message);
    finding->message = g_strdup_printf(
        "assert(%s)%s failed in thread %s of block %s%s (cudaErrorAssert), which ended the run.", groups[9],
        place, dim3_position(thread, (Dim3){1, thread.y + 1, thread.z + 1}).text,
        dim3_position(block, (Dim3){1, block.y + 1, block.z + 1}).text, others);
}
