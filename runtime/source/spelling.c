#include "runtime/source/spelling.h"

enum { LONGEST_WORD = 63 };

// Edits from one to the other, ignoring case; two letters swapped count as one.
static int distance(const char *a, int a_length, const char *b, int b_length)
{
    int cost[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (int i = 0; i <= a_length; i++) {
        for (int j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            int replaced = cost[i - 1][j - 1] + (g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]));
            int added = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
            cost[i][j] = MIN(replaced, added);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = MIN(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[a_length][b_length];
}

char *spelling_hint(const char *slip, const char *const *words)
{
    int length = (int)strnlen(slip, LONGEST_WORD);
    int best = (length + 1) / 3 + 1;
    const char *nearest = NULL;
    for (; *words; words++) {
        int its_length = (int)strnlen(*words, LONGEST_WORD);
        int edits = abs(length - its_length) < best ? distance(slip, length, *words, its_length) : best;
        if (edits < best && !g_str_equal(slip, *words)) {
            best = edits;
            nearest = *words;
        }
    }
    return nearest ? g_strdup_printf(" Did you mean `%s`?", nearest) : g_strdup("");
}

char *spelling_hint_among(const char *slip, const char *words, ...)
{
    g_auto(GStrv) listed = g_strsplit(words, " ", -1);
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    va_list tables;
    va_start(tables, words);
    for (GHashTable *table; (table = va_arg(tables, GHashTable *));) {
        GHashTableIter keys;
        void *key;
        for (g_hash_table_iter_init(&keys, table); g_hash_table_iter_next(&keys, &key, NULL);)
            g_ptr_array_add(all, key);
    }
    va_end(tables);
    for (GStrv word = listed; *word; word++)
        g_ptr_array_add(all, *word);
    g_ptr_array_add(all, NULL);
    return spelling_hint(slip, (const char *const *)all->pdata);
}
