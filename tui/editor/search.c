#include "tui/editor/editor.h"

#include "runtime/report/request.h"

const char *search_within(const char *from, const char *end, const char *needle)
{
    size_t length = strlen(needle);
    if (!length || from >= end)
        return NULL;
    for (const char *letter = needle; *letter; letter++)
        if (g_ascii_isupper(*letter))
            return memmem(from, end - from, needle, length);
    for (; (size_t)(end - from) >= length; from++)
        if (g_ascii_tolower(*from) == *needle && g_ascii_strncasecmp(from, needle, length) == 0)
            return from;
    return NULL;
}

// The last match that begins before `limit`.
static const char *search_back(const char *from, const char *limit, const char *end, const char *needle)
{
    const char *last = NULL;
    for (const char *match; (match = search_within(from, end, needle)) && match < limit; from = match + 1)
        last = match;
    return last;
}

bool editor_find(Editor *editor, const char *needle, size_t start, bool backwards)
{
    const char *bytes = text_bytes(editor->text), *end = bytes + text_length(editor->text);
    const char *match = backwards ? search_back(bytes, bytes + start, end, needle)
                                  : search_within(bytes + start, end, needle);
    if (!match)
        match = backwards ? search_back(bytes, end, end, needle) : search_within(bytes, end, needle);
    if (match)
        editor_select(editor, match - bytes, match - bytes + strlen(needle));
    return match;
}

int editor_replace_all(Editor *editor, const Stretch *stretches, int stretch_count, const char *needle,
                       const char *replacement)
{
    const char *bytes = text_bytes(editor->text), *copied = bytes;
    g_autoptr(GString) result = g_string_new(NULL);
    int count = 0;
    for (const Stretch *stretch = stretches; stretch < stretches + stretch_count; stretch++) {
        const char *match;
        while ((match = search_within(MAX(copied, bytes + stretch->from), bytes + stretch->to, needle))) {
            g_string_append(g_string_append_len(result, copied, match - copied), replacement);
            copied = match + strlen(needle);
            count++;
            if (result->len + text_length(editor->text) - (copied - bytes) > MAX_SOURCE_BYTES)
                return -1;
        }
    }
    g_string_append(result, copied);
    editor_rewrite(editor, 0, text_length(editor->text), result->str);
    return count;
}
