#include "runtime/engine/child.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

// GLib would fork to move descriptors, and posix_spawn is several times quicker.
static int spawn(pid_t *pid, ChildSetup setup, int channel)
{
    int given[] = {setup.on_standard_streams ? channel : 0,
                   setup.on_standard_streams ? channel : setup.output, setup.errors,
                   setup.on_standard_streams ? 0 : channel, setup.store};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int target = 0; target < (int)G_N_ELEMENTS(given); target++) {
        // Out of the targets' way first, as one may be another's source.
        given[target] = given[target] ? fcntl(given[target], F_DUPFD_CLOEXEC, G_N_ELEMENTS(given)) : 0;
        if (given[target])
            posix_spawn_file_actions_adddup2(&actions, given[target], target);
        else if (target <= STDERR_FILENO)
            posix_spawn_file_actions_addopen(&actions, target, "/dev/null", O_RDWR, 0);
    }
    // A group of its own, so that what it starts is killed with it. The engine makes a session instead.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, setup.on_standard_streams ? 0 : POSIX_SPAWN_SETPGROUP);
    // The running binary itself, even if an upgrade has replaced its file.
    int status = posix_spawn(pid, "/proc/self/exe", &actions, &attributes,
                             (char *[]){"warpbox", (char *)setup.role, NULL}, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    for (size_t i = 0; i < G_N_ELEMENTS(given); i++)
        if (given[i])
            close(given[i]);
    return status;
}

bool child_start(Child *child, ChildSetup setup, GError **error)
{
    int ends[2] = {-1, -1};
    int status = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0
                     ? spawn(&child->pid, setup, ends[1])
                     : errno;
    close(ends[1]);
    if (status) {
        close(ends[0]);
        g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(status), "warpbox cannot start its %s: %s.",
                    setup.role, g_strerror(status));
        return false;
    }
    g_unix_set_fd_nonblocking(ends[0], TRUE, NULL);
    child->channel = channel_open(ends[0], ends[0], setup.handler, setup.data);
    return true;
}

static void on_reaped(GPid, int, void *) {}

void child_kill(Child *child)
{
    if (!child->channel)
        return;
    g_clear_pointer(&child->channel, channel_close);
    kill(-child->pid, SIGKILL);
    g_child_watch_add(child->pid, on_reaped, NULL);
}

int child_reap(Child *child)
{
    g_clear_pointer(&child->channel, channel_close);
    kill(-child->pid, SIGKILL); // it may only have sent nonsense; one that is dying keeps its own status
    int status = 0;
    waitpid(child->pid, &status, 0);
    return status;
}

char *child_cause_of_death(Child *child)
{
    int status = child_reap(child);
    return WIFSIGNALED(status) ? g_strdup_printf("was killed by signal %d (%s)", WTERMSIG(status),
                                                 g_strsignal(WTERMSIG(status)))
                               : g_strdup_printf("exited with status %d", WEXITSTATUS(status));
}

static void end_group(int)
{
    kill(0, SIGKILL);
}

Channel *child_connect(MessageHandler handler, bool starts_programs)
{
    if (starts_programs)
        signal(SIGHUP, end_group);
    prctl(PR_SET_PDEATHSIG, starts_programs ? SIGHUP : SIGKILL);
    // The parent may have died before that took hold, leaving a job behind in the socket.
    struct pollfd channel = {.fd = CHILD_CHANNEL};
    if (poll(&channel, 1, 0) != 0)
        _exit(1);
    fcntl(CHILD_CHANNEL, F_SETFD, FD_CLOEXEC);
    return channel_open(CHILD_CHANNEL, CHILD_CHANNEL, handler, NULL);
}
