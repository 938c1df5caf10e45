#include "tui/screen/questions.h"

#include "tui/screen/dialog.h"

static void answer(App *app, Dialog *dialog, const Choice *)
{
    dialog->data = NULL;
    client_answer(app->runs->client, dialog_text(dialog));
}

// The dialog has closed with no answer.
static void give_up(void *data)
{
    const App *app = data;
    if (!app->quitting)
        client_stop(app->runs->client);
}

void questions_ask(App *app)
{
    bool is_secret;
    const char *question = app->runs->client ? client_question(app->runs->client, &is_secret) : NULL;
    // A script may ask first, and turn the echo off after.
    if (question && app->dialog && app->dialog->accept == answer)
        app->dialog->is_secret |= is_secret;
    if (!question || app->dialog)
        return;
    Dialog *dialog = dialog_prompt(app, DIALOG_BOX, app->settings->via, "", answer);
    dialog->prose = g_strdup(question);
    dialog->is_secret = is_secret;
    dialog->data = app;
    dialog->free_data = give_up;
}
