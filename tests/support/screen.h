// Drives the real program in a tmux server of its own, as a user would. Every wait is for something to
// show, and fails the test with a picture of the screen if it never does.
#pragma once

#include <glib.h>

typedef struct Screen Screen;

// The program starts in the test's folder. `arguments` are shell words, and `environment` is assignments
// to put before the command, or "". When it has ended, the screen shows "exit status N".
Screen *screen_start_with(int columns, int rows, const char *environment, const char *arguments);
// 120×36, on test_device().
Screen *screen_start(const char *arguments);
// Like a lost connection, for a program that is still running.
void screen_free(Screen *screen);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Screen, screen_free)

// In tmux's names, with spaces between: "C-s M-z Enter".
void screen_keys(Screen *screen, const char *keys);
void screen_type(Screen *screen, const char *text);
void screen_paste(Screen *screen, const char *text);
// Presses the mouse on the first character of the text, which must show.
void screen_click(Screen *screen, const char *text);
// What the program copies then shows in the state "#{buffer_sample}".
void screen_allow_clipboard(Screen *screen);
void screen_resize(Screen *screen, int columns, int rows);
void screen_signal(Screen *screen, int signal_number);

// These last until the next call.
const char *screen_text(Screen *screen);
const char *screen_text_with_escapes(Screen *screen);
// What tmux says of the terminal, for a format such as "#{alternate_on}".
const char *screen_state(Screen *screen, const char *format);

void screen_wait_for(Screen *screen, const char *text);
void screen_wait_until_gone(Screen *screen, const char *text);
// Sleeps a moment, or fails the test if `since` is very long ago.
void wait_a_moment(gint64 since, const char *what);

// The test's folder, which also holds the program's state and cache, and files in it.
const char *test_folder(void);
char *test_path(const char *name);
void test_write(const char *name, const char *contents);
void assert_file_holds(const char *name, const char *contents);
