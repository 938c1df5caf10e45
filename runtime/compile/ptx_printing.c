// However the blocks are laid out, a loop through a call has a branch from after it to a label before it.
#include "runtime/compile/ptx_printing.h"

#include <glib.h>

int ptx_printf_calls(const char *ptx)
{
    if (!strstr(ptx, "vprintf"))
        return 0;
    g_autoptr(GRegex) landmark = g_regex_new(
        "(?<![\\w$])(?:vprintf\\s*,|\\.entry|\\.func|brx\\.idx|bra(?:\\.uni)?\\s+([\\w$]+)|([\\w$]+):(?!:))",
        G_REGEX_RAW, 0, NULL);
    g_autoptr(GHashTable) calls_before = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int calls = 0;
    bool in_kernel = false;
    for (g_regex_match(landmark, ptx, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        void *before = NULL;
        if (parts[1] && parts[2]) {
            if (!g_hash_table_contains(calls_before, parts[2]))
                g_hash_table_insert(calls_before, g_strdup(parts[2]), GINT_TO_POINTER(calls));
        } else if (parts[1]) {
            if (g_hash_table_lookup_extended(calls_before, parts[1], NULL, &before) &&
                GPOINTER_TO_INT(before) < calls)
                return INT_MAX;
        } else if (*parts[0] == '.') {
            in_kernel = g_str_equal(parts[0], ".entry");
        } else if (*parts[0] == 'v' ? !in_kernel : calls > 0) {
            return INT_MAX;
        } else {
            calls += *parts[0] == 'v';
        }
    }
    return calls;
}
