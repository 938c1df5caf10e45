// `warpbox engine`: takes the client's messages on its standard input, and ends with that.
#include <glib-unix.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runtime/engine/aside.h"
#include "runtime/engine/compilers.h"
#include "runtime/engine/kept.h"
#include "runtime/engine/passes.h"
#include "runtime/engine/roles.h"
#include "runtime/engine/task.h"
#include "runtime/engine/workers.h"
#include "runtime/remote/mirror.h"

static Channel *client;
static GError *mirror_error; // for the request that follows

static gboolean end_engine(void *)
{
    passes_cancel(NULL);
    compilers_end();
    workers_end();
    aside_end();
    cache_flush();
    mirror_remove();
    // So that once warpbox has ended, the GPU is free.
    while (wait(NULL) > 0)
        ;
    _exit(0);
}

static void take_request(const Message *message)
{
    g_autoptr(GError) error = g_steal_pointer(&mirror_error);
    if (error) {
        g_autofree char *complaint =
            g_strconcat("The far machine cannot take a file that the source needs: ", error->message, NULL);
        task_refuse(message_id(message), complaint);
        return;
    }
    Request *request = message_record(message, &request_type);
    mirror_adopt(request);
    task_begin(message_id(message), request);
}

static void on_client_message(void *, const Message *message)
{
    if (!message) {
        end_engine(NULL);
    } else if (message_is(message, "request")) {
        take_request(message);
    } else if (message_is(message, "aside")) {
        g_autoptr(Request) request = message_record(message, &request_type);
        mirror_adopt(request);
        aside_begin(client, message_id(message), request);
    } else if (message_is(message, "stop")) {
        task_stop();
    } else if (message_is(message, "ping")) {
        channel_send(client, message_new("pong", 0, NULL, NULL));
    } else if (message_is(message, "trace")) {
        g_autoptr(WarpChoice) warp = message_record(message, &warp_choice_type);
        passes_trace(message_id(message), *warp);
    } else if (!mirror_receive(message, mirror_error ? NULL : &mirror_error)) {
        Message *answer = kept_answer(message);
        if (answer)
            channel_send(client, answer);
    }
}

int engine_main(int, char **)
{
    signal(SIGPIPE, SIG_IGN);
    // Out of the terminal's way: its keys are the client's to act on, and the client's end is ours too.
    setsid();
    g_unix_signal_add(SIGTERM, end_engine, NULL);
    g_unix_signal_add(SIGHUP, end_engine, NULL);
    g_unix_set_fd_nonblocking(STDOUT_FILENO, TRUE, NULL);
    client = channel_open(STDIN_FILENO, STDOUT_FILENO, on_client_message, NULL);
    task_init(client);
    channel_greet(client);
    for (;;)
        g_main_context_iteration(NULL, TRUE);
}
