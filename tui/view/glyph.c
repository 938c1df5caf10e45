#include "tui/view/glyph.h"

#include <wchar.h>

enum { CONTROL_PICTURES = 0x2400, DELETE_PICTURE = 0x2421, REPLACEMENT = 0xFFFD, NO_BREAK_SPACE = 0xA0 };

gunichar character_read(const char **at, const char *end)
{
    gunichar character = (guchar) * *at;
    gunichar decoded = character < 0x80 ? character : g_utf8_get_char_validated(*at, end - *at);
    if (!g_unichar_validate(decoded)) {
        (*at)++;
        return character;
    }
    *at = g_utf8_next_char(*at);
    return decoded;
}

gunichar character_made_visible(gunichar character)
{
    if (character < ' ')
        return CONTROL_PICTURES + character;
    if (character <= 0x7F)
        return character == 0x7F ? DELETE_PICTURE : character;
    return g_unichar_isprint(character) ? character : REPLACEMENT;
}

void text_append_visible(GString *out, const char *text, size_t length, bool for_terminal)
{
    for (const char *at = text, *end = at + length; at < end;) {
        gunichar character = character_read(&at, end);
        if (character == '\n' || character == '\t')
            g_string_append_c(out, (char)character);
        else if (character != '\r' || at == end || *at != '\n')
            g_string_append_unichar(out, for_terminal ? glyph_for(character).code
                                                      : character_made_visible(character));
    }
}

static gunichar ascii_for(gunichar character)
{
    static const char symbols[] = "─│┌┐└┘├┤┬┴┼▁▂▃▄▅▆▇█▒░▕┃✓✗●·…×µ◀▲▸‹›↑↓←→▀";
    static const char ascii[] = "-|+++++++++_.,:-=##=.|#+x*-~xu<^><>^v<>\"";
    const char *found = g_utf8_strchr(symbols, -1, character);
    if (found)
        return ascii[g_utf8_pointer_to_offset(symbols, found)];
    return character == NO_BREAK_SPACE ? ' ' : '?';
}

Glyph glyph_for(gunichar character)
{
    character = character_made_visible(character);
    if (character < 0x80)
        return (Glyph){.code = character, .width = 1};
    if (!g_get_charset(NULL))
        return (Glyph){.code = ascii_for(character), .width = 1};
    int width = wcwidth((wchar_t)character);
    return width < 0 ? (Glyph){.code = REPLACEMENT, .width = 1} : (Glyph){.code = character, .width = width};
}
