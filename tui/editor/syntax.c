#include "tui/editor/syntax.h"

#include "runtime/source/lexer.h"

enum {
    CHECKPOINT_SPACING = 1024,
    LEXER_LOOKAHEAD = 32, // the lexer decides where a token ends by fewer bytes than this past it
    PLAN_MARK = sizeof "//@" - 1,
};

typedef struct {
    size_t offset;
    Lexer lexer; // its pointers are not kept up as the text moves
} Checkpoint;

struct Syntax {
    GArray *checkpoints;
};

static const struct {
    Style style;
    const char *words;
} vocabulary[] = {
    {STYLE_KEYWORD,
     "alignas alignof asm break case catch class const const_cast constexpr continue decltype default delete "
     "do dynamic_cast else enum explicit extern false for friend goto if inline mutable namespace new "
     "noexcept "
     "nullptr operator private protected public register reinterpret_cast return sizeof static static_assert "
     "static_cast struct switch template this throw true try typedef typename union using virtual volatile "
     "while"},
    {STYLE_TYPE, "auto bool char double float int long short signed unsigned void size_t ptrdiff_t int8_t "
                 "int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t dim3 half half2 __half __half2 "
                 "__nv_bfloat16 __nv_bfloat162 char2 char4 uchar2 uchar3 uchar4 short2 short4 int2 int3 int4 "
                 "uint2 uint3 uint4 float2 float3 float4 double2 double3 double4"},
    {STYLE_CUDA, "threadIdx blockIdx blockDim gridDim warpSize"},
};

static const char plan_words[] = "on as within nonblocking cover file random default sm_count on_gpu";

Syntax *syntax_new(void)
{
    Syntax *syntax = g_new(Syntax, 1);
    syntax->checkpoints = g_array_new(FALSE, FALSE, sizeof(Checkpoint));
    return syntax;
}

void syntax_free(Syntax *syntax)
{
    g_array_unref(syntax->checkpoints);
    g_free(syntax);
}

static guint checkpoints_before(const Syntax *syntax, size_t offset, size_t margin)
{
    guint count = syntax->checkpoints->len;
    while (count > 0 && g_array_index(syntax->checkpoints, Checkpoint, count - 1).offset + margin > offset)
        count--;
    return count;
}

void syntax_forget_from(Syntax *syntax, size_t offset)
{
    g_array_set_size(syntax->checkpoints, checkpoints_before(syntax, offset, LEXER_LOOKAHEAD));
}

static Style name_style(const Token *token)
{
    for (size_t i = 0; i < G_N_ELEMENTS(vocabulary); i++)
        if (token_is_any(token, vocabulary[i].words))
            return vocabulary[i].style;
    bool from_cuda = strncmp(token->text, "__", 2) == 0 || strncmp(token->text, "atomic", 6) == 0 ||
                     (strncmp(token->text, "cuda", 4) == 0 && g_ascii_isupper(token->text[4]));
    return from_cuda ? STYLE_CUDA : STYLE_PLAIN;
}

static Style token_style(const Token *token)
{
    switch (token->kind) {
    case TOKEN_NAME: return name_style(token);
    case TOKEN_NUMBER: return STYLE_NUMBER;
    case TOKEN_STRING: return STYLE_STRING;
    case TOKEN_COMMENT: return STYLE_COMMENT;
    case TOKEN_STRAY: return *token->text == '\\' ? STYLE_PLAIN : STYLE_ERROR;
    default: return token_is_any(token, "<<< >>>") ? STYLE_CUDA : STYLE_PLAIN;
    }
}

static const char brackets[] = "()[]{}";

static bool is_bracket(const Token *token)
{
    return token->kind == TOKEN_PUNCTUATION && strchr(brackets, *token->text);
}

static void add_span(GArray *spans, const char *bytes, const Token *token, Style style)
{
    Span span = {.from = token->text - bytes, .to = token_end(token) - bytes, .style = style};
    if (is_bracket(token))
        span.bracket = *token->text;
    g_array_append_val(spans, span);
}

