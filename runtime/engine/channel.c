#include "runtime/engine/channel.h"

#include <errno.h>
#include <glib-unix.h>
#include <unistd.h>

#include "runtime/version.h"

#define GREETING "\nwarpbox engine "

enum { READ_BYTES = 256 << 10 };

struct Channel {
    int in, out;
    guint reader, writer;
    GByteArray *received, *unsent;
    bool awaits_greeting;
    size_t sent_when_asked;
    size_t sent;            // of `unsent`
    MessageHandler handler; // NULL once it is closed
    void *data;
};

static void channel_clear(Channel *channel)
{
    g_byte_array_unref(channel->received);
    g_byte_array_unref(channel->unsent);
}

// As message_decode.
static Message *decode_greeting(const guint8 *bytes, size_t size, gssize *used)
{
    const guint8 *start = memmem(bytes, size, GREETING, strlen(GREETING));
    const guint8 *version = start ? start + strlen(GREETING) : NULL;
    const guint8 *end = start ? memchr(version, '\n', bytes + size - version) : NULL;
    *used = end ? end + 1 - bytes : size > READ_BYTES ? -1 : 0;
    if (!end)
        return NULL;
    g_autofree char *text = g_utf8_make_valid((const char *)version, end - version);
    Message *greeting = message_new("greeting", 0, NULL, NULL);
    g_autoptr(GBytes) part = g_bytes_new(text, strlen(text) + 1);
    message_attach(greeting, part);
    return greeting;
}

static gboolean on_readable(int fd, GIOCondition, void *data)
{
    Channel *channel = g_rc_box_acquire(data);
    GByteArray *received = channel->received;
    guint had = received->len;
    ssize_t count = read(fd, g_byte_array_set_size(received, had + READ_BYTES)->data + had, READ_BYTES);
    bool has_ended = count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR);
    g_byte_array_set_size(received, had + MAX(count, 0));
    size_t done = 0;
    for (gssize used = 1; channel->handler && used > 0; done += MAX(used, 0)) {
        g_autoptr(Message) message = (channel->awaits_greeting ? decode_greeting : message_decode)(
            received->data + done, received->len - done, &used);
        channel->awaits_greeting &= !message;
        has_ended = has_ended || used < 0;
        if (message)
            channel->handler(channel->data, message);
    }
    g_byte_array_remove_range(received, 0, done);
    if (has_ended && channel->handler) {
        g_clear_handle_id(&channel->reader, g_source_remove);
        channel->handler(channel->data, NULL);
    }
    g_rc_box_release_full(channel, (GDestroyNotify)channel_clear);
    return G_SOURCE_CONTINUE;
}

// Returns whether anything is left. A failed write drops it all, as the reader will see the end.
static bool write_what_fits(Channel *channel)
{
    while (channel->sent < channel->unsent->len) {
        ssize_t count =
            write(channel->out, channel->unsent->data + channel->sent, channel->unsent->len - channel->sent);
        if (count < 0 && errno == EAGAIN)
            return true;
        if (count < 0 && errno != EINTR)
            break;
        channel->sent += MAX(count, 0);
    }
    g_byte_array_set_size(channel->unsent, 0);
    channel->sent = 0;
    return false;
}

static gboolean on_writable(int, GIOCondition, void *data)
{
    Channel *channel = data;
    if (write_what_fits(channel))
        return G_SOURCE_CONTINUE;
    channel->writer = 0;
    return G_SOURCE_REMOVE;
}

Channel *channel_open(int in, int out, MessageHandler handler, void *data)
{
    Channel *channel = g_rc_box_new(Channel);
    *channel = (Channel){
        in,          out, .received = g_byte_array_new(), .unsent = g_byte_array_new(), .handler = handler,
        .data = data};
    channel->reader = g_unix_fd_add(in, G_IO_IN | G_IO_HUP | G_IO_ERR, on_readable, channel);
    return channel;
}

void channel_close(Channel *channel)
{
    g_clear_handle_id(&channel->reader, g_source_remove);
    g_clear_handle_id(&channel->writer, g_source_remove);
    close(channel->in);
    if (channel->out != channel->in)
        close(channel->out);
    channel->handler = NULL;
    g_rc_box_release_full(channel, (GDestroyNotify)channel_clear);
}

void channel_send(Channel *channel, Message *message)
{
    message_encode(message, channel->unsent);
    message_free(message);
    if (!channel->writer && write_what_fits(channel))
        channel->writer = g_unix_fd_add(channel->out, G_IO_OUT, on_writable, channel);
}

void channel_greet(Channel *channel)
{
    static const char line[] = GREETING WARPBOX_VERSION "\n";
    g_byte_array_append(channel->unsent, (const guint8 *)line, strlen(line));
    write_what_fits(channel);
}

void channel_expect_greeting(Channel *channel)
{
    channel->awaits_greeting = true;
}

bool channel_awaits_greeting(const Channel *channel)
{
    return channel->awaits_greeting;
}

bool channel_is_making_headway(Channel *channel)
{
    bool has_moved = channel->writer && channel->sent != channel->sent_when_asked;
    channel->sent_when_asked = channel->sent;
    return has_moved;
}
