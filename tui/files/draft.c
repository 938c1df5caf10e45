// Not g_file_set_contents_full, which passes the old mode through the umask, drops the group, and would put a
// file in the place of a link or a device.
#include "tui/files/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

char *path_behind_links(const char *path)
{
    enum { MOST_LINKS = 40 };
    char *current = g_strdup(path), *target;
    for (int hops = 0; hops < MOST_LINKS && (target = g_file_read_link(current, NULL)); hops++) {
        g_autofree char *folder = g_path_get_dirname(current), *relative = target;
        g_free(current);
        current = g_path_is_absolute(target) ? g_strdup(target) : g_build_filename(folder, relative, NULL);
    }
    return current;
}

static bool fail(GError **error)
{
    int cause = errno;
    g_set_error_literal(error, G_FILE_ERROR, g_file_error_from_errno(cause), g_strerror(cause));
    return false;
}

// Only root may keep another user's ownership, but a member may keep the group.
static bool take_rights(int descriptor, struct stat old)
{
    if (fchown(descriptor, old.st_uid, old.st_gid) != 0 && fchown(descriptor, -1, old.st_gid) != 0)
        old.st_mode &= ~(mode_t)S_ISGID;
    return fchmod(descriptor, old.st_mode & ALLPERMS) == 0;
}

static bool start(Draft *draft, const struct stat *old)
{
    if (old && access(draft->target, W_OK) != 0)
        return false;
    g_autofree char *folder = g_path_get_dirname(draft->target);
    g_autofree char *path = g_build_filename(folder, ".warpbox-XXXXXX", NULL);
    int descriptor = g_mkstemp_full(path, O_WRONLY | O_CLOEXEC, old ? 0600 : 0666);
    if (descriptor < 0)
        return false;
    draft->path = g_steal_pointer(&path);
    draft->stream = fdopen(descriptor, "w");
    return draft->stream && (!old || take_rights(descriptor, *old));
}

Draft *draft_open(const char *path, GError **error)
{
    g_autoptr(Draft) draft = g_new0(Draft, 1);
    draft->target = path_behind_links(path);
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "it is not a plain file");
    else if (start(draft, exists ? &old : NULL))
        return g_steal_pointer(&draft);
    else
        fail(error);
    return NULL;
}

bool draft_write(Draft *draft, const void *bytes, size_t size, GError **error)
{
    return fwrite(bytes, 1, size, draft->stream) == size || fail(error);
}

bool draft_commit(Draft *draft, GError **error)
{
    if (fflush(draft->stream) != 0 || rename(draft->path, draft->target) != 0)
        return fail(error);
    g_clear_pointer(&draft->path, g_free);
    return true;
}

void draft_free(Draft *draft)
{
    if (draft->stream)
        fclose(draft->stream);
    if (draft->path)
        unlink(draft->path);
    g_free(draft->path);
    g_free(draft->target);
    g_free(draft);
}

// Text may be the only copy of someone's work, so it is on the disk before the old file goes.
bool file_replace(const char *path, const char *text, GError **error)
{
    g_autoptr(Draft) draft = draft_open(path, error);
    bool saved = draft && draft_write(draft, text, strlen(text), error) &&
                 ((fflush(draft->stream) == 0 && fsync(fileno(draft->stream)) == 0) || fail(error)) &&
                 draft_commit(draft, error);
    if (!saved)
        g_prefix_error(error, "cannot save %s: ", path);
    return saved;
}
