// The event loop: keys, signals and the engine's answers all come through GLib's main context.
#include "tui/screen/screen.h"

#include "tui/screen/actions.h"
#include "tui/screen/commands.h"
#include "tui/screen/terminal.h"

#include <errno.h>
#include <glib-unix.h>

enum {
    ESCAPE_WAIT_MS = 30,  // for the rest of a key's sequence
    PASTE_WAIT_MS = 3000, // for more of a paste whose end has not come
    DOUBLE_CLICK_US = 400000,
};

typedef struct {
    App *app;
    GString *unread;
    guint wait_timer;
    Input last_press;
    gint64 last_press_time;
    bool interrupted;
} Loop;

static void notice_double_click(Loop *loop, Input *input)
{
    gint64 now = g_get_monotonic_time();
    if (now - loop->last_press_time < DOUBLE_CLICK_US && input->x == loop->last_press.x &&
        input->y == loop->last_press.y)
        input->mouse = MOUSE_DOUBLE;
    loop->last_press = *input;
    loop->last_press_time = now;
}

static void carry_out_input(Loop *loop, bool overdue)
{
    size_t taken = 0, used;
    Input input;
    while (!loop->app->quitting &&
           (used = input_decode(loop->unread->str + taken, loop->unread->len - taken, overdue, &input))) {
        if (input.kind == INPUT_MOUSE && input.mouse == MOUSE_PRESS)
            notice_double_click(loop, &input);
        app_handle_input(loop->app, &input);
        taken += used;
    }
    g_string_erase(loop->unread, 0, (gssize)taken);
    if (taken && !loop->app->quitting)
        app_settle(loop->app);
}

static gboolean stop_waiting(void *data)
{
    Loop *loop = data;
    loop->wait_timer = 0;
    carry_out_input(loop, true);
    return G_SOURCE_REMOVE;
}

static gboolean interrupt(void *data)
{
    ((Loop *)data)->interrupted = true;
    return G_SOURCE_CONTINUE;
}

static gboolean read_input(int descriptor, GIOCondition, void *data)
{
    Loop *loop = data;
    char bytes[1 << 16];
    ssize_t count = read(descriptor, bytes, sizeof bytes);
    if (count <= 0)
        return count < 0 && (errno == EINTR || errno == EAGAIN) ? G_SOURCE_CONTINUE : interrupt(loop);
    g_clear_handle_id(&loop->wait_timer, g_source_remove);
    bool was_pasting = input_begins_paste(loop->unread->str, loop->unread->len);
    g_string_append_len(loop->unread, bytes, count);
    // A long paste comes in thousands of parts, and must not be searched from its start for each.
    if (!was_pasting || input_ends_paste(loop->unread->str, loop->unread->len, count))
        carry_out_input(loop, false);
    if (loop->unread->len) {
        bool pasting = input_begins_paste(loop->unread->str, loop->unread->len);
        loop->wait_timer = g_timeout_add(pasting ? PASTE_WAIT_MS : ESCAPE_WAIT_MS, stop_waiting, loop);
    }
    return G_SOURCE_CONTINUE;
}

static gboolean resize(void *data)
{
    terminal_follow_resize();
    app_paint(((Loop *)data)->app);
    return G_SOURCE_CONTINUE;
}

int screen_main(const Options *options, Source *source)
{
    Loop loop = {};
    // Before ncurses starts, which then leaves these signals alone.
    g_unix_signal_add(SIGHUP, interrupt, &loop);
    g_unix_signal_add(SIGTERM, interrupt, &loop);
    g_unix_signal_add(SIGINT, interrupt, &loop);
    g_unix_signal_add(SIGWINCH, resize, &loop);
    signal(SIGTSTP, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); // a save past the size limit fails like any other
    if (!terminal_open()) {
        fputs("warpbox: there is no terminfo entry for this terminal; install ncurses-base\n", stderr);
        source_free(source);
        return EXIT_MISSING;
    }
    loop.app = app_new(options->request, source);
    loop.unread = g_string_new(NULL);
    g_unix_fd_add(STDIN_FILENO, G_IO_IN | G_IO_HUP | G_IO_ERR, read_input, &loop);
    offer_recovery(loop.app);
    app_settle(loop.app);
    while (!loop.app->quitting && !loop.interrupted)
        g_main_context_iteration(NULL, TRUE);

    if (loop.interrupted)
        document_keep_unsaved(loop.app->document);
    terminal_close();
    app_free(loop.app);
    g_string_free(loop.unread, TRUE);
    return loop.interrupted ? EXIT_FAILURE : EXIT_CLEAN;
}
