#include "tui/editor/document.h"

#include "tui/files/draft.h"

#include <errno.h>
#include <unistd.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

enum { RECOVERY_DELAY_MS = 1000 };

static const char *without_mark(const char *bytes)
{
    return bytes + (g_str_has_prefix(bytes, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);
}

static char *bytes_to_save(const Document *document)
{
    return g_strconcat(document->has_mark ? BYTE_ORDER_MARK : "", text_bytes(document->editor->text), NULL);
}

bool document_is_modified(const Document *document)
{
    return text_state(document->editor->text) != document->saved_state;
}

bool document_write_recovery(Document *document)
{
    g_clear_handle_id(&document->recovery_timer, g_source_remove);
    document->recovery_state = text_state(document->editor->text);
    if (!document_is_modified(document)) {
        recovery_discard(document->recovery);
        document->recovery_failed = false;
        return true;
    }
    g_autoptr(GError) error = NULL;
    g_autofree char *bytes = bytes_to_save(document);
    bool written = recovery_write(document->recovery, document->source, bytes, &error);
    if (!written && !document->recovery_failed) {
        g_autofree char *message = g_strconcat("Unsaved edits have no recovery copy: ", error->message, NULL);
        document->notice(document->data, STYLE_WARNING, message);
    }
    if (written && document->recovery_failed)
        document->notice(document->data, STYLE_GOOD, "Unsaved edits have a recovery copy again.");
    document->recovery_failed = !written;
    document_note_edits(document);
    return written;
}

static bool is_read_only(const Source *source)
{
    return source->path && access(source->path, W_OK) != 0 && errno != ENOENT;
}

static void match_disk(Document *document)
{
    document->is_read_only = is_read_only(document->source);
    document->saved_state = text_state(document->editor->text);
    document->differs_on_disk = false;
    document->editor->streak = STREAK_NONE;
    document_write_recovery(document);
}

void document_replace_text(Document *document, const char *bytes)
{
    document->has_mark = without_mark(bytes) != bytes;
    editor_rewrite(document->editor, 0, text_length(document->editor->text), without_mark(bytes));
}

static void load(Document *document, Source *source)
{
    source_free(document->source);
    document->source = source;
    document_replace_text(document, source->text);
    match_disk(document);
}

bool document_reload(Document *document, GError **error)
{
    Source *source = source_read(document->source->path, error);
    if (source)
        load(document, source);
    return source;
}

static void follow_disk(void *data)
{
    Document *document = data;
    g_autoptr(GError) error = NULL;
    g_autoptr(Source) source = source_read(document->source->path, &error);
    if (!source) {
        if (error->code != G_FILE_ERROR_NOENT)
            document->notice(document->data, STYLE_WARNING, error->message);
    } else if (g_str_equal(source->text, document->source->text)) {
        document->differs_on_disk = false;
    } else if (document_is_modified(document)) {
        document->differs_on_disk = true;
        document->notice(document->data, STYLE_WARNING,
                         "The file changed on disk. Your unsaved edits are kept.");
    } else {
        load(document, g_steal_pointer(&source));
        document->notice(document->data, STYLE_PLAIN, "Reloaded: the file changed on disk.");
    }
}

static void watch_file(Document *document)
{
    g_clear_pointer(&document->watch, watch_free);
    if (!document->source->path)
        return;
    document->watch = watch_new(document->source->path, follow_disk, document);
    if (!document->watch)
        document->notice(document->data, STYLE_WARNING,
                         "Changes on disk will not reload by themselves: the inotify limit is reached.");
}

Document *document_new(Source *source, DocumentNotice notice, void *data)
{
    Document *document = g_new(Document, 1);
    *document = (Document){.source = source,
                           .editor = editor_new(without_mark(source->text)),
                           .has_mark = without_mark(source->text) != source->text,
                           .is_read_only = is_read_only(source),
                           .recovery = recovery_new(),
                           .notice = notice,
                           .data = data};
    watch_file(document);
    return document;
}

void document_free(Document *document)
{
    g_clear_handle_id(&document->recovery_timer, g_source_remove);
    g_clear_pointer(&document->watch, watch_free);
    recovery_discard(document->recovery);
    recovery_free(document->recovery);
    editor_free(document->editor);
    source_free(document->source);
    g_free(document);
}

static gboolean write_recovery_now(void *data)
{
    Document *document = data;
    document->recovery_timer = 0;
    document_write_recovery(document);
    return G_SOURCE_REMOVE;
}

void document_note_edits(Document *document)
{
    if (!document->recovery_timer &&
        (document->recovery_failed || text_state(document->editor->text) != document->recovery_state))
        document->recovery_timer = g_timeout_add(RECOVERY_DELAY_MS, write_recovery_now, document);
}

void document_keep_unsaved(Document *document)
{
    document_write_recovery(document);
    recovery_free(document->recovery);
    document->recovery = recovery_new();
}

// The disk is read, as network file systems send no word of changes.
bool document_would_overwrite(const Document *document, const char *path)
{
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return false;
    g_autoptr(Source) there = source_read(path, NULL);
    return !there || g_strcmp0(there->path, document->source->path) != 0 ||
           !g_str_equal(there->text, document->source->text);
}

bool document_save(Document *document, const char *path, GError **error)
{
    g_autofree char *bytes = bytes_to_save(document);
    if (!file_replace(path, bytes, error))
        return false;
    Source *saved = source_new(path, bytes);
    bool moved = g_strcmp0(saved->path, document->source->path) != 0;
    source_free(document->source);
    document->source = saved;
    if (moved)
        watch_file(document);
    match_disk(document);
    return true;
}
