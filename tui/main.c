#include "runtime/engine/roles.h"
#include "runtime/report/report.h"
#include "runtime/version.h"
#include "tui/batch.h"
#include "tui/batch_timing.h"
#include "tui/doctor.h"
#include "tui/marking.h"
#include "tui/screen/screen.h"
#include "tui/screen/terminal.h"

#include <errno.h>
#include <locale.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

static int print_text(const Options *options, const char *name, const char *prefix, const char *text)
{
    if (options->json)
        batch_print_object(name, json_string(text));
    else
        printf("%s%s\n", prefix, text);
    return EXIT_CLEAN;
}

static int work_on_source(const Options *options)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Source) source = options->file ? source_open(options->file, &error)
                                             : source_from_snippet(snippet_named(FIRST_SNIPPET));
    bool wants_screen = options->command == COMMAND_SCREEN && !options->json && !options->markdown;
    bool has_screen = wants_screen && terminal_is_there(g_strcmp0(options->file, "-") == 0);
    if (g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_NOENT)) {
        if (has_screen)
            return screen_main(options, source_new(options->file, ""));
        g_autofree char *hint = snippet_spelling_hint(options->file);
        g_autofree char *cause = g_strdup_printf("there is no file or snippet named %s%s%s", options->file,
                                                 *hint ? "." : "; `warpbox list` names the snippets", hint);
        return batch_refuse(options, cause);
    }
    if (error)
        return batch_refuse(options, error->message);
    if (has_screen)
        return screen_main(options, g_steal_pointer(&source));
    if (options->command == COMMAND_BENCH)
        return batch_bench(options, source);
    if (options->command == COMMAND_SWEEP)
        return batch_sweep(options, source);
    if (options->request->wants_ptx || options->request->wants_sass)
        return batch_listings(options, source);
    if (options->command != COMMAND_SCREEN)
        return batch_report(options, options_action(options), source);
    int status = batch_report(options, ACTION_LIVE, source);
    if (wants_screen)
        puts("\nThis is the report alone. For the screen, run warpbox in a terminal (with ssh, add -t).");
    return status;
}

static int carry_out(const Options *options)
{
    if (options->mistake)
        return batch_refuse(options, options->mistake);
    for (GStrv folder = options->lessons; folder && *folder; folder++) {
        g_autoptr(GError) error = NULL;
        if (!snippets_add_folder(*folder, &error)) {
            g_autofree char *cause = g_strconcat("the lessons cannot be read: ", error->message, NULL);
            return batch_refuse(options, cause);
        }
    }
    if (options->files)
        return marking_main(options);
    switch (options->command) {
    case COMMAND_HELP: {
        g_autofree char *help = options_help();
        return print_text(options, "help", "", g_strchomp(help));
    }
    case COMMAND_VERSION: return print_text(options, "version", "warpbox ", WARPBOX_VERSION);
    case COMMAND_LIST: return batch_list(options);
    case COMMAND_DOCTOR: return doctor_main(options->json);
    default: return work_on_source(options);
    }
}

int main(int argc, char **argv)
{
    RoleMain role = argc > 1 ? role_named(argv[1]) : NULL;
    if (role)
        return role(argc, argv);

    // Only the character set: numbers are read and written with a point in every locale.
    setlocale(LC_CTYPE, "");
    g_autoptr(Options) options = options_parse(argc, argv);
    int status = carry_out(options);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        int cause = errno;
        // A reader such as `head` that has had enough is nothing to complain of.
        struct pollfd output = {.fd = STDOUT_FILENO};
        if (poll(&output, 1, 0) < 1 || !(output.revents & POLLERR))
            fprintf(stderr, "warpbox: cannot write the report: %s\n", g_strerror(cause));
        return EXIT_MISSING;
    }
    return status;
}
