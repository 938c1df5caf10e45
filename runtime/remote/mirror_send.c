#include <glib/gstdio.h>
#include <stdlib.h>

#include "runtime/compile/options.h"
#include "runtime/remote/mirror.h"
#include "runtime/remote/mirror_record.h"
#include "runtime/report/wording.h"
#include "runtime/source/unit.h"

static void make_real(char **folder)
{
    char *real = realpath(*folder, NULL);
    if (real) {
        g_free(*folder);
        *folder = real;
    }
}

static void add_data_file(GPtrArray *paths, const Request *request, const char *name)
{
    g_autofree char *path = g_canonicalize_filename(name, request->folder);
    if (!g_path_is_absolute(name) && g_file_test(path, G_FILE_TEST_IS_REGULAR))
        g_ptr_array_add(paths, g_steal_pointer(&path));
}

// What a program will open cannot be known, so it gets what its strings and arguments name in its own folder.
static void add_program_files(GPtrArray *paths, const Request *request, const Unit *unit)
{
    const Outline *outline = unit->source->outline;
    for (int at = 0; at < outline->count; at++) {
        g_autofree char *name =
            outline->code[at].kind == TOKEN_STRING ? included_name(&outline->code[at]) : NULL;
        bool is_hidden_or_above = name && g_regex_match_simple("(^|/)\\.[^/]", name, G_REGEX_RAW, 0);
        if (name && !is_hidden_or_above)
            add_data_file(paths, request, name);
    }
    for (GStrv argument = request->arguments; argument && *argument; argument++)
        add_data_file(paths, request, *argument);
}

static GPtrArray *files_needed(const Request *request)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Plan) plan = plan_parse(request->source, strlen(request->source));
    CompileOptions options = compile_options_read(plan, request, plan->findings);
    g_autoptr(Unit) unit = unit_load(request, options.include_folders);
    compile_options_clear(&options);
    EACH (char, path, unit->header_paths)
        g_ptr_array_add(paths, g_strdup(path));
    EACH (Step, step, plan->steps)
        if (step->file)
            add_data_file(paths, request, step->file);
    if (!plan->has_lines && request->action != ACTION_INFO && request->action != ACTION_LIVE)
        add_program_files(paths, request, unit);
    return paths;
}

// Takes the stamp. Returns whether the mirror lacks that version.
static bool is_news(GHashTable *sent, GHashTable *wanted, const char *path, char *stamp)
{
    bool changed =
        g_strcmp0(g_hash_table_lookup(sent, path), stamp) != 0 && !g_hash_table_contains(wanted, path);
    g_hash_table_insert(wanted, g_strdup(path), stamp);
    return changed;
}

static bool add_update(GPtrArray *messages, GHashTable *sent, GHashTable *wanted, char *path, GError **error)
{
    g_autofree char *real = realpath(path, NULL);
    GStatBuf status;
    if (!real || g_stat(real, &status) != 0)
        return true; // it has just gone, and the engine will say so
    if (!g_str_equal(real, path) && is_news(sent, wanted, path, g_strdup(real)))
        g_ptr_array_add(messages,
                        message_new("file", 0, &mirror_entry_type, &(MirrorEntry){path, .target = real}));
    char *stamp = g_strdup_printf("%ld %ld %ld.%ld", (long)status.st_ino, (long)status.st_size,
                                  (long)status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
    if (!is_news(sent, wanted, real, stamp))
        return true;
    if (status.st_size > MAX_MIRRORED_BYTES) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED,
                    "%s is %s, and --via sends files of up to %s. Copy it to the far machine, and "
                    "name it by its absolute path there.",
                    path, byte_size(status.st_size).text, byte_size(MAX_MIRRORED_BYTES).text);
        return false;
    }
    char *bytes;
    gsize size;
    if (!g_file_get_contents(real, &bytes, &size, error))
        return false;
    g_autoptr(GBytes) contents = g_bytes_new_take(bytes, size);
    Message *message = message_new("file", 0, &mirror_entry_type, &(MirrorEntry){.path = real});
    message_attach(message, contents);
    g_ptr_array_add(messages, message);
    return true;
}

void mirror_place(Request *request)
{
    make_real(&request->folder);
    for (GStrv folder = request->include_folders; folder && *folder; folder++)
        make_real(folder);
}

GPtrArray *mirror_updates(Request *request, GHashTable *sent, GError **error)
{
    mirror_place(request);
    g_autoptr(GPtrArray) messages = g_ptr_array_new_with_free_func((GDestroyNotify)message_free);
    g_autoptr(GHashTable) wanted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GPtrArray) paths = files_needed(request);
    EACH (char, path, paths)
        if (!add_update(messages, sent, wanted, path, error))
            return NULL;
    // First, so that an old link is gone before a file takes its place.
    g_autofree GStrv all = (GStrv)g_hash_table_get_keys_as_array(wanted, NULL);
    g_ptr_array_insert(messages, 0,
                       message_new("files", 0, &mirror_entry_type, &(MirrorEntry){.paths = all}));
    g_hash_table_remove_all(sent);
    for (GStrv path = all; *path; path++)
        g_hash_table_insert(sent, g_strdup(*path), g_strdup(g_hash_table_lookup(wanted, *path)));
    return g_steal_pointer(&messages);
}
