// The terminal's bytes as keys, pastes and mouse events. Decoded here and not by ncurses, as terminfo
// entries under tmux and ssh often lack the modified keys, and a paste must never block the screen.
#pragma once

#include <glib.h>

typedef enum { INPUT_IGNORED, INPUT_KEY, INPUT_CHARACTER, INPUT_PASTE, INPUT_MOUSE } InputKind;
typedef enum { MOUSE_PRESS, MOUSE_DOUBLE, MOUSE_DRAG, MOUSE_WHEEL_UP, MOUSE_WHEEL_DOWN } MouseKind;

typedef struct {
    InputKind kind;
    char name[32];      // a character, or a key as the action table spells it: "^S", "Alt+Z", "Ctrl+Left"
    bool shift;         // not part of the name
    const char *pasted; // points into the bytes
    size_t pasted_length;
    MouseKind mouse;
    int x, y;
} Input;

// Returns how many bytes the first input takes, or 0 if more must come. Once `overdue`, nothing more is
// waited for: a lone ESC is the Esc key.
size_t input_decode(const char *bytes, size_t length, bool overdue, Input *input);
bool input_begins_paste(const char *bytes, size_t length);
// Whether the end of a paste has come with the last `fresh` of the bytes.
bool input_ends_paste(const char *bytes, size_t length, size_t fresh);
