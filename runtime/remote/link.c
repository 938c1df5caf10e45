#include "runtime/remote/link.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

enum { TEXT_KEPT = 4096, PATIENCE_MICROSECONDS = 2000000, LOOK_AGAIN_MICROSECONDS = 2000 };

// What the command writes to one descriptor.
typedef struct {
    Link *link;
    int fd;
    guint watch;
    GString *text;
} Feed;

struct Link {
    LinkSetup setup;
    GPid pid;
    Channel *channel;
    Feed errors, terminal;
    int far_terminal; // held open, since a terminal that nobody has open reads as hung up
    char *remark;
};

static bool read_feed(Feed *feed)
{
    char bytes[TEXT_KEPT];
    ssize_t count = read(feed->fd, bytes, sizeof bytes);
    for (ssize_t i = 0; i < count; i++)
        if (bytes[i] && bytes[i] != '\r')
            g_string_append_c(feed->text, bytes[i]);
    if (feed->text->len > TEXT_KEPT)
        g_string_erase(feed->text, 0, (gssize)feed->text->len - TEXT_KEPT);
    return count > 0;
}

static void take_remark(Link *link)
{
    g_autofree char *all = g_strchomp(g_utf8_make_valid(link->errors.text->str, -1));
    const char *last = strrchr(all, '\n');
    g_free(link->remark);
    link->remark = g_strdup(last ? last + 1 : all);
}

static gboolean on_feed(int, GIOCondition, void *data)
{
    Feed *feed = data;
    if (!read_feed(feed)) {
        feed->watch = 0;
        return G_SOURCE_REMOVE;
    }
    take_remark(feed->link);
    feed->link->setup.changed(feed->link->setup.data);
    return G_SOURCE_CONTINUE;
}

static void feed_start(Link *link, Feed *feed, int fd)
{
    *feed = (Feed){link, fd, .text = g_string_new(NULL)};
    if (fd >= 0 && g_unix_set_fd_nonblocking(fd, TRUE, NULL))
        feed->watch = g_unix_fd_add(fd, G_IO_IN | G_IO_HUP, on_feed, feed);
}

static void feed_clear(Feed *feed)
{
    g_clear_handle_id(&feed->watch, g_source_remove);
    close(feed->fd);
    g_string_free(feed->text, TRUE);
}

// In the child, before the command starts.
static void prepare_command(void *data)
{
    const Link *link = data;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (link->far_terminal >= 0 && setsid() >= 0)
        ioctl(link->far_terminal, TIOCSCTTY, 0);
}

static int open_terminal(int *far_end)
{
    int near_end = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    *far_end = near_end >= 0 && unlockpt(near_end) == 0
                   ? open(ptsname(near_end), O_RDWR | O_NOCTTY | O_CLOEXEC)
                   : -1;
    return near_end;
}

static GStrv command_words(const char *via, GError **error)
{
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(via, NULL, &words, error))
        return NULL;
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_addv(command, (const char **)words);
    g_strv_builder_add_many(command, "warpbox", "engine", NULL);
    return g_strv_builder_end(command);
}

Link *link_open(LinkSetup setup, GError **error)
{
    g_auto(GStrv) words = command_words(setup.via, error);
    int ends[2], errors = -1;
    if (!words)
        return NULL;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        g_set_error_literal(error, G_FILE_ERROR, g_file_error_from_errno(errno), g_strerror(errno));
        return NULL;
    }
    Link *link = g_new(Link, 1);
    *link = (Link){.setup = setup, .far_terminal = -1, .remark = g_strdup("")};
    feed_start(link, &link->terminal, setup.takes_questions ? open_terminal(&link->far_terminal) : -1);
    bool started = g_spawn_async_with_pipes_and_fds(
        NULL, (const char *const *)words, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD,
        prepare_command, link, ends[1], ends[1], -1, NULL, NULL, 0, &link->pid, NULL, NULL, &errors, error);
    close(ends[1]);
    feed_start(link, &link->errors, errors);
    g_unix_set_fd_nonblocking(ends[0], TRUE, NULL);
    link->channel = channel_open(ends[0], ends[0], setup.handler, setup.data);
    if (!started)
        g_free(link_close(g_steal_pointer(&link)));
    return link;
}

static bool ends_within(GPid pid, int64_t microseconds, int *status)
{
    int64_t deadline = g_get_monotonic_time() + microseconds;
    while (waitpid(pid, status, WNOHANG) == 0) {
        if (g_get_monotonic_time() > deadline)
            return false;
        g_usleep(LOOK_AGAIN_MICROSECONDS);
    }
    return true;
}

char *link_close(Link *link)
{
    // One that never reached the engine is not reading its input. SIGTERM lets srun cancel its job.
    bool will_notice = !channel_awaits_greeting(link->channel);
    channel_close(link->channel);
    int status = 0;
    if (link->pid &&
        !ends_within(link->pid, will_notice ? PATIENCE_MICROSECONDS : LOOK_AGAIN_MICROSECONDS * 25,
                     &status) &&
        (kill(link->pid, SIGTERM), !ends_within(link->pid, PATIENCE_MICROSECONDS, &status))) {
        kill(link->pid, SIGKILL);
        waitpid(link->pid, &status, 0);
    }
    while (read_feed(&link->errors))
        ;
    take_remark(link);
    char *cause = *link->remark       ? g_strdup(link->remark)
                  : WIFEXITED(status) ? g_strdup_printf("it exited with status %d", WEXITSTATUS(status))
                                      : g_strdup_printf("it was killed by signal %d", WTERMSIG(status));
    feed_clear(&link->errors);
    feed_clear(&link->terminal);
    close(link->far_terminal);
    g_free(link->remark);
    g_free(link);
    return cause;
}

Channel *link_channel(const Link *link)
{
    return link->channel;
}

const char *link_remark(const Link *link)
{
    return link->remark;
}

// A prompt is whatever leaves the cursor on its own line.
const char *link_question(const Link *link, bool *is_secret)
{
    const GString *text = link->terminal.text;
    struct termios settings = {};
    if (!text->len || text->str[text->len - 1] == '\n')
        return NULL;
    tcgetattr(link->far_terminal, &settings);
    *is_secret = !(settings.c_lflag & ECHO);
    return text->str + strspn(text->str, "\n");
}

void link_answer(Link *link, const char *answer)
{
    g_autofree char *line = g_strconcat(answer, "\n", NULL);
    g_string_truncate(link->terminal.text, 0);
    if (write(link->terminal.fd, line, strlen(line)) < 0)
        kill(link->pid, SIGTERM);
    explicit_bzero(line, strlen(line));
}
