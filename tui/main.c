#include "runtime/engine/roles.h"
#include "runtime/report/report.h"
#include "runtime/version.h"
#include "tui/batch.h"
#include "tui/doctor.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>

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
    if (!source) {
        bool missing = g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_NOENT);
        g_autofree char *cause =
            missing
                ? g_strdup_printf("there is no file or snippet named %s; `warpbox list` names the snippets",
                                  options->file)
                : g_strdup(error->message);
        return batch_refuse(options, cause);
    }
    if (options->command != COMMAND_SCREEN)
        return batch_report(options, options->command == COMMAND_RUN ? ACTION_RUN : ACTION_INFO, source);
    return batch_report(options, ACTION_LIVE, source);
}

static int carry_out(const Options *options)
{
    if (options->mistake)
        return batch_refuse(options, options->mistake);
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
        fprintf(stderr, "warpbox: cannot write the report: %s\n", g_strerror(errno));
        return EXIT_MISSING;
    }
    return status;
}
