#include "tui/options.h"

#include <getopt.h>
#include <math.h>

#include "runtime/source/axes.h"
#include "runtime/source/spelling.h"

static const struct {
    const char *name, *argument, *help;
    Command command;
} commands[] = {
    {"", "[FILE]", "open the screen; with no FILE, on a first snippet", COMMAND_SCREEN},
    {"run", "FILE", "run once and print the report; for several, a line each", COMMAND_RUN},
    {"check", "FILE", "run on the CPU device under every checker", COMMAND_CHECK},
    {"info", "FILE", "print the limits; run nothing", COMMAND_INFO},
    {"export", "FILE", "print it as a stand-alone program for nvcc", COMMAND_EXPORT},
    {"bench", "FILE", "time each launch carefully", COMMAND_BENCH},
    {"sweep", "FILE", "time it at each value of --block, --set and the like", COMMAND_SWEEP},
    {"list", "", "list the snippets", COMMAND_LIST},
    {"doctor", "", "say what was found, what is missing and how to get it", COMMAND_DOCTOR},
};

enum {
    DEVICE = 256,
    ARCH,
    GRID,
    BLOCK,
    SHARED,
    STREAM,
    LINE,
    SET,
    MAX_REGISTERS,
    PTX,
    SASS,
    TRACE,
    CSV,
    TIMEOUT,
    VIA,
    REPAIR,
    LESSONS,
    BRIEF,
    SAVE,
    MARKDOWN,
    JSON,
    VERSION
};

static const struct {
    int id; // a letter, if it has a short form
    const char *name, *argument, *help;
} flags[] = {
    {DEVICE, "device", "auto|cpu|N", "where kernels run; auto takes a GPU if one is usable"},
    {ARCH, "arch", "sm_86", "the architecture to compile for and take limits from"},
    {GRID, "grid", "SIZE", "replace the grid of every launch"},
    {BLOCK, "block", "SIZE", "replace the block of every launch"},
    {SHARED, "shared", "BYTES", "replace the dynamic shared memory of every launch"},
    {STREAM, "stream", "NAME", "replace the stream of every launch"},
    {LINE, "line", "N", "apply those four only to the launch on line N"},
    {SET, "set", "NAME=VALUE", "replace the value of a let or a macro"},
    {MAX_REGISTERS, "maxrregcount", "N", "let a thread have N registers at most"},
    {'I', NULL, "FOLDER", "look for headers there too"},
    {'D', NULL, "NAME[=VALUE]", "define a macro"},
    {'l', NULL, "LIBRARY", "link a program with that library"},
    {TIMEOUT, "timeout", "SECONDS",
     "stop a run that takes longer (default " G_STRINGIFY(DEFAULT_TIMEOUT_SECONDS) " on a GPU)"},
    {REPAIR, "repair", NULL, "mend the damage of a paste first; the file stays as it is"},
    {SAVE, "save", "BUFFER=FILE", "after run, write a buffer to a .npy or raw file"},
    {LESSONS, "lessons", "FOLDER", "add its .cu files to the snippets, as WARPBOX_LESSONS does"},
    {BRIEF, "brief", NULL, "print one line for the file, as run does for several"},
    {MARKDOWN, "markdown", NULL, "print the source and its report as a post for a forum"},
    {VIA, "via", "COMMAND", "compile and run at the far end of it, such as 'ssh gpubox'"},
    {PTX, "ptx", NULL, "with info, print the kernels' PTX"},
    {SASS, "sass", NULL, "with info, print their machine code"},
    {TRACE, "trace", "FILE", "with run, write the timeline there, for Perfetto"},
    {CSV, "csv", NULL, "with sweep, print CSV"},
    {JSON, "json", NULL, "print one JSON object and nothing else"},
    {'h', "help", NULL, "print this help"},
    {VERSION, "version", NULL, "print the version"},
};

