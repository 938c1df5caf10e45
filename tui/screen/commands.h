// The handlers in the action table, by the file that has them.
#pragma once

#include "tui/screen/dialog.h"

// commands.c
enum { MOTION_EXTENDS = 0x100 }; // added to a Motion when Shift is held
void run_now(App *app, int unused);
void check_now(App *app, int unused);
void stop_running(App *app, int unused);
void toggle_live(App *app, int unused);
void insert_offer(App *app, int unused);
void go_to_next_finding(App *app, int unused);
void show_palette(App *app, int unused);
void focus_pane(App *app, int pane);
void cycle_panes(App *app, int direction);
void toggle_zoom(App *app, int unused);
void move_in_focus(App *app, int motion);
void press_enter(App *app, int unused);
void press_tab(App *app, int direction);
void go_back(App *app, int unused);
void toggle_presenting(App *app, int unused);
bool can_step_block(const App *app);
bool can_stop(const App *app);
bool has_offer(const App *app);

// edit_commands.c
void erase_text(App *app, int motion);
void travel_history(App *app, int direction);
void copy_text(App *app, int cut);
void paste_clipboard(App *app, int unused);
void select_all(App *app, int unused);
void start_selecting(App *app, int unused);
void toggle_comment(App *app, int unused);
void duplicate_lines(App *app, int unused);
void jump_to_bracket(App *app, int unused);
void ask_line(App *app, int unused);
void ask_find(App *app, int unused);
void find_again(App *app, int direction);
void ask_replace(App *app, int unused);
// A prompt takes only the first line.
void paste_text(App *app, const char *bytes);

// file_commands.c
void new_file(App *app, int unused);
void ask_open(App *app, int unused);
void save_file(App *app, int unused);
void save_file_as(App *app, int unused);
void reload_file(App *app, int unused);
void ask_recover(App *app, int unused);
void quit(App *app, int unused);
// Asks about unsaved work left behind for the open file, or for any if the text has no file.
void offer_recovery(App *app);
// Takes over the source, and asks first if there is unsaved work.
void open_source(App *app, Source *source);
char *with_home_expanded(const char *typed);
// A question that `y` answers with yes; `state` is such as "exists".
Dialog *ask_overwrite(App *app, DialogAccept accept, const char *path, const char *state);

// sharing.c
void copy_post(App *app, int unused);
void copy_program(App *app, int unused);
// Copies the program once it has come.
void notice_export(App *app);

// gallery.c
void show_gallery(App *app, int unused);
