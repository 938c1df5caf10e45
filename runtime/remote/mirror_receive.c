#include <errno.h>
#include <glib/gstdio.h>
#include <unistd.h>

#include "runtime/compile/temporary.h"
#include "runtime/remote/mirror.h"
#include "runtime/remote/mirror_record.h"

// clang-format off
DEFINE_RECORD(MirrorEntry, mirror_entry,
    FIELD(MirrorEntry, path, TEXT, .is_raw = true),
    FIELD(MirrorEntry, target, TEXT, .is_raw = true),
    FIELD(MirrorEntry, paths, TEXTS, .is_raw = true))
// clang-format on

static char *root;
static GStrv held;

// No path leads out of the mirror, however many `..` it has.
static char *mirrored(const char *path)
{
    g_autofree char *plain = g_canonicalize_filename(path ? path : "", "/");
    return g_build_filename(root, plain, NULL);
}

static void keep_only(GStrv paths)
{
    for (GStrv path = held; path && *path; path++) {
        g_autofree char *copy = mirrored(*path);
        if (!paths || !g_strv_contains((const char *const *)paths, *path))
            g_unlink(copy);
    }
    g_strfreev(held);
    held = g_strdupv(paths);
}

static void store(const MirrorEntry *entry, GBytes *contents, GError **error)
{
    g_autofree char *path = mirrored(entry->path);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *target = mirrored(entry->target);
    g_mkdir_with_parents(folder, 0700);
    g_unlink(path);
    if (contents)
        g_file_set_contents_full(path, g_bytes_get_data(contents, NULL), (gssize)g_bytes_get_size(contents),
                                 G_FILE_SET_CONTENTS_NONE, 0600, error);
    else if (symlink(target, path) != 0)
        g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(errno), "%s: %s", entry->path,
                    g_strerror(errno));
}

bool mirror_receive(const Message *message, GError **error)
{
    if (!message_is(message, "files") && !message_is(message, "file"))
        return false;
    g_autoptr(MirrorEntry) entry = message_record(message, &mirror_entry_type);
    if (!root && !(root = temporary_folder_new()))
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, "there is no room for a temporary folder");
    else if (message_is(message, "files"))
        keep_only(entry->paths);
    else
        store(entry, message->parts->len ? message->parts->pdata[0] : NULL, error);
    return true;
}

static void move_in(char **folder)
{
    g_autofree char *local = *folder;
    *folder = mirrored(local);
    g_mkdir_with_parents(*folder, 0700);
}

void mirror_adopt(Request *request)
{
    if (!root)
        return;
    move_in(&request->folder);
    for (GStrv folder = request->include_folders; folder && *folder; folder++)
        move_in(folder);
}

void mirror_remove(void)
{
    if (root)
        temporary_folder_remove(root);
}
