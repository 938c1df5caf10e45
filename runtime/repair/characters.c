// Characters that stand for others. Comments and literals keep theirs, unless the whole text was escaped.
#include "runtime/repair/passes.h"

#define ENTITY "&(lt|gt|amp|quot|apos|nbsp|#[0-9]{2,5}|#[xX][0-9a-fA-F]{2,4});"

static gboolean add_entity(const GMatchInfo *match, GString *out, void *)
{
    static const char *const names[] = {"<lt", ">gt", "&amp", "\"quot", "'apos", " nbsp"};
    g_autofree char *name = g_match_info_fetch(match, 1);
    bool is_hex = g_ascii_tolower(name[1]) == 'x';
    gunichar character =
        *name == '#' ? (gunichar)g_ascii_strtoull(name + 1 + is_hex, NULL, is_hex ? 16 : 10) : 0;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        character = g_str_equal(name, names[i] + 1) ? (gunichar)names[i][0] : character;
    if (character >= ' ' && g_unichar_validate(character))
        g_string_append_unichar(out, character);
    else
        g_string_append_printf(out, "&%s;", name);
    return FALSE;
}

void mend_entities(GString *text)
{
    enum { MOST_TIMES_ESCAPED = 3 };
    g_autoptr(GRegex) entity = pattern_new(ENTITY);
    for (int i = 0; i < MOST_TIMES_ESCAPED && g_regex_match(entity, text->str, 0, NULL); i++) {
        g_autofree char *code = code_alone(text->str);
        if (!g_regex_match(entity, code, 0, NULL))
            return;
        g_autofree char *plain = g_regex_replace_eval(entity, text->str, -1, 0, 0, add_entity, NULL, NULL);
        g_string_assign(text, plain);
    }
}

#define CURLY_DOUBLE "(?:\\xE2\\x80[\\x9C\\x9D\\x9E\\xB3])"
#define CURLY_SINGLE "(?:\\xE2\\x80[\\x98\\x99\\xB2])"

static gboolean add_straightened(const GMatchInfo *match, GString *out, void *)
{
    g_auto(GStrv) groups = g_match_info_fetch_all(match);
    if (!groups[1])
        g_string_append(out, groups[0]);
    else if (!groups[2])
        g_string_append_printf(out, "\"%s\"", groups[1]);
    else
        g_string_append_printf(out, "'%s'", groups[2]);
    return FALSE;
}

// The lexer cannot be asked, as it would find comments inside such a literal. Sound literals and comments are
// matched first, to be passed over.
void mend_quotes(GString *text)
{
    if (!strstr(text->str, "\xE2\x80"))
        return;
    g_autoptr(GRegex) literal =
        pattern_new("//.*|/\\*(?s:.*?)\\*/|\"(?:\\\\.|[^\"\\\\\\n])*+\"|'(?:\\\\.|[^'\\\\\\n]){1,4}'"
                    "|(?:\"|" CURLY_DOUBLE ")((?:\\\\.|[^\"\\\\\\n])*?)(?:\"|" CURLY_DOUBLE ")"
                    "|(?:'|" CURLY_SINGLE ")(\\\\?.)(?:'|" CURLY_SINGLE ")");
    g_autofree char *straight =
        g_regex_replace_eval(literal, text->str, -1, 0, 0, add_straightened, NULL, NULL);
    if (straight)
        g_string_assign(text, straight);
}

void mend_spaces(GString *text)
{
    replace_in_code(text, "\\xC2\\xA0|\\xE2\\x80[\\x80-\\x8A\\xAF]|\\xE3\\x80\\x80", " ");
    // A byte order mark is sound at the very start.
    replace_in_code(text, "\\xC2\\xAD|\\xE2\\x80[\\x8B-\\x8F]|\\xE2\\x81\\xA0|(?!\\A)\\xEF\\xBB\\xBF", "");
}

#define DASH "\\xE2\\x80[\\x93\\x94]"

void mend_signs(GString *text)
{
    static const char *const signs[][2] = {
        {"−", "-"},
        {"…", "..."},
        {"≤", "<="},
        {"≥", ">="},
        {"≠", "!="},
        {"«", "<<"},
        {"»", ">>"},
        {"∗", "*"},
        {"；", ";"},
        {"，", ","},
        {"（", "("},
        {"）", ")"},
        {"\\b0×(?=[0-9a-fA-F])", "0x"},
        // A blog makes the same dash of - and of --, so only what stands around it can tell.
        {"(?<=[\\w\\])])" DASH "(?=[ \\t]*[;),\\]])", "--"},
        {"(?<=[\\w\\])] )" DASH "(?= )|(?<=[\\w\\]])" DASH "(?=[\\w(>])|" DASH "(?=[0-9=])", "-"},
    };
    if (g_str_is_ascii(text->str))
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        replace_in_code(text, signs[i][0], signs[i][1]);
}
