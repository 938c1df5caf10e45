#include "runtime/cpu/ptx/scanner.h"

static const char *after_blanks(const char *at)
{
    for (;;) {
        if (g_ascii_isspace(*at)) {
            at++;
        } else if (at[0] == '/' && at[1] == '/') {
            at += strcspn(at, "\n");
        } else if (at[0] == '/' && at[1] == '*') {
            const char *close = strstr(at + 2, "*/");
            at = close ? close + 2 : at + strlen(at);
        } else {
            return at;
        }
    }
}

static bool is_word_character(char c)
{
    return g_ascii_isalnum(c) || c == '_' || c == '$' || c == '%' || c == '.';
}

static const char *after_string(const char *start)
{
    const char *at = start + 1;
    while (*at && *at != '"')
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return *at ? at + 1 : at;
}

// A directive ends at the next dot, as in ".reg.b16". An opcode keeps its dots and its "::".
static const char *after_word(const char *start)
{
    bool decimal = g_ascii_isdigit(start[0]) && !(start[1] && strchr("xXfFdD", start[1]));
    const char *at = start + 1;
    for (;;) {
        bool exponent_sign = decimal && (*at == '-' || *at == '+') && g_ascii_tolower(at[-1]) == 'e';
        if (at[0] == ':' && at[1] == ':')
            at += 2;
        else if (exponent_sign || (is_word_character(*at) && !(*at == '.' && *start == '.')))
            at++;
        else
            return at;
    }
}

static const char *after_token(const char *start)
{
    if (*start == '"')
        return after_string(start);
    if (is_word_character(*start))
        return after_word(start);
    return *start ? start + 1 : start;
}

static void scan_from(Scanner *scanner, const char *at)
{
    scanner->start = after_blanks(at);
    scanner->end = after_token(scanner->start);
    g_string_append_len(g_string_truncate(scanner->token, 0), scanner->start, scanner->end - scanner->start);
}

Scanner scanner_open(const char *text, GStringChunk *kept)
{
    Scanner scanner = {.token = g_string_new(NULL), .kept = kept};
    scan_from(&scanner, text);
    return scanner;
}

void scanner_close(Scanner *scanner)
{
    g_string_free(scanner->token, TRUE);
}

void scanner_advance(Scanner *scanner)
{
    scan_from(scanner, scanner->end);
}

char *scanner_take(Scanner *scanner)
{
    char *text = g_string_chunk_insert_len(scanner->kept, scanner->token->str, (gssize)scanner->token->len);
    scanner_advance(scanner);
    return text;
}

uint64_t scanner_take_integer(Scanner *scanner)
{
    bool negative = scanner_accept(scanner, "-");
    uint64_t value = g_ascii_strtoull(scanner->token->str, NULL, 0);
    scanner_advance(scanner);
    return negative ? -value : value;
}

bool scanner_accept(Scanner *scanner, const char *text)
{
    if (scanner_peek(scanner) != *text || !g_str_equal(scanner->token->str, text))
        return false;
    scanner_advance(scanner);
    return true;
}

void scanner_skip_past(Scanner *scanner, char mark)
{
    const char *at = scanner->start;
    while (*at && *at != mark)
        at = after_blanks(after_token(at));
    scan_from(scanner, after_token(at));
}

void scanner_skip_line(Scanner *scanner)
{
    scan_from(scanner, scanner->start + strcspn(scanner->start, "\n"));
}

void scanner_skip_braces(Scanner *scanner)
{
    const char *at = scanner->start;
    int depth = 0;
    do {
        depth += (*at == '{') - (*at == '}');
        at = after_token(at);
        if (depth > 0)
            at = after_blanks(at + strcspn(at, "{}\"/"));
    } while (depth > 0 && *at);
    scan_from(scanner, at);
}
