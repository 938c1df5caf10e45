#include "tests/program/programs.h"

Report *run_program_file(const char *path, RequestAction action)
{
    g_autofree char *source = NULL;
    g_assert_true(g_file_get_contents(path, &source, NULL, NULL));
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *folder = g_path_get_dirname(absolute);
    g_autofree char *name = g_path_get_basename(path);
    return report_for((Request){action, .name = name, .folder = folder, .source = source});
}
