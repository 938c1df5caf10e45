#include "tui/doctor.h"

#include <langinfo.h>
#include <locale.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "runtime/compile/survey.h"

// Last, as it defines macros with everyday names.
#include <term.h>

enum { LEAST_COLUMNS = 80, LEAST_ROWS = 24 };

static void add_terminal(Survey *survey)
{
    const char *name = g_getenv("TERM");
    int status;
    if (!name || setupterm(name, STDOUT_FILENO, &status) != 0 || !tigetstr("cup")) {
        survey_add(survey, "terminal", "Set TERM to your terminal's name, such as xterm-256color.",
                   "TERM=%s cannot show the screen; the batch commands work", name ? name : "");
        return;
    }
    (void)setlocale(LC_CTYPE, "");
    g_autoptr(GString) detail = g_string_new(name);
    int colours = tigetnum("colors");
    if (colours > 0)
        g_string_append_printf(detail, ", %d colours", colours);
    bool utf8 = g_str_equal(nl_langinfo(CODESET), "UTF-8");
    g_string_append(detail, utf8 ? ", UTF-8" : ", ASCII (LANG=C.UTF-8 gives finer lines and charts)");
    struct winsize size;
    bool measured = ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col;
    if (measured)
        g_string_append_printf(detail, ", %dx%d", size.ws_col, size.ws_row);
    bool cramped = measured && (size.ws_col < LEAST_COLUMNS || size.ws_row < LEAST_ROWS);
    survey_add(survey, "terminal", cramped ? "Make the window 80x24 or larger." : NULL, "%s", detail->str);
}

static void print_text(const Survey *survey)
{
    printf("warpbox %s\n", survey->version);
    EACH (Part, part, survey->parts) {
        const char *fault = part->required ? "MISSING" : "note";
        printf("%-8s %-10s %s\n", part->ok ? "ok" : fault, part->name, part->detail);
        if (part->advice)
            printf("%-8s %-10s %s\n", "", "", part->advice);
    }
    puts(survey->exit_status ? "warpbox cannot work here yet." : "warpbox can work here.");
}

int doctor_main(bool json)
{
    g_autoptr(Survey) survey = survey_machine();
    add_terminal(survey);
    if (json) {
        json_t *object = record_to_json(&survey_type, survey);
        json_dumpf(object, stdout, JSON_COMPACT);
        putchar('\n');
        json_decref(object);
    } else {
        print_text(survey);
    }
    return survey->exit_status;
}
