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
        int edits = distance(slip, length, *words, (int)strnlen(*words, LONGEST_WORD));
        if (edits < best && !g_str_equal(slip, *words)) {
            best = edits;
            nearest = *words;
        }
    }
    return nearest ? g_strdup_printf(" Did you mean `%s`?", nearest) : g_strdup("");
}
