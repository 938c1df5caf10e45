#include "tests/support/screen.h"

#include "tests/support/test.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>

enum { PATIENCE_SECONDS = 60 };

struct Screen {
    GPid server;
    char *socket, *pid_file;
    char *answer;
};

const char *test_folder(void)
{
    static char *folder;
    if (!folder)
        folder = g_dir_make_tmp("wb-XXXXXX", NULL);
    return folder;
}

char *test_path(const char *name)
{
    return g_build_filename(test_folder(), name, NULL);
}

void test_write(const char *name, const char *contents)
{
    g_autofree char *path = test_path(name);
    g_assert_true(g_file_set_contents(path, contents, -1, NULL));
}

void assert_file_holds(const char *name, const char *contents)
{
    g_autofree char *path = test_path(name), *found = NULL;
    g_assert_true(g_file_get_contents(path, &found, NULL, NULL));
    g_assert_cmpstr(found, ==, contents);
}

void wait_a_moment(gint64 since, const char *what)
{
    if (g_get_monotonic_time() - since > (gint64)PATIENCE_SECONDS * G_USEC_PER_SEC)
        g_error("waited in vain for %s", what);
    g_usleep(G_USEC_PER_SEC / 100);
}

static bool try_tmux(Screen *screen, const char *const *words)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "tmux", "-u", "-N", "-S", screen->socket, NULL);
    g_strv_builder_addv(builder, (const char **)words);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    g_autofree char *complaint = NULL;
    int status;
    g_clear_pointer(&screen->answer, g_free);
    return g_spawn_sync(NULL, command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &screen->answer, &complaint,
                        &status, NULL) &&
           status == 0;
}

#define TMUX(screen, ...) g_assert_true(try_tmux(screen, (const char *[]){__VA_ARGS__, NULL}))

static void die_with_the_test(void *)
{
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

static void start_server(Screen *screen)
{
    g_auto(GStrv) environment = g_environ_unsetenv(g_get_environ(), "NO_COLOR");
    environment = g_environ_setenv(environment, "LC_ALL", "C.UTF-8", TRUE);
    environment = g_environ_setenv(environment, "SHELL", "/bin/sh", TRUE);
    environment = g_environ_setenv(environment, "XDG_STATE_HOME", test_folder(), TRUE);
    const char *command[] = {"tmux", "-D", "-u", "-f", "/dev/null", "-S", screen->socket, NULL};
    g_autoptr(GError) error = NULL;
    g_spawn_async(NULL, (char **)command, environment, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD,
                  die_with_the_test, NULL, &screen->server, &error);
    g_assert_no_error(error);
    for (gint64 since = g_get_monotonic_time();
         !try_tmux(screen, (const char *[]){"set", "-g", "status", "off", NULL});)
        wait_a_moment(since, "tmux to start");
}

Screen *screen_start_with(int columns, int rows, const char *environment, const char *arguments)
{
    static int count;
    Screen *screen = g_new0(Screen, 1);
    screen->socket = g_strdup_printf("%s/.tmux-%d", test_folder(), ++count);
    screen->pid_file = g_strconcat(screen->socket, ".pid", NULL);
    start_server(screen);
    g_autofree char *program = g_canonicalize_filename("build/warpbox", NULL),
                    *quoted = g_shell_quote(program);
    g_autofree char *command =
        g_strdup_printf("ulimit -c 0; %s sh -c 'echo $$ >\"$0\"; exec \"$@\"' '%s' %s %s; s=$?; "
                        "stty -a | grep -q -e -icanon || echo exit status $s; exec cat",
                        environment, screen->pid_file, quoted, arguments);
    g_autofree char *width = g_strdup_printf("%d", columns), *height = g_strdup_printf("%d", rows);
    TMUX(screen, "new-session", "-d", "-x", width, "-y", height, "-c", test_folder(), command);
    return screen;
}

Screen *screen_start(const char *arguments)
{
    g_autofree char *all = g_strjoin(" ", "--device", test_device(), arguments, NULL);
    Screen *screen = screen_start_with(120, 36, "", all);
    screen_wait_for(screen, "Source");
    return screen;
}

static pid_t program_id(const Screen *screen)
{
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(screen->pid_file, &text, NULL, NULL));
    pid_t pid = (pid_t)g_ascii_strtoll(text, NULL, 10);
    g_assert_cmpint(pid, >, 1);
    return pid;
}

void screen_free(Screen *screen)
{
    kill(screen->server, SIGTERM);
    waitpid(screen->server, NULL, 0);
    g_autofree char *running = g_strdup_printf("/proc/%d/exe", program_id(screen));
    for (gint64 since = g_get_monotonic_time(); g_file_test(running, G_FILE_TEST_EXISTS);)
        wait_a_moment(since, "the program to end with its terminal");
    g_free(screen->socket);
    g_free(screen->pid_file);
    g_free(screen->answer);
    g_free(screen);
}

void screen_keys(Screen *screen, const char *keys)
{
    g_autofree char *line = g_strconcat("send-keys ", keys, NULL);
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    g_assert_true(try_tmux(screen, (const char *const *)words));
}

// Through a buffer, as tmux gives a semicolon at the end of an argument a meaning of its own.
static void send_text(Screen *screen, const char *text, const char *flags)
{
    g_autofree char *path = test_path(".text");
    test_write(".text", text);
    TMUX(screen, "load-buffer", path, ";", "paste-buffer", flags);
}

void screen_type(Screen *screen, const char *text)
{
    send_text(screen, text, "-d");
}

void screen_paste(Screen *screen, const char *text)
{
    send_text(screen, text, "-dp");
}

void screen_click(Screen *screen, const char *text)
{
    screen_wait_for(screen, text);
    const char *found = strstr(screen->answer, text), *line = screen->answer;
    int y = 1;
    for (const char *end; (end = strchr(line, '\n')) && end < found; y++)
        line = end + 1;
    long x = g_utf8_pointer_to_offset(line, found) + 1;
    g_autofree char *press = g_strdup_printf("\033[<0;%ld;%dM\033[<0;%ld;%dm", x, y, x, y);
    TMUX(screen, "send-keys", "-l", press);
}

void screen_allow_clipboard(Screen *screen)
{
    TMUX(screen, "set", "-g", "set-clipboard", "on");
}

void screen_resize(Screen *screen, int columns, int rows)
{
    g_autofree char *width = g_strdup_printf("%d", columns), *height = g_strdup_printf("%d", rows);
    TMUX(screen, "resize-window", "-x", width, "-y", height);
}

void screen_signal(Screen *screen, int signal_number)
{
    g_assert_cmpint(kill(program_id(screen), signal_number), ==, 0);
}

const char *screen_text(Screen *screen)
{
    TMUX(screen, "capture-pane", "-p");
    return screen->answer;
}

const char *screen_text_with_escapes(Screen *screen)
{
    TMUX(screen, "capture-pane", "-p", "-e");
    return screen->answer;
}

const char *screen_state(Screen *screen, const char *format)
{
    TMUX(screen, "display-message", "-p", format);
    return g_strchomp(screen->answer);
}

static void wait_until(Screen *screen, const char *text, bool shown)
{
    for (gint64 since = g_get_monotonic_time(); (strstr(screen_text(screen), text) != NULL) != shown;) {
        g_autofree char *what =
            g_strdup_printf("\"%s\" to %s:\n%s", text, shown ? "show" : "go", screen->answer);
        wait_a_moment(since, what);
    }
}

void screen_wait_for(Screen *screen, const char *text)
{
    wait_until(screen, text, true);
}

void screen_wait_until_gone(Screen *screen, const char *text)
{
    wait_until(screen, text, false);
}