G_GNUC_PRINTF(2, 3) static void complain(Options *options, const char *format, ...)
{
    if (options->mistake)
        return;
    va_list arguments;
    va_start(arguments, format);
    options->mistake = g_strdup_vprintf(format, arguments);
    va_end(arguments);
}

static void replace(char **text, const char *value)
{
    g_free(*text);
    *text = g_strdup(value);
}

static void append(GStrv *list, char *value)
{
    guint length = *list ? g_strv_length(*list) : 0;
    *list = g_renew(char *, *list, length + 2);
    (*list)[length] = value;
    (*list)[length + 1] = NULL;
}

static void take_flag(Options *options, int id, const char *value)
{
    Request *request = options->request;
    guint64 number = 0;
    char *rest = NULL;
    switch (id) {
    case DEVICE:
        if (!g_regex_match_simple("^(auto|cpu|[0-9]{1,4})$", value, G_REGEX_RAW, 0))
            complain(options, "--device takes auto, cpu or a GPU's number, not '%s'", value);
        replace(&request->device, value);
        break;
    case VIA: replace(&request->via, value); break;
    case ARCH: replace(&request->arch, value); break;
    case GRID: replace(&request->grid, value); break;
    case BLOCK: replace(&request->block, value); break;
    case SHARED: replace(&request->shared, value); break;
    case STREAM: replace(&request->stream, value); break;
    case LINE:
        if (!g_ascii_string_to_unsigned(value, 10, 1, G_MAXINT, &number, NULL))
            complain(options, "--line takes a line number, not '%s'", value);
        request->line = (int)number;
        break;
    case SET:
        if (!g_regex_match_simple("^[A-Za-z_]\\w*=.", value, G_REGEX_RAW, 0))
            complain(options, "--set takes NAME=VALUE, not '%s'", value);
        append(&request->settings, g_strdup(value));
        break;
    case 'I': append(&request->include_folders, g_canonicalize_filename(value, NULL)); break;
    case 'D': append(&request->defines, g_strdup(value)); break;
    case 'l':
        if (!g_regex_match_simple("^[\\w.+:-]+\\z", value, G_REGEX_RAW, 0))
            complain(options, "-l takes a library's name, such as z for libz.so, not '%s'", value);
        append(&request->libraries, g_strdup(value));
        break;
    case TIMEOUT:
        request->timeout = g_ascii_strtod(value, &rest);
        if (*rest || !(request->timeout > 0) || !isfinite(request->timeout))
            complain(options, "--timeout takes a number of seconds above 0, not '%s'", value);
        break;
    case REPAIR: request->repair = true; break;
    case LESSONS: append(&options->lessons, g_strdup(value)); break;
    case MARKDOWN: options->markdown = true; break;
    case SAVE:
        if (!g_regex_match_simple("^[^=]+=.", value, G_REGEX_RAW, 0))
            complain(options, "--save takes BUFFER=FILE, not '%s'", value);
        append(&options->saves, g_strdup(value));
        break;
    case MAX_REGISTERS: append(&request->axes, g_strconcat("maxrregcount=", value, NULL)); break;
    case PTX: request->wants_ptx = true; break;
    case SASS: request->wants_sass = true; break;
    case TRACE: options->trace = value; break;
    case CSV: options->csv = true; break;
    case BRIEF: options->brief = true; break;
    case 'h': options->command = COMMAND_HELP; break;
    case VERSION: options->command = COMMAND_VERSION; break;
    default: break;
    }
}

static void complain_of_flag(Options *options, const char *typed)
{
    g_auto(GStrv) names = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
        if (flags[i].name)
            append(&names, g_strconcat("--", flags[i].name, NULL));
    g_autofree char *slip = g_strndup(typed, strcspn(typed, "="));
    g_autofree char *hint = spelling_hint(slip, (const char *const *)names);
    complain(options, "there is no option %s%s%s", typed, *hint ? "." : "", hint);
}

