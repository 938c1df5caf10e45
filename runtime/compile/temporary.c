#include "runtime/compile/temporary.h"

#include <fcntl.h>
#include <ftw.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

#define FOLDER_PREFIX "warpbox-work-"

enum { TIME_TO_LOCK_SECONDS = 10, OPEN_FOLDERS = 16 };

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

static int remove_entry(const char *path, const struct stat *, int, struct FTW *)
{
    g_remove(path);
    return 0;
}

// A folder that is in use is locked, by a descriptor that is kept here under its path.
static GHashTable *locks;

void temporary_folder_remove(const char *folder)
{
    nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    void *lock;
    if (g_hash_table_lookup_extended(locks, folder, NULL, &lock))
        close(GPOINTER_TO_INT(lock));
    g_hash_table_remove(locks, folder);
}

static bool take_lock(const char *folder)
{
    int lock = open(folder, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) == 0)
        return g_hash_table_insert(locks, g_strdup(folder), GINT_TO_POINTER(lock));
    close(lock);
    return false;
}

char *temporary_folder_new(void)
{
    if (!locks)
        locks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) folders = entries_of(g_get_tmp_dir(), FOLDER_PREFIX);
    for (guint i = 0; i < folders->len; i++) {
        const Entry *folder = &g_array_index(folders, Entry, i);
        if (folder->status.st_uid == getuid() &&
            time(NULL) - folder->status.st_mtime > TIME_TO_LOCK_SECONDS && take_lock(folder->path))
            temporary_folder_remove(folder->path);
    }
    char *folder = g_dir_make_tmp(FOLDER_PREFIX "XXXXXX", NULL);
    if (folder)
        take_lock(folder);
    return folder;
}
