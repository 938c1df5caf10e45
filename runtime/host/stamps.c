#include "runtime/host/stamps.h"

#include <glib/gstdio.h>

void stamps_add_file(GString *stamps, const char *path)
{
    GStatBuf status = {};
    g_stat(path, &status);
    g_string_append_printf(stamps, "%ld %ld.%ld %s\n", (long)status.st_size, (long)status.st_mtim.tv_sec,
                           status.st_mtim.tv_nsec, path);
}

static void add_if_outside(GString *stamps, const char *path, const char *work_folder)
{
    if (g_path_is_absolute(path) && !g_str_has_prefix(path, work_folder))
        stamps_add_file(stamps, path);
}

void stamps_add_lines(GString *stamps, const char *paths, const char *work_folder)
{
    g_auto(GStrv) lines = g_strsplit(paths, "\n", -1);
    for (GStrv line = lines; *line; line++)
        add_if_outside(stamps, *line, work_folder);
}

void stamps_add_rule(GString *stamps, const char *rule_for_make, const char *work_folder)
{
    g_autoptr(GRegex) word = g_regex_new("(?:\\\\[ #]|[^\\s\\\\])+", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(word, rule_for_make, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *escaped = g_match_info_fetch(match, 0);
        g_autoptr(GString) path = g_string_new(escaped);
        g_string_replace(path, "\\", "", 0);
        g_string_replace(path, "$$", "$", 0);
        add_if_outside(stamps, path->str, work_folder);
    }
}

bool stamps_hold(const char *stamps)
{
    g_autoptr(GString) now = g_string_new(NULL);
    g_auto(GStrv) lines = g_strsplit(stamps ? stamps : "", "\n", -1);
    for (GStrv line = lines; *line; line++)
        if (strchr(*line, '/'))
            stamps_add_file(now, strchr(*line, '/'));
    return g_str_equal(now->str, stamps ? stamps : "");
}