static void complain_of_command(Options *options, const char *typed)
{
    const char *names[G_N_ELEMENTS(commands)] = {};
    for (size_t i = 1; i < G_N_ELEMENTS(commands); i++)
        names[i - 1] = commands[i].name;
    g_autofree char *hint = spelling_hint(typed, names);
    complain(options, "there is no command '%s'%s%s", typed, *hint ? "." : ", and the screen opens one file",
             hint);
}

static void take_flags(Options *options, int argc, char **argv)
{
    struct option long_forms[G_N_ELEMENTS(flags) + 1] = {}, *next = long_forms;
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
        if (flags[i].name)
            *next++ = (struct option){flags[i].name, flags[i].argument != NULL, NULL, flags[i].id};
    optind = 0;
    for (int id; (id = getopt_long(argc, argv, ":hI:D:l:", long_forms, NULL)) != -1;) {
        if (id == '?' && g_ascii_isgraph(optopt) && optopt < DEVICE)
            complain(options, "there is no option -%c", optopt);
        else if (id == '?')
            complain_of_flag(options, argv[optind - 1]);
        else if (id == ':')
            complain(options, "%s needs a value", argv[optind - 1]);
        else if (optarg && (!*optarg || g_str_has_prefix(optarg, "--")))
            complain(options, "%s needs a value", argv[optind - (optarg == argv[optind - 1] ? 2 : 1)]);
        else
            take_flag(options, id, optarg);
    }
}

static void take_words(Options *options, char **words)
{
    if (*words && g_str_equal(*words, "help") && !g_file_test(*words, G_FILE_TEST_IS_REGULAR)) {
        options->command = COMMAND_HELP;
        return;
    }
    size_t chosen = 0;
    for (size_t i = 1; *words && i < G_N_ELEMENTS(commands); i++)
        chosen = g_str_equal(*words, commands[i].name) ? i : chosen;
    options->command = commands[chosen].command;
    words += chosen > 0;
    if (*commands[chosen].argument && *words)
        options->file = *words++;
    else if (g_str_equal(commands[chosen].argument, "FILE"))
        complain(options, "%s needs a file, a snippet's name or -", commands[chosen].name);
    if ((options->command == COMMAND_RUN || options->command == COMMAND_CHECK) && options->file &&
        (*words || options->brief))
        options->files = words - 1;
    else if (options->brief)
        complain(options, "--brief goes with run or check");
    else if (*words && !chosen)
        complain_of_command(options, options->file);
    else if (*words)
        complain(options, "%s has no use for '%s'", commands[chosen].name, *words);
}

RequestAction options_action(const Options *options)
{
    switch (options->command) {
    case COMMAND_RUN: return ACTION_RUN;
    case COMMAND_CHECK: return ACTION_CHECK;
    case COMMAND_EXPORT: return ACTION_EXPORT;
    default: return ACTION_INFO;
    }
}

// For a sweep these options are lists of values.
static void take_axes(Request *request)
{
    const char *names[] = {"block", "grid", "shared"};
    char **lists[] = {&request->block, &request->grid, &request->shared};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        if (*lists[i])
            append(&request->axes, g_strconcat(names[i], "=", *lists[i], NULL));
        g_clear_pointer(lists[i], g_free);
    }
    g_auto(GStrv) settings = g_steal_pointer(&request->settings);
    for (GStrv setting = settings; setting && *setting; setting++) {
        bool varies = strchr(*setting, ',') || strstr(*setting, "..");
        append(varies ? &request->axes : &request->settings, g_strdup(*setting));
    }
}

static void take_register_limit(Options *options)
{
    Request *request = options->request;
    for (GStrv axis = request->axes; axis && *axis; axis++) {
        const char *value = strchr(*axis, '=') + 1;
        guint64 number = 0;
        if (!g_ascii_string_to_unsigned(value, 10, 1, MAX_REGISTERS_ASKED, &number, NULL))
            complain(options, "--maxrregcount takes a number from 1 to %d, not '%s'", MAX_REGISTERS_ASKED,
                     value);
        request->max_registers = (int)number;
    }
    g_clear_pointer(&request->axes, g_strfreev);
}

