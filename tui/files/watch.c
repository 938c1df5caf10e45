#include "tui/files/watch.h"

#include "tui/files/draft.h"

#include <glib-unix.h>
#include <stdalign.h>
#include <sys/inotify.h>

struct Watch {
    int descriptor;
    guint source;
    char *names[2]; // of the path, and of the file behind its links
    void (*changed)(void *data);
    void *data;
};

static gboolean read_events(int descriptor, GIOCondition, void *data)
{
    const Watch *watch = data;
    alignas(struct inotify_event) char events[4096];
    ssize_t length = read(descriptor, events, sizeof events);
    bool ours = false;
    for (ssize_t at = 0; at < length;) {
        const struct inotify_event *event = (const struct inotify_event *)(events + at);
        ours |= !event->len || g_str_equal(event->name, watch->names[0]) ||
                g_str_equal(event->name, watch->names[1]);
        at += (ssize_t)(sizeof *event + event->len);
    }
    if (ours)
        watch->changed(watch->data);
    return G_SOURCE_CONTINUE;
}

Watch *watch_new(const char *path, void (*changed)(void *data), void *data)
{
    int descriptor = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    if (descriptor < 0)
        return NULL;
    Watch *watch = g_new(Watch, 1);
    *watch = (Watch){.descriptor = descriptor, .changed = changed, .data = data};
    g_autofree char *target = path_behind_links(path);
    const char *paths[] = {path, target};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        // The folder, as a watch on the file itself would be lost with the first rename.
        g_autofree char *folder = g_path_get_dirname(paths[i]);
        inotify_add_watch(descriptor, folder, IN_CLOSE_WRITE | IN_MOVED_TO);
        watch->names[i] = g_path_get_basename(paths[i]);
    }
    watch->source = g_unix_fd_add(descriptor, G_IO_IN, read_events, watch);
    return watch;
}

void watch_free(Watch *watch)
{
    g_source_remove(watch->source);
    close(watch->descriptor);
    g_free(watch->names[0]);
    g_free(watch->names[1]);
    g_free(watch);
}
