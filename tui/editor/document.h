// The source being edited and its file: saving, following changes on disk, and the recovery copy.
#pragma once

#include "tui/editor/editor.h"
#include "tui/files/recovery.h"
#include "tui/files/watch.h"

// Tells the user of what happened without being asked for.
typedef void (*DocumentNotice)(void *data, Style style, const char *message);

typedef struct {
    Source *source; // its text is the file as it was last read or written
    Editor *editor; // without the byte-order mark
    bool has_mark, is_read_only;
    guint64 saved_state;
    bool differs_on_disk; // someone else wrote the file while there were unsaved edits here
    Watch *watch;
    Recovery *recovery;
    guint64 recovery_state;
    guint recovery_timer;
    bool recovery_failed; // there are unsaved edits, and no place took a copy of them
    DocumentNotice notice;
    void *data;
} Document;

// Takes over the source.
Document *document_new(Source *source, DocumentNotice notice, void *data);
// Drops unsaved edits, unless document_keep_unsaved was the last call.
void document_free(Document *document);

bool document_is_modified(const Document *document);
// Call after edits: the recovery copy follows within a second.
void document_note_edits(Document *document);
// Brings the recovery copy up to date at once. Returns whether all unsaved text is safe.
bool document_write_recovery(Document *document);
// Leaves the recovery copy for the next start.
void document_keep_unsaved(Document *document);

// Whether saving there would replace text that was never loaded here.
bool document_would_overwrite(const Document *document, const char *path);
bool document_save(Document *document, const char *path, GError **error);
// Each is one step of the history, so undo brings the earlier text back.
bool document_reload(Document *document, GError **error);
void document_replace_text(Document *document, const char *bytes);
