// One table gives every action its name, keys and help. The key bar, the palette, the help page and the
// table in docs/screen.md all come from it.
#pragma once

#include "runtime/report/wording.h"
#include "tui/screen/app.h"
#include "tui/screen/input.h"

// Where an action's keys work. From the palette, one that needs the source moves the focus there.
typedef enum {
    SCOPE_ALWAYS, // closes any dialog first
    SCOPE_SCREEN, // not in a dialog
    SCOPE_SOURCE,
    SCOPE_TEXT,  // in the source and in a prompt
    SCOPE_FOCUS, // whatever has the focus gives it its meaning
} Scope;

typedef void (*Handler)(App *app, int argument);

typedef struct {
    const char *name;
    const char *keys; // with spaces between; a plain character works where it would not be typed
    const char *help;
    Handler handler;
    Scope scope;
    int argument;
    const char *hint;                // a word for the key bar
    bool (*applies)(const App *app); // NULL for always
    const char *heading;             // of the group that this action begins
} Action;

// Ended by one with no name. Of those that share a key, the first that is available takes it.
extern const Action actions[];

bool action_is_available(const App *app, const Action *action);
Words action_first_key(const Action *action);
// The first key of the first action with this handler, for messages.
Words action_key(Handler handler);
void action_perform(App *app, const Action *action, bool shift);

void app_handle_input(App *app, const Input *input);
