#include "tui/screen/input.h"

#define ESC '\033'
#define PASTE_START "\033[200~"
#define PASTE_END "\033[201~"

enum { WITH_SHIFT = 1, WITH_ALT = 2, WITH_CTRL = 4 };

bool input_begins_paste(const char *bytes, size_t length)
{
    return length >= strlen(PASTE_START) && memcmp(bytes, PASTE_START, strlen(PASTE_START)) == 0;
}

bool input_ends_paste(const char *bytes, size_t length, size_t fresh)
{
    size_t tail = MIN(fresh + strlen(PASTE_END), length);
    return memmem(bytes + length - tail, tail, PASTE_END, strlen(PASTE_END));
}

static void name_key(Input *input, const char *name, int modifiers)
{
    if (!name)
        return;
    input->kind = INPUT_KEY;
    input->shift = modifiers & WITH_SHIFT;
    g_snprintf(input->name, sizeof input->name, "%s%s%s", modifiers & WITH_CTRL ? "Ctrl+" : "",
               modifiers & WITH_ALT ? "Alt+" : "", name);
}

static void name_byte(Input *input, char byte, int modifiers)
{
    static const char *const named[128] = {
        [0] = "^Space", ['\b'] = "Backspace", ['\t'] = "Tab",  ['\n'] = "Enter",     ['\r'] = "Enter",
        [ESC] = "Esc",  [0x1F] = "^/",        [' '] = "Space", [0x7F] = "Backspace",
    };
    const char control[] = {'^', (char)(byte + '@'), '\0'}, letter[] = {g_ascii_toupper(byte), '\0'};
    name_key(input, named[byte & 0x7F] ? named[byte & 0x7F] : byte < ' ' ? control : letter, modifiers);
}

static size_t decode_plain(const char *bytes, size_t length, bool overdue, Input *input)
{
    if (g_ascii_iscntrl(*bytes)) {
        name_byte(input, *bytes, 0);
        return 1;
    }
    gunichar character = g_utf8_get_char_validated(bytes, (gssize)length);
    if (character == (gunichar)-2 && !overdue)
        return 0;
    size_t used = g_unichar_validate(character) ? (size_t)(g_utf8_next_char(bytes) - bytes) : 1;
    input->kind = INPUT_CHARACTER;
    memcpy(input->name, bytes, used);
    return used;
}

static void decode_mouse(int button, int x, int y, Input *input)
{
    enum { SHIFT = 4, MODIFIERS = 4 | 8 | 16, DRAG = 32, WHEEL = 64 };
    switch (button & ~MODIFIERS) {
    case 0: input->mouse = MOUSE_PRESS; break;
    case DRAG: input->mouse = MOUSE_DRAG; break;
    case WHEEL: input->mouse = MOUSE_WHEEL_UP; break;
    case WHEEL + 1: input->mouse = MOUSE_WHEEL_DOWN; break;
    default: return;
    }
    input->kind = INPUT_MOUSE;
    input->shift = button & SHIFT;
    input->x = x - 1;
    input->y = y - 1;
}

// ESC, then [ or O, numbers with semicolons between them, and a final character.
static size_t decode_sequence(const char *bytes, size_t length, Input *input)
{
    static const char *const by_final[128] = {
        ['A'] = "Up", ['B'] = "Down", ['C'] = "Right", ['D'] = "Left", ['H'] = "Home", ['F'] = "End",
        ['P'] = "F1", ['Q'] = "F2",   ['R'] = "F3",    ['S'] = "F4",   ['Z'] = "Tab",
    };
    static const char *const by_number[] = {
        [1] = "Home", [3] = "Delete", [4] = "End", [5] = "PgUp", [6] = "PgDn", [7] = "Home",
        [8] = "End",  [11] = "F1",    [12] = "F2", [13] = "F3",  [14] = "F4",  [15] = "F5",
    };
    int numbers[3] = {}, count = 0;
    size_t at = 2;
    for (; at < length && bytes[at] >= '0' && bytes[at] <= '?'; at++) {
        if (bytes[at] == ';')
            count = MIN(count + 1, 2);
        else if (g_ascii_isdigit(bytes[at]))
            numbers[count] = MIN(numbers[count] * 10 + (bytes[at] - '0'), G_MAXINT16);
    }
    if (at == length)
        return 0;
    int final = bytes[at] & 0x7F, modifiers = MAX(numbers[1] - 1, 0) | (final == 'Z' ? WITH_SHIFT : 0);
    if (at == 2 && final == 'M' && bytes[1] == '[') { // the mouse, from a terminal without the newer form
        if (length < 6)
            return 0;
        decode_mouse((guchar)bytes[3] - ' ', (guchar)bytes[4] - ' ', (guchar)bytes[5] - ' ', input);
        return 6;
    }
    if (at == 2 && final == '[') { // a function key on the Linux console
        if (length < 4)
            return 0;
        name_key(input, (const char[]){'F', (char)(bytes[3] - 'A' + '1'), '\0'}, 0);
        return 4;
    }
    if (bytes[2] == '<' && final == 'M')
        decode_mouse(numbers[0], numbers[1], numbers[2], input);
    else if (final == '~' && numbers[0] < (int)G_N_ELEMENTS(by_number))
        name_key(input, by_number[numbers[0]], modifiers);
    else
        name_key(input, by_final[final], modifiers);
    return at + 1;
}

static size_t decode_paste(const char *bytes, size_t length, bool overdue, Input *input)
{
    const char *end = memmem(bytes, length, PASTE_END, strlen(PASTE_END));
    if (!end && !overdue)
        return 0;
    input->kind = INPUT_PASTE;
    input->pasted = bytes + strlen(PASTE_START);
    input->pasted_length = (end ? end : bytes + length) - input->pasted;
    return end ? (size_t)(end - bytes) + strlen(PASTE_END) : length;
}

size_t input_decode(const char *bytes, size_t length, bool overdue, Input *input)
{
    *input = (Input){};
    if (length == 0)
        return 0;
    if (*bytes != ESC || (length == 1 ? overdue : bytes[1] == ESC || bytes[1] & 0x80))
        return decode_plain(bytes, length, overdue, input);
    if (length == 1)
        return 0;
    if (input_begins_paste(bytes, length))
        return decode_paste(bytes, length, overdue, input);
    if (bytes[1] == '[' || bytes[1] == 'O') {
        size_t used = decode_sequence(bytes, length, input);
        return used || !overdue ? used : length;
    }
    // No key is Alt with a control character, so that is Esc and then the key, typed fast.
    if (g_ascii_iscntrl(bytes[1]) && bytes[1] != 0x7F)
        return decode_plain(bytes, length, overdue, input);
    name_byte(input, bytes[1], WITH_ALT);
    return 2;
}
