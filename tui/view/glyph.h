// Bytes into characters that are safe to show. All text goes through here on its way to the terminal,
// so nothing that a user wrote or a kernel printed can act as a control sequence.
#pragma once

#include <glib.h>

#define TAB_WIDTH 4

typedef struct {
    gunichar code;
    guint8 width; // in columns; 0 for one that combines with the character before
    guint8 style;
} Glyph;

// Takes one character off `*at`. A byte that is not UTF-8 counts as Latin-1.
gunichar character_read(const char **at, const char *end);
// The character itself, or a visible stand-in for a control or formatting character.
gunichar character_made_visible(gunichar character);
// Appends the text made visible, but for tabs and newlines: as the locale shows it, or else in UTF-8.
void text_append_visible(GString *out, const char *text, size_t length, bool for_terminal);
// How this locale shows it: visible, and in ASCII where the locale is not UTF-8.
Glyph glyph_for(gunichar character);
