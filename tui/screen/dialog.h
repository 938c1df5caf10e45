// Whatever takes the keys for a moment: a prompt, a list to pick from, or a question. Esc always cancels.
#pragma once

#include "tui/screen/app.h"
#include "tui/screen/input.h"

typedef enum {
    DIALOG_IN_BAR,  // on the last line, so that it hides nothing
    DIALOG_IN_PANE, // the focused pane draws the field, and the last line has the title
    DIALOG_BOX,
} DialogPlace;

typedef struct {
    char *label, *detail;
    const char *key; // a question's answer is also given by this key; a list only shows it
    const void *value;
} Choice;

// `choice` is NULL if there is none. The dialog is closed by then, and is freed afterwards unless the
// handler makes it app->dialog again.
typedef void (*DialogAccept)(App *app, Dialog *dialog, const Choice *choice);

struct Dialog {
    DialogPlace place;
    char *title;
    char *prose;    // what a box says above its field; such a box has no choices
    bool is_secret; // the field is not shown
    Editor *field;  // NULL for a question
    GPtrArray *choices;
    int selected, top;
    Area list; // where the choices were drawn
    DialogAccept accept;
    void (*typed)(App *app, Dialog *dialog);                         // the field has changed
    void (*complete)(Dialog *dialog, const Choice *choice);          // Tab
    void (*preview)(const Choice *choice, Sheet *sheet, int height); // with one, a list fills the screen
    guint64 typed_state;
    int number; // these are the opener's
    void *data;
    GDestroyNotify free_data;
};

// The text starts selected, so that typing replaces it.
Dialog *dialog_prompt(App *app, DialogPlace place, const char *title, const char *text, DialogAccept accept);
G_GNUC_PRINTF(4, 5)
Dialog *dialog_question(App *app, DialogPlace place, DialogAccept accept, const char *format, ...);
// A box whose choices `fill` makes anew from the text typed.
Dialog *dialog_list(App *app, const char *title, void (*fill)(App *, Dialog *), DialogAccept accept);
void dialog_add_choice(Dialog *dialog, const char *key, const char *label, const char *detail,
                       const void *value);
void dialog_free(Dialog *dialog);

const char *dialog_text(const Dialog *dialog);
// Whether `text` has each of the words typed, in any case.
bool dialog_matches(const Dialog *dialog, const char *text);

// For the open dialog.
void dialog_accept(App *app);
void dialog_complete(App *app);
void dialog_move(App *app, Motion motion, bool extend);
void dialog_answer(App *app, const char *character);
void dialog_mouse(App *app, const Input *mouse);
void dialog_notice_typing(App *app);

// Appends the field, and returns the column of its cursor in the row.
int dialog_add_field(const Dialog *dialog, Row *row);
// Draws all but a field that is in a pane. `bar` is the last line.
void dialog_draw(Dialog *dialog, Area bar);
