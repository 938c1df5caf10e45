// The one lexer, for CUDA C++, plan lines and the highlighter. It never fails and never allocates.
// A Lexer is a plain value: copy it to look ahead, or keep it to resume from that token later.
#pragma once

#include <glib.h>

typedef enum {
    TOKEN_END,
    TOKEN_NAME, // keywords too
    TOKEN_NUMBER,
    TOKEN_STRING, // or a character literal, or the <name> of an #include or __has_include
    TOKEN_PUNCTUATION,
    TOKEN_COMMENT,
    TOKEN_PLAN,  // a //@ comment with its line to itself; lex from text + 3 for its parts
    TOKEN_STRAY, // a character that C++ has no use for
} TokenKind;

typedef struct {
    TokenKind kind;
    int length;
    const char *text; // points into the source
    int line;
    bool in_directive;     // part of a preprocessor line, its # included
    bool starts_directive; // that #
} Token;

typedef struct {
    const char *at, *end;
    int line;
    bool line_has_code;
    int directive_tokens; // how many the current preprocessor line has had; 0 outside one
    bool header_name_next, is_after_has_include;
} Lexer;

Lexer lexer_start(const char *text, size_t length);
Token lexer_next(Lexer *lexer);
// All tokens but comments and plan lines, and then a TOKEN_END.
GArray *lex_code(const char *text, size_t length);

static inline bool token_is(const Token *token, const char *text)
{
    return token->length && *token->text == *text && strncmp(token->text, text, token->length) == 0 &&
           !text[token->length];
}

static inline bool tokens_equal(const Token *a, const Token *b)
{
    return a->length == b->length && memcmp(a->text, b->text, a->length) == 0;
}

// Whether that token begins `#define NAME`.
static inline bool is_define(const Token *hash)
{
    return hash->starts_directive && token_is(hash + 1, "define") && hash[2].kind == TOKEN_NAME &&
           hash[2].in_directive;
}

// `words` holds them with a space between each two.
bool token_is_any(const Token *token, const char *words);

static inline bool name_is_any(const char *name, const char *words)
{
    return token_is_any(&(Token){.text = name, .length = (int)strlen(name)}, words);
}

// 1 for an #if of any kind, -1 for an #endif.
static inline int nesting_change(const Token *hash)
{
    return hash->starts_directive ? token_is_any(hash + 1, "if ifdef ifndef") - token_is(hash + 1, "endif")
                                  : 0;
}

static inline bool begins_other_branch(const Token *hash)
{
    return hash->starts_directive && token_is_any(hash + 1, "else elif");
}

char *token_dup(const Token *token);

static inline const char *token_end(const Token *token)
{
    return token->text + token->length;
}

// Looks a name up in a table that has texts as keys.
void *token_lookup(GHashTable *table, const Token *token);
// A table that owns its keys, which are texts.
GHashTable *names_new(void);
// Adds the names in [from, to) to such a set.
void names_add(GHashTable *names, const Token *from, const Token *to);
void names_add_text(GHashTable *names, const char *code);

// The column of `at` in `text`, in characters from 1.
int source_column(const char *text, const char *at);
