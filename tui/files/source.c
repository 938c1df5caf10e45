#include "tui/files/source.h"

#include "runtime/report/request.h"
#include "runtime/report/wording.h"

#include <errno.h>
#include <stdio.h>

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

static void fail_to_read(GError **error, const char *path)
{
    int cause = errno;
    g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(cause), "cannot read %s: %s", path,
                g_strerror(cause));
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
    while (bytes->len <= MAX_SOURCE_BYTES && !feof(stream) && !ferror(stream))
        g_string_append_len(bytes, block, (gssize)fread(block, 1, sizeof block, stream));
    if (ferror(stream) && errno == EISDIR)
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_ISDIR, "%s is a folder, not a source file", name);
    else if (ferror(stream))
        fail_to_read(error, name);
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
        fail_to_read(error, path);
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
