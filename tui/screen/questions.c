#include "tui/screen/questions.h"

#include "tui/screen/dialog.h"

// The listings have a link of their own, which may ask too.
static Client *asker(const App *app)
{
    Client *other = app->listings->client;
    return other && client_question(other, &(bool){0}) ? other : app->runs->client;
}

static void answer(App *app, Dialog *dialog, const Choice *choice G_GNUC_UNUSED)
{
    dialog->data = NULL;
    client_answer(asker(app), dialog_text(dialog));
}

// The dialog has closed with no answer.
static void give_up(void *data)
{
    const App *app = data;
    if (!app->quitting)
        client_stop(asker(app));
}

void questions_ask(App *app)
{
    bool is_secret;
    const char *question = asker(app) ? client_question(asker(app), &is_secret) : NULL;
    if (!question || app->dialog)
        return;
    Dialog *dialog = dialog_prompt(app, DIALOG_BOX, app->settings->via, "", answer);
    dialog->prose = g_strdup(question);
    dialog->is_secret = is_secret;
    dialog->data = app;
    dialog->free_data = give_up;
}