static void add_plan_spans(GArray *spans, const char *bytes, const Token *line)
{
    add_span(spans, bytes, &(Token){.text = line->text, .length = PLAN_MARK}, STYLE_PLAN);
    Lexer lexer = lexer_start(line->text + PLAN_MARK, line->length - PLAN_MARK);
    bool first = true;
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END; first = false)
        add_span(spans, bytes, &token,
                 first || token_is_any(&token, plan_words) ? STYLE_PLAN : token_style(&token));
}

// Choosing a name's colour takes longer than finding it, so `for_brackets` leaves most other spans out.
static GArray *find_spans(Syntax *syntax, const Text *text, size_t from, size_t to, bool for_brackets)
{
    const char *bytes = text_bytes(text);
    GArray *checkpoints = syntax->checkpoints, *spans = g_array_new(FALSE, FALSE, sizeof(Span));
    Lexer lexer = lexer_start(bytes, text_length(text));
    guint usable = checkpoints_before(syntax, from, 0);
    if (usable) {
        Checkpoint nearest = g_array_index(checkpoints, Checkpoint, usable - 1);
        nearest.lexer.at = bytes + nearest.offset;
        nearest.lexer.end = lexer.end;
        lexer = nearest.lexer;
    }
    size_t known = checkpoints->len ? g_array_index(checkpoints, Checkpoint, checkpoints->len - 1).offset : 0;
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END && token.text < bytes + to;) {
        Checkpoint here = {lexer.at - bytes, lexer};
        if (here.offset >= known + CHECKPOINT_SPACING) {
            g_array_append_val(checkpoints, here);
            known = here.offset;
        }
        if (here.offset <= from)
            continue;
        bool names_directive =
            lexer.directive_tokens <= 2 && token.in_directive && token.kind != TOKEN_COMMENT;
        if (token.kind == TOKEN_PLAN)
            add_plan_spans(spans, bytes, &token);
        else if (!for_brackets || is_bracket(&token))
            add_span(spans, bytes, &token, names_directive ? STYLE_DIRECTIVE : token_style(&token));
    }
    return spans;
}

GArray *syntax_spans(Syntax *syntax, const Text *text, size_t from, size_t to)
{
    return find_spans(syntax, text, from, to, false);
}

static bool find_bracket(Syntax *syntax, const Text *text, size_t offset, size_t *bracket)
{
    g_autoptr(GArray) near = find_spans(syntax, text, offset - MIN(offset, 1), offset + 1, true);
    for (guint i = near->len; i-- > 0;) {
        const Span *span = &g_array_index(near, Span, i);
        if (span->bracket && span->from <= offset && span->to >= offset) {
            *bracket = span->from;
            return true;
        }
    }
    return false;
}

// A stretch at a time, outwards from the bracket, so that the cost follows the distance to its partner.
bool syntax_find_pair(Syntax *syntax, const Text *text, size_t offset, size_t reach, size_t *bracket,
                      size_t *partner)
{
    if (!find_bracket(syntax, text, offset, bracket))
        return false;
    size_t kind = strchr(brackets, text_bytes(text)[*bracket]) - brackets;
    bool backwards = kind % 2;
    size_t limit = MIN(reach, backwards ? *bracket + 1 : text_length(text) - *bracket);
    int depth = 0;
    for (size_t near = 0, far; near < limit; near = far) {
        far = MIN(2 * near + CHECKPOINT_SPACING, limit);
        size_t from = backwards ? *bracket + 1 - far : *bracket + near, to = from + far - near;
        g_autoptr(GArray) spans = find_spans(syntax, text, from, to, true);
        for (guint i = 0; i < spans->len; i++) {
            const Span *span = &g_array_index(spans, Span, backwards ? spans->len - 1 - i : i);
            if (span->from < from || span->from >= to || !span->bracket)
                continue;
            depth += (span->bracket == brackets[kind]) - (span->bracket == brackets[kind ^ 1]);
            if (depth == 0) {
                *partner = span->from;
                return true;
            }
        }
    }
    return false;
}
