// Copies a post or an exported program to the clipboard.
#include "tui/options.h"
#include "tui/screen/commands.h"
#include "tui/screen/terminal.h"
#include "tui/view/markdown.h"

static void copy(App *app, const char *what, const char *text, const char *option)
{
    g_free(app->clipboard);
    app->clipboard = g_strdup(text);
    if (terminal_copy(text))
        app_say(app, STYLE_GOOD, "Copied %s. If your terminal refuses that, use `warpbox %s`.", what, option);
    else
        app_say(app, STYLE_WARNING, "That is too long for a terminal's clipboard: use `warpbox %s`.", option);
}

void copy_post(App *app, int)
{
    if (app->runs->busy || !app->runs->findings ||
        app->submitted_state != text_state(app_source(app)->text)) {
        app_say(app, STYLE_PLAIN, "Wait for this run to end, so that the post has its results.");
        return;
    }
    Request request =
        request_for(app->settings, ACTION_RUN, app->document->source, text_bytes(app_source(app)->text));
    g_autofree char *post = markdown_post(&request, app->runs->findings);
    copy(app,
         app->runs->findings->ran ? "a post for a forum" : "a post, without results as this text has not run",
         post, "run --markdown");
}

void copy_program(App *app, int)
{
    app_submit(app, ACTION_EXPORT);
    app->awaits_export = true;
}

void notice_export(App *app)
{
    const Report *report = app->runs->newest;
    if (!app->awaits_export || app->runs->busy || !report)
        return;
    if (report->exported && report->exit_status <= EXIT_FINDING) {
        copy(app, "a whole program", report->exported, "export");
        app_submit_edit(app);
    } else {
        app_say(app, STYLE_ERROR, "✗ Nothing was copied: Errors says why.");
    }
    app->awaits_export = false;
}
