// The bytes being edited, with their lines and their history. It knows nothing of the screen.
//
// Invariants: the bytes are contiguous, hold no NUL and are followed by one, so the lexer and the engine
// read them in place. Bytes that no edit touched are never changed, whatever their encoding. There is
// always at least one line. Lines count from 0 and end in LF or CRLF; the last has no ending.
#pragma once

#include <glib.h>

typedef struct Text Text;

// Called after each change, undo and redo too: `removed` bytes at `offset` became `inserted` others.
typedef void (*TextObserver)(void *data, size_t offset, size_t removed, size_t inserted);

Text *text_new(const char *bytes, TextObserver observer, void *data);
void text_free(Text *text);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Text, text_free)

const char *text_bytes(const Text *text);
size_t text_length(const Text *text);
char *text_slice(const Text *text, size_t from, size_t to);

int text_line_count(const Text *text);
int text_line_at(const Text *text, size_t offset);
// The length of the text for a line past the last.
size_t text_line_start(const Text *text, int line);
// Before the line's ending.
size_t text_line_end(const Text *text, int line);
// The ending that a new line next to this one should have.
const char *text_line_ending(const Text *text, int line);

// The changes from here to the next call are one step of the history. Undoing it gives `cursor` back.
void text_begin_step(Text *text, size_t cursor);
void text_replace(Text *text, size_t from, size_t to, const char *bytes);
// Both return false if there is no such step, and else set `cursor`.
bool text_undo(Text *text, size_t *cursor);
bool text_redo(Text *text, size_t *cursor);

// Names this point of the history: undoing back to it gives the same number again. 0 at the start.
guint64 text_state(const Text *text);
