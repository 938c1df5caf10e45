#include "tui/files/snippets.h"

#include "runtime/embedded.h"
#include "runtime/report/record.h"

static Snippet *snippet_from(const EmbeddedFile *file)
{
    Snippet *snippet = g_new0(Snippet, 1);
    snippet->name = g_path_get_basename(file->path);
    *strrchr(snippet->name, '.') = '\0';
    g_autofree char *first_line = g_strndup(file->text, strcspn(file->text, "\n"));
    const char *colon = strstr(first_line, ": ");
    snippet->summary = g_strdup(colon ? colon + 2 : "");
    snippet->text = file->text;
    return snippet;
}

const GPtrArray *snippets(void)
{
    static GPtrArray *all;
    if (all)
        return all;
    all = g_ptr_array_new();
    for (const EmbeddedFile *file = embedded_files; file->path; file++) {
        if (g_str_has_prefix(file->path, "snippets/") && g_str_has_suffix(file->path, ".cu")) {
            Snippet *snippet = snippet_from(file);
            g_ptr_array_insert(all, g_str_equal(snippet->name, FIRST_SNIPPET) ? 0 : -1, snippet);
        }
    }
    return all;
}

const Snippet *snippet_named(const char *name)
{
    EACH (Snippet, snippet, snippets())
        if (g_str_equal(snippet->name, name))
            return snippet;
    return NULL;
}
