#include "tui/screen/actions.h"

#include "tui/screen/commands.h"
#include "tui/screen/launch.h"
#include "tui/screen/repair.h"
#include "tui/screen/viewer.h"

// ^B is tmux's. ^H, ^I, ^J, ^M and ^[ are other keys' codes. ^T is kept for timing.
// clang-format off
const Action actions[] = {
    {"Repair", "^U", "Undo the damage that a web page did to pasted text", take_repair, SCOPE_SCREEN,
     .hint = "repair", .applies = has_repair, .heading = "Running"},
    {"Insert plan", "^U", "Use the plan lines offered for a bare kernel", insert_offer, SCOPE_SCREEN,
     .hint = "use plan", .applies = has_offer},
    {"Run", "^R F5", "Compile and run now", run_now, SCOPE_SCREEN, .hint = "run"},
    {"Check", "^K", "Look for races, bad accesses and missing waits, on the CPU device", check_now,
     SCOPE_SCREEN, .hint = "check"},
    {"Stop", "^C", "End the compile or run in progress", stop_running, SCOPE_SCREEN, .applies = can_stop},
    {"Live mode", "Alt+L", "Turn running after each change on or off", toggle_live, .scope = SCOPE_SCREEN},
    {"Next finding", "^E", "Go to the next line with an error or a warning", go_to_next_finding,
     .scope = SCOPE_SCREEN},
    {"Launch form", "^L Alt+3", "Choose the kernel, grid, block, stream and lets", focus_pane, SCOPE_SCREEN,
     PANE_LAUNCH, .hint = "launch"},
    {"Larger block", "Alt+= Alt+Up +", "Step the block size up", launch_step_block, SCOPE_SCREEN,
     1, .applies = can_step_block},
    {"Smaller block", "Alt+- Alt+Down -", "Step the block size down", launch_step_block, SCOPE_SCREEN,
     -1, .applies = can_step_block},

    {"Next pane", "^W", "Move the focus on", cycle_panes, SCOPE_SCREEN, 1, .hint = "pane",
     .heading = "Panes"},
    {"Zoom", "Alt+Z z", "Show only this pane, or all again", toggle_zoom,
     .scope = SCOPE_SCREEN},
    {"Present", "Alt+'", "Show only the source and one pane, for a projector", toggle_presenting,
     .scope = SCOPE_SCREEN},
    {"Source", "Alt+1", "Go to the editor", focus_pane, SCOPE_SCREEN, .argument = PANE_SOURCE},
    {"Limits", "Alt+2", "Go to registers, occupancy and their charts", focus_pane, SCOPE_SCREEN,
     .argument = PANE_LIMITS},
    {"Results", "Alt+4", "Go to the buffers and expects", focus_pane, SCOPE_SCREEN, .argument = PANE_RESULTS},
    {"Errors", "Alt+5", "Go to the findings", focus_pane, SCOPE_SCREEN, .argument = PANE_ERRORS},
    {"Timings", "Alt+6", "Go to the times and the timeline", focus_pane, SCOPE_SCREEN,
     .argument = PANE_TIMINGS},
    {"Output", "Alt+O", "Show all that the run printed", focus_pane, SCOPE_SCREEN, .argument = PANE_OUTPUT},
    {"Standard error", "Alt+0", "Show what a program wrote there", focus_pane, SCOPE_SCREEN,
     .argument = PANE_STANDARD_ERROR},
    {"Calls", "Alt+A", "List every CUDA call that a program made", focus_pane, SCOPE_SCREEN,
     .argument = PANE_CALLS},
    {"Commands", "^P", "Find any action by name", show_palette, SCOPE_ALWAYS, .hint = "commands"},
    {"Help", "F1 Alt+H ?", "Show the keys and the plan lines", focus_pane, SCOPE_ALWAYS, PANE_HELP,
     .hint = "help"},

    {"Picture", "Alt+I p", "Show a buffer as an image or a plot", show_picture, SCOPE_SCREEN,
     PICTURE_IMAGE, .applies = has_buffer, .heading = "Buffers"},
    {"Histogram", "Alt+# h", "Show how its values are spread", show_picture, SCOPE_SCREEN,
     PICTURE_HISTOGRAM, .applies = has_buffer},
    {"Mismatches", "Alt+! m", "Show where it failed its expect", show_picture, SCOPE_SCREEN,
     PICTURE_FAILURES, .applies = has_buffer},
    {"Hex", "Alt+% x", "Show its bytes in hex, or its values again", toggle_hex, SCOPE_SCREEN,
     .applies = has_buffer},
    {"As type", "Alt+: t", "Read its bytes as another type", ask_type, SCOPE_SCREEN,
     .applies = has_buffer},
    {"Save buffer", "Alt+$ s", "Write it to a .npy or raw file", ask_save_buffer, SCOPE_SCREEN,
     .applies = has_buffer},
    {"Next buffer", "Alt+) b", "Show the next buffer", show_next_buffer, SCOPE_SCREEN,
     .applies = is_viewing},
    {"Next component", "Alt+( c", "Picture another field, or the colours", show_next_part, SCOPE_SCREEN,
     .applies = is_picturing},
    {"Magnify", "Alt+= + =", "Go closer to the picture", zoom_picture, SCOPE_SCREEN,
     1, .applies = is_picturing},
    {"Reduce", "Alt+- -", "Go back from the picture", zoom_picture, SCOPE_SCREEN,
     -1, .applies = is_picturing},

    {"Save", "^S", "Write the text to its file", save_file, SCOPE_SCREEN, .hint = "save", .heading = "Files"},
    {"Save as", "Alt+S", "Write the text to another file", save_file, SCOPE_SCREEN, .argument = true},
    {"Lessons", "Alt+G", "Search the gallery of snippets and exercises", show_gallery, SCOPE_SCREEN,
     .hint = "lessons"},
    {"Open", "^O", "Open a file or a snippet", ask_open, SCOPE_SCREEN, .hint = "open"},
    {"New", "Alt+N", "Start from an empty text", new_file, .scope = SCOPE_SCREEN},
    {"Reload", "Alt+E", "Take the file as it is on disk; undo goes back", reload_file, .scope = SCOPE_SCREEN},
    {"Recover", "Alt+U", "Look for unsaved work that was left behind", ask_recover, .scope = SCOPE_SCREEN},
    {"Copy post", "Alt+C", "Copy the source and its report, for a forum", copy_post, .scope = SCOPE_SCREEN},
    {"Copy program", "Alt+Y", "Export a stand-alone program to the clipboard", copy_program, .scope = SCOPE_SCREEN},
    {"Quit", "^Q", "Leave, with a question if there is unsaved work", quit, SCOPE_ALWAYS, .hint = "quit"},

    {"Undo", "^Z", "Take back the last edit", travel_history, SCOPE_FOCUS, -1, .hint = "undo",
     .heading = "Editing"},
    {"Redo", "^Y", "Make an undone edit again", travel_history, SCOPE_FOCUS, .argument = 1},
    {"Cut", "^X", "Cut the selection, or the line", copy_text, SCOPE_TEXT, .argument = true},
    {"Copy", "^C", "Copy the selection, or the line", copy_text, .scope = SCOPE_TEXT},
    {"Paste", "^V", "Insert what was last cut or copied here", paste_clipboard, .scope = SCOPE_TEXT},
    {"Select all", "^A", "Select the whole text", select_all, .scope = SCOPE_TEXT},
    {"Start selecting", "^Space Alt+M", "Select by moving, as with Shift held", start_selecting,
     .scope = SCOPE_TEXT},
    {"Find", "^F", "Search as you type; a capital makes case count", ask_find, SCOPE_SOURCE, .hint = "find"},
    {"Find next", "^N F3", "Go to the next match", find_again, SCOPE_SOURCE, .argument = 1},
    {"Find previous", "Alt+P", "Go to the match before", find_again, SCOPE_SOURCE, .argument = -1},
    {"Replace", "^\\ Alt+R", "Replace matches, one by one or all", ask_replace, .scope = SCOPE_SOURCE},
    {"Go to", "^G", "Go to a line, or to an element among values", ask_line, .scope = SCOPE_SCREEN},
    {"Matching bracket", "^] Alt+J", "Jump to the bracket's partner", jump_to_bracket, .scope = SCOPE_SOURCE},
    {"Comment", "^/ Alt+/", "Comment the lines out, or back in", toggle_comment, .scope = SCOPE_SOURCE},
    {"Duplicate", "^D", "Repeat the line or the selected lines", duplicate_lines, .scope = SCOPE_SOURCE},
    {"Indent", "Tab", "Indent; elsewhere, the next field or pane", press_tab, SCOPE_FOCUS, .argument = 1},
    {"Unindent", "Shift+Tab", "Unindent; elsewhere, the field or pane before", press_tab, SCOPE_FOCUS,
     .argument = -1},
    {"Erase left", "Backspace", "Erase the character before the cursor", erase_text, SCOPE_TEXT,
     .argument = MOVE_LEFT},
    {"Erase right", "Delete", "Erase the character at the cursor", erase_text, SCOPE_TEXT,
     .argument = MOVE_RIGHT},
    {"Erase word left", "Alt+Backspace", "Erase the word before the cursor", erase_text, SCOPE_TEXT,
     .argument = MOVE_WORD_LEFT},
    {"Erase word right", "Alt+D Ctrl+Delete", "Erase the word after the cursor", erase_text, SCOPE_TEXT,
     .argument = MOVE_WORD_RIGHT},

    {"Enter", "Enter", "Start a line; elsewhere, open what is selected", press_enter, SCOPE_FOCUS,
     .heading = "Moving (with Shift, selecting)"},
    {"Back", "Esc", "Cancel, close, or return to the source", go_back, .scope = SCOPE_FOCUS},
    {"Left", "Left", "A character, field or buffer back", move_in_focus, SCOPE_FOCUS, .argument = MOVE_LEFT},
    {"Right", "Right", "A character, field or buffer on", move_in_focus, SCOPE_FOCUS, .argument = MOVE_RIGHT},
    {"Up", "Up", "A line up; in the form, the next value", move_in_focus, SCOPE_FOCUS, .argument = MOVE_UP},
    {"Down", "Down", "A line down; in the form, the value before", move_in_focus, SCOPE_FOCUS,
     .argument = MOVE_DOWN},
    {"Word left", "Alt+B Ctrl+Left Alt+Left", "A word back", move_in_focus, SCOPE_FOCUS,
     .argument = MOVE_WORD_LEFT},
    {"Word right", "Alt+F Ctrl+Right Alt+Right", "A word on", move_in_focus, SCOPE_FOCUS,
     .argument = MOVE_WORD_RIGHT},
    {"Line start", "Home Alt+,", "To the indent, then the first column", move_in_focus, SCOPE_FOCUS,
     .argument = MOVE_HOME},
    {"Line end", "End Alt+.", "To the end of the line", move_in_focus, SCOPE_FOCUS, .argument = MOVE_END},
    {"Page up", "PgUp Alt+V", "A page up; in the form, double", move_in_focus, SCOPE_FOCUS,
     .argument = MOVE_PAGE_UP},
    {"Page down", "PgDn Alt+Space", "A page down; in the form, halve", move_in_focus, SCOPE_FOCUS,
     .argument = MOVE_PAGE_DOWN},
    {"Top", "Alt+< Ctrl+Home", "To the start", move_in_focus, SCOPE_FOCUS, .argument = MOVE_TOP},
    {"Bottom", "Alt+> Ctrl+End", "To the end", move_in_focus, SCOPE_FOCUS, .argument = MOVE_BOTTOM},
    {0},
};
// clang-format on

Words action_first_key(const Action *action)
{
    Words key;
    g_strlcpy(key.text, action->keys, strcspn(action->keys, " ") + 1);
    return key;
}

Words action_key(Handler handler)
{
    const Action *action = actions;
    while (action->handler != handler)
        action++;
    return action_first_key(action);
}
