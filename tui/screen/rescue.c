// For kill -9 there is a second process, which sleeps on a socket that closes when the screen ends.
#include "tui/screen/rescue.h"

#include <glib.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

static struct termios settings_before;
static pid_t rescuer = -1;
static int lifeline;

// Without ncurses, which is not safe in a signal handler. A shell that has been quicker keeps its own
// settings: those of a line editor let ^C through, and the screen's do not.
static void restore(void)
{
    static const char modes[] = MODES_OFF "\033[0m\033[?25h\033[?1049l";
    struct termios now;
    if (write(STDOUT_FILENO, modes, sizeof modes - 1) > 0 && tcgetattr(STDIN_FILENO, &now) == 0 &&
        !(now.c_lflag & ISIG))
        tcsetattr(STDIN_FILENO, TCSANOW, &settings_before);
}

static void dismiss_rescuer(void)
{
    if (rescuer > 0 && send(lifeline, "", 1, MSG_NOSIGNAL) == 1)
        waitpid(rescuer, NULL, 0);
}

// The screen does this itself where it can, as then it is over before the shell writes its prompt.
static void restore_and_die(int signal_number)
{
    restore();
    dismiss_rescuer();
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

// Its own name and process group keep it out of `killall -9 warpbox` and `kill -9 %1`.
[[noreturn]] static void stand_by(int descriptor)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL); // SIGTTOU too, which lets it set the terminal from the background
    prctl(PR_SET_NAME, "tty-rescue");
    setpgid(0, 0);
    if (read(descriptor, &(char){0}, 1) == 0)
        restore();
    _exit(0);
}

void rescue_begin(void)
{
    static const int fatal[] = {SIGSEGV, SIGBUS,  SIGFPE,  SIGILL,  SIGABRT, SIGTRAP,
                                SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU};
    tcgetattr(STDIN_FILENO, &settings_before);
    for (size_t i = 0; i < G_N_ELEMENTS(fatal); i++)
        signal(fatal[i], restore_and_die);
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return;
    rescuer = fork();
    close(ends[rescuer != 0]);
    if (rescuer == 0)
        stand_by(ends[1]);
    lifeline = ends[0];
}

void rescue_end(void)
{
    dismiss_rescuer();
    rescuer = -1;
}
