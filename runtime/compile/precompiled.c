#include "runtime/compile/precompiled.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <time.h>
#include <unistd.h>

#define FOLDER_PREFIX "warpbox-pch-"

enum { MAX_KEPT = 4, ABANDONED_SECONDS = 600 };

typedef struct {
    char *key;
    int file;
} Precompiled;

static GQueue kept;  // the last used first
static char *making; // the folder of the one being written

char *precompiled_use(const char *key)
{
    for (GList *link = kept.head; link; link = link->next) {
        const Precompiled *header = link->data;
        if (g_str_equal(header->key, key)) {
            g_queue_unlink(&kept, link);
            g_queue_push_head_link(&kept, link);
            return g_strdup_printf("--use-pch=/proc/self/fd/%d", header->file);
        }
    }
    return NULL;
}

// Returns the file, opened, or -1.
static int take_from(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, "pch", NULL);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    g_unlink(path);
    g_rmdir(folder);
    return file;
}

// For a compiler that was killed while it wrote.
static void sweep_abandoned(void)
{
    g_autoptr(GDir) temporary = g_dir_open(g_get_tmp_dir(), 0, NULL);
    for (const char *name; temporary && (name = g_dir_read_name(temporary));) {
        g_autofree char *folder = g_build_filename(g_get_tmp_dir(), name, NULL);
        GStatBuf status;
        if (g_str_has_prefix(name, FOLDER_PREFIX) && g_lstat(folder, &status) == 0 &&
            S_ISDIR(status.st_mode) && status.st_uid == getuid() &&
            time(NULL) - status.st_mtime > ABANDONED_SECONDS)
            close(take_from(folder));
    }
}

char *precompiled_create(void)
{
    sweep_abandoned();
    making = g_dir_make_tmp(FOLDER_PREFIX "XXXXXX", NULL);
    return making ? g_strdup_printf("--create-pch=%s/pch", making) : NULL;
}

void precompiled_adopt(const char *key)
{
    g_autofree char *folder = g_steal_pointer(&making);
    int file = take_from(folder);
    if (file >= 0)
        g_queue_push_head(&kept, g_memdup2(&(Precompiled){g_strdup(key), file}, sizeof(Precompiled)));
    if (kept.length > MAX_KEPT) {
        g_autofree Precompiled *oldest = g_queue_pop_tail(&kept);
        close(oldest->file);
        g_free(oldest->key);
    }
}
