#include "tui/view/difference.h"

// Past this many pairs of lines, the part that differs shows as replaced whole.
enum { LARGEST_TABLE = 16 << 20 };

static guint *fingerprints(GStrv code, bool are_alike)
{
    g_autoptr(GRegex) numbers = g_regex_new(
        "(?:%[a-z]+|\\bU?[RPB]|\\$L__\\w+?|\\.L_x_)\\K\\d[\\d_]*\\b|\\.reuse", G_REGEX_RAW, 0, NULL);
    guint *prints = g_new0(guint, g_strv_length(code) + 1);
    for (int i = 0; !are_alike && code[i]; i++) {
        g_autofree char *plain = g_regex_replace_literal(numbers, code[i], -1, 0, "", 0, NULL);
        prints[i] = g_str_hash(plain);
    }
    return prints;
}

static void pair(GArray *pairings, int before, int now)
{
    g_array_append_vals(pairings, &(Pairing){before, now}, 1);
}

// By the longest common subsequence of the lines from `first` on.
static void pair_middle(GArray *pairings, const guint *before, const guint *now, int first, int rows,
                        int columns)
{
    size_t stride = (size_t)columns + 1, cells = (rows + 1) * stride;
    g_autofree guint16 *common = cells <= LARGEST_TABLE ? g_new0(guint16, cells) : NULL;
    before += first;
    now += first;
    for (int i = rows; common && i-- > 0;)
        for (int k = columns; k-- > 0;)
            common[i * stride + k] = before[i] == now[k]
                                         ? common[(i + 1) * stride + k + 1] + 1
                                         : MAX(common[(i + 1) * stride + k], common[i * stride + k + 1]);
    for (int i = 0, k = 0; i < rows || k < columns;) {
        if (common && i < rows && k < columns && before[i] == now[k])
            pair(pairings, first + i++, first + k++);
        else if (i < rows &&
                 (k == columns || !common || common[(i + 1) * stride + k] >= common[i * stride + k + 1]))
            pair(pairings, first + i++, -1);
        else
            pair(pairings, -1, first + k++);
    }
}

GArray *code_difference(GStrv before, GStrv now)
{
    g_autofree guint *old = fingerprints(before, before == now);
    g_autofree guint *new = fingerprints(now, before == now);
    int old_count = (int)g_strv_length(before), new_count = (int)g_strv_length(now), head = 0, tail = 0;
    GArray *pairings = g_array_new(FALSE, FALSE, sizeof(Pairing));
    for (; head < MIN(old_count, new_count) && old[head] == new[head]; head++)
        pair(pairings, head, head);
    while (head + tail < MIN(old_count, new_count) && old[old_count - 1 - tail] == new[new_count - 1 - tail])
        tail++;
    pair_middle(pairings, old, new, head, old_count - head - tail, new_count - head - tail);
    for (; tail > 0; tail--)
        pair(pairings, old_count - tail, new_count - tail);
    return pairings;
}
