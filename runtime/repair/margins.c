// What a page puts around code: a reply's marks, fences with prose outside them, and line numbers.
#include "runtime/repair/passes.h"

enum { FEWEST_NUMBERED_LINES = 3 };

static bool is_blank(const char *line)
{
    return !line[strspn(line, " \t\r")];
}

static void drop_start(char *line, size_t length)
{
    memmove(line, line + length, strlen(line + length) + 1);
}

static void join_into(GString *text, GStrv lines)
{
    g_autofree char *joined = g_strjoinv("\n", lines);
    g_string_assign(text, joined);
}

void mend_quoting(GString *text)
{
    if (text->str[strspn(text->str, " \t\r\n")] != '>')
        return;
    g_auto(GStrv) lines = g_strsplit(text->str, "\n", -1);
    for (GStrv line = lines; *line; line++) {
        size_t indent = strspn(*line, " ");
        if (!is_blank(*line) && (*line)[indent] != '>')
            return;
        if (!is_blank(*line))
            drop_start(*line, indent + 1 + ((*line)[indent + 1] == ' '));
    }
    join_into(text, lines);
}

#define FENCE "^[ \\t]*(```+|~~~+)[ \\t]*[\\w+#-]*[ \\t]*(?=\\r?$)"

// Prose around the fences becomes comments, so that none of it is lost.
static void take_fences_off(GString *text)
{
    g_autoptr(GRegex) fence = pattern_new(FENCE);
    if (!g_regex_match(fence, text->str, 0, NULL))
        return;
    g_auto(GStrv) lines = g_strsplit(text->str, "\n", -1);
    int count = 0;
    bool holds_code = false;
    for (GStrv line = lines; *line; line++) {
        count += g_regex_match(fence, *line, 0, NULL);
        holds_code = holds_code || (count % 2 && strchr(*line, '{'));
    }
    // A pair within a comment is the comment's own business.
    g_autofree char *code = code_alone(text->str);
    bool has_prose = count % 2 == 0 && holds_code, inside = false;
    if (!g_regex_match(fence, code, 0, NULL))
        return;
    for (GStrv line = lines; *line; line++) {
        if (g_regex_match(fence, *line, 0, NULL)) {
            inside = !inside;
            drop_start(*line, strcspn(*line, "\r"));
        } else if (has_prose && !inside && !is_blank(*line) && !g_str_has_prefix(*line, "//")) {
            g_autofree char *prose = *line;
            *line = g_strconcat("// ", prose, NULL);
        }
    }
    join_into(text, lines);
}

void mend_fences(GString *text)
{
    take_fences_off(text);
    replace_in_code(text,
                    "^[ \\t]*(\\[code(box)?(=\\w+)?\\](?![ \\t]*[(=])|(<(pre|code)( "
                    "[^>\\n]*)?>)+)|\\[/code(box)?\\]|(</(pre|code)>)+|\\A\\s*\\K`+|`+(?=\\s*\\z)",
                    "");
}

// The length of the line's number with what sets it off, or 0 if it has not that number.
static size_t number_length(const char *line, guint64 *number)
{
    const char *digits = line + strspn(line, " \t");
    char *end;
    if (!g_ascii_isdigit(*digits))
        return 0;
    *number = g_ascii_strtoull(digits, &end, 10);
    end += g_str_has_prefix(end, " |") ? 2 : *end && strchr(".:)|", *end);
    return end - line + (*end == ' ' || *end == '\t');
}

// Numbers that count up, before nearly every line or in a column of their own that was copied first.
void mend_line_numbers(GString *text)
{
    g_auto(GStrv) lines = g_strsplit(text->str, "\n", -1);
    g_autofree size_t *lengths = g_new0(size_t, g_strv_length(lines) + 1);
    guint64 last = 0, number = 0;
    int numbered = 0, others = 0, leading = 0;
    for (int i = 0; lines[i]; i++) {
        size_t length = number_length(lines[i], &number);
        if (length && (!numbered || number == last + 1)) {
            lengths[i] = length;
            last = number;
            numbered++;
            leading += !others && is_blank(lines[i] + length);
        } else {
            others += !is_blank(lines[i]) && !g_str_has_prefix(lines[i], "//");
        }
    }
    bool is_column = leading >= FEWEST_NUMBERED_LINES && leading == numbered;
    if (numbered < FEWEST_NUMBERED_LINES || (!is_column && others * 4 > numbered))
        return;
    for (int i = 0; lines[i]; i++)
        drop_start(lines[i], lengths[i]);
    join_into(text, lines);
}