static void check_timing_flags(Options *options)
{
    bool wants_code = options->request->wants_ptx || options->request->wants_sass;
    if (wants_code && options->command != COMMAND_INFO)
        complain(options, "--ptx and --sass go with info");
    if (options->trace && (options->command != COMMAND_RUN || options->files))
        complain(options, "--trace goes with run, of one file");
    if (options->csv && (options->command != COMMAND_SWEEP || options->json))
        complain(options, "--csv goes with sweep, and not with --json");
    if (options->markdown && (wants_code || options->command == COMMAND_SWEEP))
        complain(options, "--markdown is not for a sweep or a listing");
}

Options *options_parse(int argc, char **argv)
{
    Options *options = g_new0(Options, 1);
    Request *request = options->request = request_new();
    for (int i = 1; i < argc; i++) {
        if (g_str_equal(argv[i], "--")) {
            request->arguments = g_strdupv(argv + i + 1);
            argv[argc = i] = NULL;
        }
    }
    // Looked for apart, so that a mistake next to it is still answered in JSON.
    options->json = g_strv_contains((const char *const *)argv, "--json");
    take_flags(options, argc, argv);
    g_auto(GStrv) folders =
        g_strsplit(g_getenv("WARPBOX_LESSONS") ? g_getenv("WARPBOX_LESSONS") : "", ":", -1);
    for (GStrv folder = folders; *folder; folder++)
        if (**folder)
            append(&options->lessons, g_strdup(*folder));
    if (options->command == COMMAND_SCREEN)
        take_words(options, argv + optind);
    if (options->saves && (options->command != COMMAND_RUN || options->files))
        complain(options, "--save goes with run, for one file");
    if (options->markdown && (options->json || options->files || options->command == COMMAND_EXPORT))
        complain(options, "--markdown is for one file's report, and not with --json");
    if (request->repair && options->command == COMMAND_SCREEN)
        complain(options, "--repair goes with a command such as run; the screen offers a repair by itself");
    check_timing_flags(options);
    if (options->command == COMMAND_SWEEP)
        take_axes(request);
    else
        take_register_limit(options);
    if (options->command != COMMAND_SWEEP && request->line && !request->grid && !request->block &&
        !request->shared && !request->stream)
        complain(options, "--line needs --grid, --block, --shared or --stream");
    return options;
}

void options_free(Options *options)
{
    request_free(options->request);
    g_strfreev(options->lessons);
    g_strfreev(options->saves);
    g_free(options->mistake);
    g_free(options);
}

char *options_help(void)
{
    GString *help = g_string_new("warpbox: a CUDA sandbox for the terminal\n\nUsage:\n");
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_autofree char *form = g_strjoin(" ", commands[i].name, commands[i].argument, NULL);
        g_string_append_printf(help, "  warpbox %-13s %s\n", g_strchug(form), commands[i].help);
    }
    g_string_append(help, "\nFILE is a .cu file, a snippet's name, or - for standard input.\n"
                          "Words after -- are the arguments of a program's main().\n\nOptions:\n");
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++) {
        const char letter[] = {(char)flags[i].id, '\0'};
        g_autofree char *form = g_strconcat(
            flags[i].name ? "--" : "-", flags[i].name ? flags[i].name : letter, " ", flags[i].argument, NULL);
        g_string_append_printf(help, "  %-21s %s\n", form, flags[i].help);
    }
    g_string_append(help, "\nFor sweep, values are lists and ranges: 64,128  1..8  32..1024+32  8..64x2\n");
    g_string_append(help,
                    "\nExit status: 0 clean; 1 an error finding, a failed expect or a program that failed;\n"
                    "2 bad usage or source that does not compile; 3 something is missing here.\n");
    return g_string_free(help, FALSE);
}

Request request_for(const Request *settings, RequestAction action, const Source *source, const char *text)
{
    Request request = *settings;
    request.action = action;
    request.name = source->name;
    request.folder = source->folder;
    request.source = (char *)text;
    return request;
}
