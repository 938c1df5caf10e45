#include "runtime/compile/temporary.h"

#include <glib/gstdio.h>
#include <time.h>
#include <unistd.h>

#define FOLDER_PREFIX "warpbox-compile-"

enum { ABANDONED_SECONDS = 3600 };

typedef struct {
    char *path;
    GStatBuf status;
} Entry;

static void entry_clear(Entry *entry)
{
    g_free(entry->path);
}

static GArray *entries_of(const char *folder, const char *prefix)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    GArray *entries = g_array_new(FALSE, TRUE, sizeof(Entry));
    g_array_set_clear_func(entries, (GDestroyNotify)entry_clear);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        if (!g_str_has_prefix(name, prefix))
            continue;
        Entry entry = {.path = g_build_filename(folder, name, NULL)};
        g_lstat(entry.path, &entry.status);
        g_array_append_val(entries, entry);
    }
    return entries;
}

static int newest_first(const void *a, const void *b)
{
    time_t left = ((const Entry *)a)->status.st_mtime, right = ((const Entry *)b)->status.st_mtime;
    return (left < right) - (left > right);
}

void sweep_folder(const char *folder, gint64 most_bytes, guint most_files)
{
    g_autoptr(GArray) entries = entries_of(folder, "");
    g_array_sort(entries, newest_first);
    gint64 bytes = 0;
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        if ((bytes += entry->status.st_size) > most_bytes || i >= most_files)
            g_unlink(entry->path);
    }
}

void temporary_folder_remove(const char *folder)
{
    sweep_folder(folder, 0, 0);
    g_rmdir(folder);
}

char *temporary_folder_new(void)
{
    g_autoptr(GArray) folders = entries_of(g_get_tmp_dir(), FOLDER_PREFIX);
    for (guint i = 0; i < folders->len; i++) {
        const Entry *folder = &g_array_index(folders, Entry, i);
        if (S_ISDIR(folder->status.st_mode) && folder->status.st_uid == getuid() &&
            time(NULL) - folder->status.st_mtime > ABANDONED_SECONDS)
            temporary_folder_remove(folder->path);
    }
    return g_dir_make_tmp(FOLDER_PREFIX "XXXXXX", NULL);
}
