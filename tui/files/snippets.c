#include "tui/files/snippets.h"

#include "runtime/embedded.h"
#include "runtime/report/record.h"
#include "runtime/source/spelling.h"
#include "tui/files/source.h"

static GPtrArray *all;
static int teachers_count;

static Snippet *snippet_from(const char *path, const char *text)
{
    g_autofree char *folder = g_path_get_dirname(path), *file = g_filename_display_basename(path);
    size_t place = strspn(file, "0123456789");
    const char *name = place && file[place] == '-' ? file + place + 1 : file;
    g_autofree char *first_line = g_utf8_make_valid(text, (gssize)strcspn(text, "\r\n"));
    const char *comment = strstr(first_line, "// "), *colon = comment ? strstr(comment, ": ") : NULL;
    Snippet snippet = {.name = g_strndup(name, strlen(name) - strlen(".cu")),
                       .group = g_filename_display_basename(folder),
                       .summary = g_strdup(colon     ? colon + 2
                                           : comment ? comment + 3
                                                     : ""),
                       .text = text};
    return g_memdup2(&snippet, sizeof snippet);
}

const GPtrArray *snippets(void)
{
    if (all)
        return all;
    all = g_ptr_array_new();
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        if (g_str_has_prefix(file->path, "snippets/") && g_str_has_suffix(file->path, ".cu"))
            g_ptr_array_add(all, snippet_from(file->path, file->text));
    return all;
}

const Snippet *snippet_named(const char *name)
{
    EACH (Snippet, snippet, snippets())
        if (g_str_equal(snippet->name, name))
            return snippet;
    return NULL;
}

// So that 9-a.cu comes before 10-b.cu.
static int compare_paths(const void *first, const void *second)
{
    return strverscmp(*(char *const *)first, *(char *const *)second);
}

bool snippets_add_folder(const char *folder, GError **error)
{
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
    g_autoptr(GDir) entries = g_dir_open(absolute, 0, error);
    if (!entries)
        return false;
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(entries));)
        if (g_str_has_suffix(name, ".cu") && *name != '.')
            g_ptr_array_add(paths, g_build_filename(absolute, name, NULL));
    g_ptr_array_sort(paths, compare_paths);
    snippets();
    EACH (char, path, paths) {
        if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
            continue;
        g_autoptr(Source) source = source_read(path, error);
        if (!source)
            return false;
        Snippet *snippet = snippet_from(path, g_steal_pointer(&source->text));
        snippet->folder = g_strdup(absolute);
        g_ptr_array_insert(all, teachers_count++, snippet);
    }
    return true;
}

char *snippet_spelling_hint(const char *slip)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    EACH (Snippet, snippet, snippets())
        g_ptr_array_add(names, snippet->name);
    g_ptr_array_add(names, NULL);
    return spelling_hint(slip, (const char *const *)names->pdata);
}
