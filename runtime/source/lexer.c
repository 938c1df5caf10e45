#include "runtime/source/lexer.h"

static bool looking_at(const Lexer *lexer, const char *text)
{
    size_t length = strlen(text);
    return (size_t)(lexer->end - lexer->at) >= length && memcmp(lexer->at, text, length) == 0;
}

Lexer lexer_start(const char *text, size_t length)
{
    Lexer lexer = {.at = text, .end = text + length, .line = 1};
    if (looking_at(&lexer, "\xEF\xBB\xBF"))
        lexer.at += 3;
    return lexer;
}

// Compilers allow blanks after the backslash, and pasted macros often have them.
static bool skip_continuation(Lexer *lexer)
{
    if (*lexer->at != '\\')
        return false;
    const char *after = lexer->at + 1;
    while (after < lexer->end && (*after == ' ' || *after == '\t' || *after == '\r'))
        after++;
    if (after == lexer->end || *after != '\n')
        return false;
    lexer->at = after + 1;
    lexer->line++;
    return true;
}

static void skip_space(Lexer *lexer)
{
    while (lexer->at < lexer->end) {
        if (*lexer->at == '\n') {
            lexer->line++;
            lexer->line_has_code = lexer->header_name_next = false;
            lexer->directive_tokens = 0;
            lexer->at++;
        } else if (g_ascii_isspace(*lexer->at) || *lexer->at == '\v') {
            lexer->at++;
        } else if (!skip_continuation(lexer)) {
            return;
        }
    }
}

static bool at_line_end(const Lexer *lexer)
{
    return lexer->at == lexer->end || *lexer->at == '\n' || (*lexer->at == '\r' && looking_at(lexer, "\r\n"));
}

static void skip_past(Lexer *lexer, const char *closer)
{
    const char *found = memmem(lexer->at, lexer->end - lexer->at, closer, strlen(closer));
    const char *stop = found ? found + strlen(closer) : lexer->end;
    for (; lexer->at < stop; lexer->at++)
        lexer->line += *lexer->at == '\n';
}

// One left open ends with its line, so that a half-typed string does not swallow the file.
static void skip_quoted(Lexer *lexer, char closer)
{
    lexer->at++;
    while (!at_line_end(lexer)) {
        if (skip_continuation(lexer))
            continue;
        char character = *lexer->at++;
        if (character == closer)
            return;
        if (character == '\\' && closer != '>' && !at_line_end(lexer))
            lexer->at++;
    }
}

static void skip_raw_string(Lexer *lexer)
{
    enum { LONGEST_DELIMITER = 16 };
    const char *delimiter = lexer->at + 1;
    const char *open = memchr(delimiter, '(', MIN(lexer->end - delimiter, LONGEST_DELIMITER + 1));
    if (!open) {
        skip_quoted(lexer, '"');
        return;
    }
    char closer[LONGEST_DELIMITER + 3];
    g_snprintf(closer, sizeof closer, ")%.*s\"", (int)(open - delimiter), delimiter);
    lexer->at = open;
    skip_past(lexer, closer);
}

static bool is_name_character(char character)
{
    return g_ascii_isalnum(character) || character == '_' || character == '$';
}

static TokenKind scan_name(Lexer *lexer)
{
    Token name = {.text = lexer->at};
    while (lexer->at < lexer->end && is_name_character(*lexer->at))
        lexer->at++;
    name.length = (int)(lexer->at - name.text);
    if (lexer->at == lexer->end || *lexer->at != '"' || !token_is_any(&name, "R u8R uR UR LR"))
        return TOKEN_NAME;
    skip_raw_string(lexer);
    return TOKEN_STRING;
}

static void skip_number(Lexer *lexer)
{
    for (lexer->at++; lexer->at < lexer->end; lexer->at++) {
        char character = *lexer->at;
        bool exponent_sign = (character == '+' || character == '-') && strchr("eEpP", lexer->at[-1]);
        bool separator = character == '\'' && lexer->at + 1 < lexer->end && g_ascii_isalnum(lexer->at[1]);
        if (!is_name_character(character) && character != '.' && !exponent_sign && !separator)
            return;
    }
}

static TokenKind scan_punctuation(Lexer *lexer)
{
    static const char *const joined[] = {"<<<", ">>>", "<<=", ">>=", "...", "::", "->", "++", "--",
                                         "<<",  ">>",  "<=",  ">=",  "==",  "!=", "&&", "||", "+=",
                                         "-=",  "*=",  "/=",  "%=",  "&=",  "|=", "^=", "##", "~="};
    char first = *lexer->at;
    if (lexer->at + 1 < lexer->end && g_ascii_ispunct(lexer->at[1])) {
        for (size_t i = 0; i < G_N_ELEMENTS(joined); i++) {
            if (joined[i][0] == first && looking_at(lexer, joined[i])) {
                lexer->at += strlen(joined[i]);
                return TOKEN_PUNCTUATION;
            }
        }
    }
    lexer->at++;
    if (g_ascii_ispunct(first) && first != '@' && first != '`' && first != '\\')
        return TOKEN_PUNCTUATION;
    while (lexer->at < lexer->end && (*lexer->at & 0xC0) == 0x80)
        lexer->at++;
    return TOKEN_STRAY;
}

