#include "tui/files/recovery.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define GROUP "warpbox recovery"
#define COPY_SUFFIX ".unsaved"
#define LOCK_SUFFIX ".lock"

enum { FORMAT = 1 };

// A copy goes to the first of these that takes it. The last is memory, which a full disk leaves alone.
typedef enum { IN_STATE, IN_TEMPORARY, IN_MEMORY, PLACES } Place;

struct Recovery {
    char *copy, *lock; // paths; NULL while there are no files
    int lock_descriptor;
    Place place;
    Source *source;
    gint64 time;
};

static char *recovery_folder(Place place)
{
    if (place == IN_STATE)
        return g_build_filename(g_get_user_state_dir(), "warpbox", "recovery", NULL);
    return g_strdup_printf("%s/warpbox-recovery-%u", place == IN_TEMPORARY ? g_get_tmp_dir() : "/dev/shm",
                           getuid());
}

// Where all may write, someone else could have made the folder first.
static bool is_trusted(Place place, const char *folder)
{
    struct stat status;
    return place == IN_STATE || (lstat(folder, &status) == 0 && S_ISDIR(status.st_mode) &&
                                 status.st_uid == getuid() && !(status.st_mode & (S_IRWXG | S_IRWXO)));
}

Recovery *recovery_new(void)
{
    return g_new0(Recovery, 1);
}

static void let_go(Recovery *recovery)
{
    if (recovery->lock)
        close(recovery->lock_descriptor);
    g_clear_pointer(&recovery->copy, g_free);
    g_clear_pointer(&recovery->lock, g_free);
}

void recovery_free(Recovery *recovery)
{
    let_go(recovery);
    g_clear_pointer(&recovery->source, source_free);
    g_free(recovery);
}

static bool take_lock(Recovery *recovery, Place place, const char *stem)
{
    g_autofree char *folder = recovery_folder(place);
    g_autofree char *lock = g_strconcat(folder, "/", stem, LOCK_SUFFIX, NULL);
    int descriptor = open(lock, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (descriptor < 0)
        return false;
    // Where the file system has no locks, keeping and offering the text matters more.
    if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(descriptor);
        return false;
    }
    recovery->place = place;
    recovery->lock_descriptor = descriptor;
    recovery->lock = g_steal_pointer(&lock);
    recovery->copy = g_strconcat(folder, "/", stem, COPY_SUFFIX, NULL);
    return true;
}

// Names may hold any byte, and a key file only UTF-8.
static void set_name(GKeyFile *header, const char *key, const char *name)
{
    g_autofree char *escaped = g_uri_escape_string(name, "/", FALSE);
    g_key_file_set_string(header, GROUP, key, escaped);
}

static char *get_name(GKeyFile *header, const char *key)
{
    g_autofree char *escaped = g_key_file_get_string(header, GROUP, key, NULL);
    return g_uri_unescape_string(escaped, NULL);
}

static bool write_in(Recovery *recovery, Place place, const char *contents, GError **error)
{
    g_autofree char *folder = recovery_folder(place), *stem = g_uuid_string_random();
    if (!recovery->lock && (g_mkdir_with_parents(folder, 0700) != 0 || !is_trusted(place, folder) ||
                            !take_lock(recovery, place, stem))) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, "%s: %s", folder, g_strerror(errno));
        return false;
    }
    return g_file_set_contents_full(recovery->copy, contents, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600,
                                    error);
}

// The old copy stays until there is a newer one.
static bool write_anew(Recovery *recovery, Place place, const char *contents, GError **error)
{
    Recovery fresh = {};
    bool written = write_in(&fresh, place, contents, error);
    recovery_discard(written ? recovery : &fresh);
    if (written)
        *recovery = fresh;
    return written;
}

bool recovery_write(Recovery *recovery, const Source *source, const char *text, GError **error)
{
    g_autoptr(GKeyFile) header = g_key_file_new();
    g_key_file_set_integer(header, GROUP, "format", FORMAT);
    g_key_file_set_int64(header, GROUP, "time", g_get_real_time());
    set_name(header, "name", source->name);
    set_name(header, "folder", source->folder);
    if (source->path)
        set_name(header, "path", source->path);
    g_autofree char *header_text = g_key_file_to_data(header, NULL, NULL);
    g_autofree char *contents = g_strconcat(header_text, "\n", text, NULL);
    for (Place place = IN_STATE; place < PLACES; place++) {
        // A cleaner of temporary files may have taken the folder away.
        bool is_there =
            recovery->lock && recovery->place == place && g_file_test(recovery->lock, G_FILE_TEST_EXISTS);
        if ((is_there ? write_in : write_anew)(recovery, place, contents, place == IN_STATE ? error : NULL)) {
            g_clear_error(error);
            return true;
        }
    }
    return false;
}

void recovery_discard(Recovery *recovery)
{
    if (recovery->lock) {
        unlink(recovery->copy);
        unlink(recovery->lock);
        g_autofree char *folder = recovery_folder(recovery->place);
        if (recovery->place != IN_STATE)
            rmdir(folder);
    }
    let_go(recovery);
}

// A damaged copy, or one of a later format, is left as it is.
static bool read_copy(Recovery *recovery)
{
    g_autofree char *contents = NULL;
    g_autoptr(GKeyFile) header = g_key_file_new();
    const char *gap =
        g_file_get_contents(recovery->copy, &contents, NULL, NULL) ? strstr(contents, "\n\n") : NULL;
    if (!gap || !g_key_file_load_from_data(header, contents, gap - contents, 0, NULL) ||
        g_key_file_get_integer(header, GROUP, "format", NULL) != FORMAT)
        return false;
    Source *source = recovery->source = g_new(Source, 1);
    *source = (Source){.name = get_name(header, "name"),
                       .path = get_name(header, "path"),
                       .folder = get_name(header, "folder"),
                       .text = g_strdup(gap + 2)};
    recovery->time = g_key_file_get_int64(header, GROUP, "time", NULL);
    return source->name && source->folder;
}

// Takes over `newest`, and returns it or a newer one.
static Recovery *claim_in(Place place, const char *path, Recovery *newest)
{
    g_autofree char *folder = recovery_folder(place);
    g_autoptr(GDir) entries = is_trusted(place, folder) ? g_dir_open(folder, 0, NULL) : NULL;
    for (const char *entry; entries && (entry = g_dir_read_name(entries));) {
        if (!g_str_has_suffix(entry, COPY_SUFFIX))
            continue;
        g_autofree char *stem = g_strndup(entry, strlen(entry) - strlen(COPY_SUFFIX));
        g_autoptr(Recovery) found = recovery_new();
        if (!take_lock(found, place, stem) || !read_copy(found) ||
            (path && g_strcmp0(found->source->path, path) != 0) || (newest && newest->time > found->time))
            continue;
        g_clear_pointer(&newest, recovery_free);
        newest = g_steal_pointer(&found);
    }
    return newest;
}

Recovery *recovery_claim(const char *path)
{
    Recovery *newest = NULL;
    for (Place place = IN_STATE; place < PLACES; place++)
        newest = claim_in(place, path, newest);
    return newest;
}

const Source *recovery_source(const Recovery *recovery)
{
    return recovery->source;
}

gint64 recovery_time(const Recovery *recovery)
{
    return recovery->time / G_USEC_PER_SEC;
}
