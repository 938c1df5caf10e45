// Forms that the splitter and NVRTC must see in another spelling, most of them old.
#include "runtime/legacy/legacy.h"

typedef struct {
    GString *out;
    const char *copied_to;
    GPtrArray *notes;
} Rewriter;

static void replace(Rewriter *rewriter, const Token *token, const char *text)
{
    g_string_append(
        g_string_append_len(rewriter->out, rewriter->copied_to, token->text - rewriter->copied_to), text);
    rewriter->copied_to = token_end(token);
}

static void note_once(const Rewriter *rewriter, const char *severity, const Token *token, const char *message)
{
    EACH (Finding, note, rewriter->notes)
        if (g_str_equal(note->message, message))
            return;
    finding_add(rewriter->notes, severity, "legacy", token->line, "%s", message);
}

static bool has_pair(const Token *tokens, const char *before, const char *name)
{
    for (const Token *token = tokens; token->kind != TOKEN_END; token++)
        if (token_is(token + 1, name) && (!before || token_is_any(token, before)))
            return true;
    return false;
}

// The argument that names the symbol, if `call` is a call that has one.
static const Token *symbol_argument(const Token *call)
{
    bool is_first = token_is_any(call, "cudaMemcpyToSymbol cudaMemcpyToSymbolAsync");
    if (!is_first &&
        !token_is_any(
            call, "cudaMemcpyFromSymbol cudaMemcpyFromSymbolAsync cudaGetSymbolAddress cudaGetSymbolSize"))
        return NULL;
    const Token *token = call + 2;
    for (int depth = 0; !is_first && token->kind != TOKEN_END && (depth || !token_is(token - 1, ","));
         token++)
        if ((depth += token_is(token, "(") - token_is(token, ")")) < 0)
            return NULL;
    return token;
}

static void unquote(Rewriter *rewriter, const Token *tokens, const Token *symbol)
{
    g_autofree char *name = included_name(symbol);
    if (!has_pair(tokens, NULL, name))
        return;
    g_autofree char *padded = g_strconcat(" ", name, " ", NULL);
    replace(rewriter, symbol, padded);
    note_once(rewriter, SEVERITY_WARNING, symbol,
              "A symbol's name in quotes works here, but has failed with cudaErrorInvalidSymbol since CUDA "
              "5. Today, pass the variable itself.");
}

char *legacy_rewrite(const char *text, const Token *tokens, GPtrArray *notes)
{
    Rewriter rewriter = {g_string_new(NULL), text, notes};
    int depth = 0;
    bool in_void_main = false;
    bool has_tmain = has_pair(tokens, "int void", "_tmain") && !has_pair(tokens, "int void", "main") &&
                     !has_pair(tokens, "define", "_tmain");
    for (const Token *token = tokens; token->kind != TOKEN_END; token++) {
        depth += token->in_directive ? 0 : token_is_any(token, "{ (") - token_is_any(token, "} )");
        in_void_main = in_void_main && (depth || !token_is_any(token, "} ;"));
        if (token->kind != TOKEN_NAME)
            continue;
        const Token *symbol = token_is(token + 1, "(") ? symbol_argument(token) : NULL;
        if (symbol && symbol->kind == TOKEN_STRING && symbol->text >= rewriter.copied_to) {
            unquote(&rewriter, tokens, symbol);
        } else if (token->text < rewriter.copied_to) {
            continue;
        } else if (token > tokens && token[-1].starts_directive && token_is_any(token, "elifdef elifndef")) {
            // g++ follows these, and NVRTC passes over them in a branch that it skips.
            replace(&rewriter, token, token_is(token, "elifdef") ? "elif defined" : "elif !defined");
        } else if (token_is(token, "texture") && token_is(token + 1, "<") && token[2].kind == TOKEN_NAME &&
                   token_is_any(token + 3, ", > char short int") &&
                   !has_pair(tokens, "struct class using define", "texture")) {
            const Token *after = token + 3;
            while (after->kind != TOKEN_END && !token_is_any(after - 1, "> ;"))
                after++;
            bool is_variable = after->kind == TOKEN_NAME && (!depth || token_is(after + 1, ";")) &&
                               (token == tokens || !token_is(token - 1, "typedef"));
            replace(&rewriter, token, is_variable ? "__device__ warpbox_texture" : "warpbox_texture");
            note_once(&rewriter, SEVERITY_NOTE, token,
                      "Texture references are gone from CUDA 12, so this one holds a texture object, which "
                      "only a program's host code can bind. Today, make one with cudaCreateTextureObject and "
                      "pass it to the kernel.");
        } else if (!depth && token_is(token, "void") && token_is_any(token + 1, "main _tmain") &&
                   token_is(token + 2, "(")) {
            replace(&rewriter, token, "int ");
            note_once(&rewriter, SEVERITY_NOTE, token,
                      "Only Visual Studio takes `void main`. Elsewhere it is `int main`.");
            in_void_main = true;
        } else if (has_tmain && token_is_any(token, "_tmain _TCHAR")) {
            replace(&rewriter, token, token_is(token, "_tmain") ? "main  " : "char  ");
            note_once(&rewriter, SEVERITY_NOTE, token,
                      "Only Visual Studio has `_tmain` and `_TCHAR`. Elsewhere they are `main` and `char`.");
        } else if (in_void_main && token_is(token, "return") && token_is(token + 1, ";")) {
            replace(&rewriter, token, "return 0");
        }
    }
    return g_string_free(g_string_append(rewriter.out, rewriter.copied_to > text ? rewriter.copied_to : ""),
                         rewriter.copied_to == text);
}