static TokenKind scan_line_comment(Lexer *lexer)
{
    // Doxygen's //@{ and //@} are not ours.
    bool plan = !lexer->line_has_code && looking_at(lexer, "//@") && !looking_at(lexer, "//@{") &&
                !looking_at(lexer, "//@}");
    while (!at_line_end(lexer))
        if (!skip_continuation(lexer))
            lexer->at++;
    return plan ? TOKEN_PLAN : TOKEN_COMMENT;
}

static TokenKind scan(Lexer *lexer)
{
    char first = *lexer->at;
    if (g_ascii_isdigit(first) ||
        (first == '.' && lexer->at + 1 < lexer->end && g_ascii_isdigit(lexer->at[1]))) {
        skip_number(lexer);
        return TOKEN_NUMBER;
    }
    if (is_name_character(first))
        return scan_name(lexer);
    if (first == '/' && looking_at(lexer, "//"))
        return scan_line_comment(lexer);
    if (first == '/' && looking_at(lexer, "/*")) {
        lexer->at += 2;
        skip_past(lexer, "*/");
        return TOKEN_COMMENT;
    }
    if (first == '"' || first == '\'' || (first == '<' && lexer->header_name_next)) {
        skip_quoted(lexer, first == '<' ? '>' : first);
        return TOKEN_STRING;
    }
    return scan_punctuation(lexer);
}

Token lexer_next(Lexer *lexer)
{
    skip_space(lexer);
    Token token = {.text = lexer->at, .line = lexer->line};
    if (lexer->at == lexer->end)
        return token;
    token.kind = scan(lexer);
    token.length = (int)(lexer->at - token.text);
    token.starts_directive = !lexer->line_has_code && token_is(&token, "#");
    token.in_directive = token.starts_directive || lexer->directive_tokens > 0;
    if (token.kind != TOKEN_COMMENT && token.kind != TOKEN_PLAN) {
        lexer->line_has_code = true;
        lexer->directive_tokens += token.in_directive;
        lexer->header_name_next = (lexer->directive_tokens == 2 && token_is(&token, "include")) ||
                                  (lexer->is_after_has_include && token_is(&token, "("));
        lexer->is_after_has_include = token.in_directive && token_is(&token, "__has_include");
    }
    return token;
}

GArray *lex_code(const char *text, size_t length)
{
    GArray *tokens = g_array_sized_new(FALSE, FALSE, sizeof(Token), length / 4 + 1);
    Lexer lexer = lexer_start(text, length);
    Token token;
    do {
        token = lexer_next(&lexer);
        if (token.kind != TOKEN_COMMENT && token.kind != TOKEN_PLAN)
            g_array_append_val(tokens, token);
    } while (token.kind != TOKEN_END);
    return tokens;
}

bool token_is_any(const Token *token, const char *words)
{
    while (*words) {
        const char *end = strchrnul(words, ' ');
        if (end - words == token->length && memcmp(words, token->text, token->length) == 0)
            return true;
        words = *end ? end + 1 : end;
    }
    return false;
}

char *token_dup(const Token *token)
{
    return g_strndup(token->text, token->length);
}

void *token_lookup(GHashTable *table, const Token *token)
{
    char name[128];
    if (token->kind != TOKEN_NAME)
        return NULL;
    if (token->length >= (int)sizeof name) {
        g_autofree char *long_name = token_dup(token);
        return g_hash_table_lookup(table, long_name);
    }
    memcpy(name, token->text, token->length);
    name[token->length] = '\0';
    return g_hash_table_lookup(table, name);
}

GHashTable *names_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

void names_add(GHashTable *names, const Token *from, const Token *to)
{
    for (const Token *token = from; token < to; token++)
        if (token->kind == TOKEN_NAME && !token_lookup(names, token))
            g_hash_table_add(names, token_dup(token));
}

void names_add_text(GHashTable *names, const char *code)
{
    Lexer lexer = lexer_start(code, strlen(code));
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END;)
        names_add(names, &token, &token + 1);
}

int source_column(const char *text, const char *at)
{
    int column = 1;
    for (; at > text && at[-1] != '\n'; at--)
        column += (at[-1] & 0xC0) != 0x80;
    return column;
}
