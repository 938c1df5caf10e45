#include "tui/screen/actions.h"

#include "tui/screen/commands.h"
#include "tui/screen/launch.h"

// ^B is tmux's. ^H, ^I, ^J, ^M and ^[ are other keys' codes. ^K and ^T are kept for checking and timing.
// clang-format off
const Action actions[] = {
    {"Insert plan", "^U", "Use the plan lines offered for a bare kernel", SCOPE_SCREEN, insert_offer,
     .hint = "use plan", .applies = has_offer, .heading = "Running"},
    {"Run", "^R F5", "Compile and run now", SCOPE_SCREEN, run_now, .hint = "run"},
    {"Stop", "^C", "End the compile or run in progress", SCOPE_SCREEN, stop_running, .applies = can_stop},
    {"Live mode", "Alt+L", "Turn running after each change on or off", SCOPE_SCREEN, .handler = toggle_live},
    {"Next finding", "^E", "Go to the next line with an error or a warning", SCOPE_SCREEN,
     .handler = go_to_next_finding},
    {"Launch form", "^L Alt+3", "Choose the kernel, grid, block, stream and lets", SCOPE_SCREEN, focus_pane,
     PANE_LAUNCH, .hint = "launch"},
    {"Larger block", "Alt+= Alt+Up +", "Step the block size up", SCOPE_SCREEN, launch_step_block, .argument = 1},
    {"Smaller block", "Alt+- Alt+Down -", "Step the block size down", SCOPE_SCREEN, launch_step_block,
     .argument = -1},

    {"Next pane", "^W", "Move the focus on", SCOPE_SCREEN, cycle_panes, 1, .hint = "pane", .heading = "Panes"},
    {"Zoom", "Alt+Z z", "Fill the screen with this pane, or show all again", SCOPE_SCREEN,
     .handler = toggle_zoom},
    {"Source", "Alt+1", "Go to the editor", SCOPE_SCREEN, focus_pane, .argument = PANE_SOURCE},
    {"Limits", "Alt+2", "Go to registers, occupancy and their charts", SCOPE_SCREEN, focus_pane,
     .argument = PANE_LIMITS},
    {"Results", "Alt+4", "Go to the buffers and expects", SCOPE_SCREEN, focus_pane, .argument = PANE_RESULTS},
    {"Errors", "Alt+5", "Go to the findings", SCOPE_SCREEN, focus_pane, .argument = PANE_ERRORS},
    {"Timings", "Alt+6", "Go to the times and the timeline", SCOPE_SCREEN, focus_pane, .argument = PANE_TIMINGS},
    {"Output", "Alt+O", "Show all that kernels printed", SCOPE_SCREEN, focus_pane, .argument = PANE_OUTPUT},
    {"Commands", "^P", "Find any action by name", SCOPE_ALWAYS, show_palette, .hint = "commands"},
    {"Help", "F1 Alt+H ?", "Show the keys and the plan lines", SCOPE_ALWAYS, focus_pane, PANE_HELP,
     .hint = "help"},

    {"Save", "^S", "Write the text to its file", SCOPE_SCREEN, save_file, .hint = "save", .heading = "Files"},
    {"Save as", "Alt+S", "Write the text to another file", SCOPE_SCREEN, save_file, .argument = true},
    {"Open", "^O", "Open a file or a snippet", SCOPE_SCREEN, ask_open, .hint = "open"},
    {"New", "Alt+N", "Start from an empty text", SCOPE_SCREEN, .handler = new_file},
    {"Reload", "Alt+E", "Take the file as it is on disk; undo goes back", SCOPE_SCREEN, .handler = reload_file},
    {"Recover", "Alt+U", "Look for unsaved work that was left behind", SCOPE_SCREEN, .handler = ask_recover},
    {"Quit", "^Q", "Leave, with a question if there is unsaved work", SCOPE_ALWAYS, quit, .hint = "quit"},

    {"Undo", "^Z", "Take back the last edit", SCOPE_FOCUS, travel_history, -1, .hint = "undo",
     .heading = "Editing"},
    {"Redo", "^Y", "Make an undone edit again", SCOPE_FOCUS, travel_history, .argument = 1},
    {"Cut", "^X", "Cut the selection, or the line", SCOPE_TEXT, copy_text, .argument = true},
    {"Copy", "^C", "Copy the selection, or the line", SCOPE_TEXT, .handler = copy_text},
    {"Paste", "^V", "Insert what was last cut or copied here", SCOPE_TEXT, .handler = paste_clipboard},
    {"Select all", "^A", "Select the whole text", SCOPE_TEXT, .handler = select_all},
    {"Start selecting", "^Space Alt+M", "Select by moving, as with Shift held", SCOPE_TEXT,
     .handler = start_selecting},
    {"Find", "^F", "Search as you type; a capital makes case count", SCOPE_SOURCE, ask_find, .hint = "find"},
    {"Find next", "^N F3", "Go to the next match", SCOPE_SOURCE, find_again, .argument = 1},
    {"Find previous", "Alt+P", "Go to the match before", SCOPE_SOURCE, find_again, .argument = -1},
    {"Replace", "^\\ Alt+R", "Replace matches, one by one or all", SCOPE_SOURCE, .handler = ask_replace},
    {"Go to", "^G", "Go to a line, or to an element among values", SCOPE_SCREEN, .handler = ask_line},
    {"Matching bracket", "^] Alt+J", "Jump to the bracket's partner", SCOPE_SOURCE, .handler = jump_to_bracket},
    {"Comment", "^/ Alt+/", "Comment the lines out, or back in", SCOPE_SOURCE, .handler = toggle_comment},
    {"Duplicate", "^D", "Repeat the line or the selected lines", SCOPE_SOURCE, .handler = duplicate_lines},
    {"Indent", "Tab", "Indent; elsewhere, the next field or pane", SCOPE_FOCUS, press_tab, .argument = 1},
    {"Unindent", "Shift+Tab", "Unindent; elsewhere, the field or pane before", SCOPE_FOCUS, press_tab,
     .argument = -1},
    {"Erase left", "Backspace", "Erase the character before the cursor", SCOPE_TEXT, erase_text,
     .argument = MOVE_LEFT},
    {"Erase right", "Delete", "Erase the character at the cursor", SCOPE_TEXT, erase_text,
     .argument = MOVE_RIGHT},
    {"Erase word left", "Alt+Backspace", "Erase the word before the cursor", SCOPE_TEXT, erase_text,
     .argument = MOVE_WORD_LEFT},
    {"Erase word right", "Alt+D Ctrl+Delete", "Erase the word after the cursor", SCOPE_TEXT, erase_text,
     .argument = MOVE_WORD_RIGHT},

    {"Enter", "Enter", "Start a line; elsewhere, open what is selected", SCOPE_FOCUS, press_enter,
     .heading = "Moving (with Shift, selecting)"},
    {"Back", "Esc", "Cancel, close, or return to the source", SCOPE_FOCUS, .handler = go_back},
    {"Left", "Left", "A character, field or buffer back", SCOPE_FOCUS, move_in_focus, .argument = MOVE_LEFT},
    {"Right", "Right", "A character, field or buffer on", SCOPE_FOCUS, move_in_focus, .argument = MOVE_RIGHT},
    {"Up", "Up", "A line up; in the form, the next value", SCOPE_FOCUS, move_in_focus, .argument = MOVE_UP},
    {"Down", "Down", "A line down; in the form, the value before", SCOPE_FOCUS, move_in_focus,
     .argument = MOVE_DOWN},
    {"Word left", "Alt+B Ctrl+Left Alt+Left", "A word back", SCOPE_FOCUS, move_in_focus,
     .argument = MOVE_WORD_LEFT},
    {"Word right", "Alt+F Ctrl+Right Alt+Right", "A word on", SCOPE_FOCUS, move_in_focus,
     .argument = MOVE_WORD_RIGHT},
    {"Line start", "Home Alt+,", "To the indent, then the first column", SCOPE_FOCUS, move_in_focus,
     .argument = MOVE_HOME},
    {"Line end", "End Alt+.", "To the end of the line", SCOPE_FOCUS, move_in_focus, .argument = MOVE_END},
    {"Page up", "PgUp Alt+V", "A page up; in the form, double", SCOPE_FOCUS, move_in_focus,
     .argument = MOVE_PAGE_UP},
    {"Page down", "PgDn Alt+Space", "A page down; in the form, halve", SCOPE_FOCUS, move_in_focus,
     .argument = MOVE_PAGE_DOWN},
    {"Top", "Alt+< Ctrl+Home", "To the start", SCOPE_FOCUS, move_in_focus, .argument = MOVE_TOP},
    {"Bottom", "Alt+> Ctrl+End", "To the end", SCOPE_FOCUS, move_in_focus, .argument = MOVE_BOTTOM},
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
