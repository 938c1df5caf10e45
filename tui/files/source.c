#include "tui/files/source.h"

#include "runtime/report/request.h"
#include "runtime/report/wording.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

Source *source_new(const char *path, const char *text)
{
    Source *source = g_new0(Source, 1);
    source->path = path ? g_canonicalize_filename(path, NULL) : NULL;
    source->name = g_path_get_basename(path ? source->path : "untitled.cu");
    source->folder = path ? g_path_get_dirname(source->path) : g_get_current_dir();
    source->text = g_strdup(text);
    return source;
}

Source *source_from_snippet(const Snippet *snippet)
{
    Source *source = source_new(NULL, snippet->text);
    g_free(source->name);
    source->name = g_strconcat(snippet->name, ".cu", NULL);
    if (snippet->folder) {
        g_free(source->folder);
        source->folder = g_strdup(snippet->folder);
    }
    return source;
}

void source_free(Source *source)
{
    g_free(source->name);
    g_free(source->path);
    g_free(source->folder);
    g_free(source->text);
    g_free(source);
}

static bool fail_with_errno(GError **error, const char *verb, const char *path)
{
    int cause = errno;
    g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(cause), "cannot %s %s: %s", verb, path,
                g_strerror(cause));
    return false;
}

static bool is_utf16(const GString *bytes)
{
    const char *start = bytes->str;
    return g_str_has_prefix(start, "\xFF\xFE") || g_str_has_prefix(start, "\xFE\xFF") ||
           (bytes->len >= 4 && ((start[0] && !start[1] && start[2] && !start[3]) ||
                                (!start[0] && start[1] && !start[2] && start[3])));
}

static char *read_text(FILE *stream, const char *name, GError **error)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    char block[1 << 16];
    for (size_t count; bytes->len <= MAX_SOURCE_BYTES && (count = fread(block, 1, sizeof block, stream));)
        g_string_append_len(bytes, block, (gssize)count);
    if (ferror(stream) && errno == EISDIR)
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_ISDIR, "%s is a folder, not a source file", name);
    else if (ferror(stream))
        fail_with_errno(error, "read", name);
    else if (is_utf16(bytes))
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "%s is UTF-16 text; save it as UTF-8", name);
    else if (strlen(bytes->str) != bytes->len)
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "%s is a binary file, not source text", name);
    else if (!strchr(bytes->str, '\n') && strchr(bytes->str, '\r'))
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
                    "%s ends its lines with CR alone; save it with LF or CRLF", name);
    else if (bytes->len > MAX_SOURCE_BYTES)
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "%s is larger than the %s that a source may be",
                    name, byte_size(MAX_SOURCE_BYTES).text);
    else
        return g_string_free(g_steal_pointer(&bytes), FALSE);
    return NULL;
}

Source *source_read(const char *path, GError **error)
{
    FILE *stream = fopen(path, "rbe");
    if (!stream) {
        fail_with_errno(error, "read", path);
        return NULL;
    }
    g_autofree char *text = read_text(stream, path, error);
    fclose(stream);
    // A pipe can be read, but not saved to.
    return text ? source_new(g_file_test(path, G_FILE_TEST_IS_REGULAR) ? path : NULL, text) : NULL;
}

Source *source_open(const char *argument, GError **error)
{
    if (g_str_equal(argument, "-")) {
        g_autofree char *text = read_text(stdin, "standard input", error);
        return text ? source_new(NULL, text) : NULL;
    }
    // A folder or a compiled program named like a snippet does not hide it.
    const Snippet *snippet = snippet_named(argument);
    Source *source = source_read(argument, snippet ? NULL : error);
    return source || !snippet ? source : source_from_snippet(snippet);
}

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

// Not g_file_set_contents_full, which passes the old mode through the umask and drops the group.
bool source_write(const char *path, const char *text, GError **error)
{
    g_autofree char *target = path_behind_links(path), *folder = g_path_get_dirname(target);
    struct stat old;
    bool exists = stat(target, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "cannot save %s: it is not a plain file", path);
        return false;
    }
    if (exists && access(target, W_OK) != 0)
        return fail_with_errno(error, "save", path);
    g_autofree char *draft = g_build_filename(folder, ".warpbox-XXXXXX", NULL);
    int descriptor = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, exists ? 0600 : 0666);
    FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (!stream)
        return fail_with_errno(error, "save", path);
    // Only root may keep another user's ownership, but a member may keep the group.
    if (exists && fchown(descriptor, old.st_uid, old.st_gid) != 0 && fchown(descriptor, -1, old.st_gid) != 0)
        old.st_mode &= ~(mode_t)S_ISGID;
    bool saved = (!exists || fchmod(descriptor, old.st_mode & ALLPERMS) == 0) && fputs(text, stream) >= 0 &&
                 fflush(stream) == 0 && fsync(descriptor) == 0 && rename(draft, target) == 0;
    if (!saved) {
        fail_with_errno(error, "save", path);
        unlink(draft);
    }
    fclose(stream);
    return saved;
}
