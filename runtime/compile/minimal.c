#include "runtime/compile/minimal.h"

#include "runtime/source/lexer.h"

// clang-format off
#define LEFT_OUT \
    "^(cuda|CU[A-Za-z_]|(tex|surf)([123]D|Cubemap|ture|ace|$)|libraryPropertyType|(MAJOR|MINOR)_VERSION|PATCH_LEVEL" \
    "|__(cuda|CUDART|nv_i?(tex|surf)|tex|surf)|include_next|__has_include)"
// Ours, which take nothing from the toolkit.
#define PLAIN_HEADER \
    "^((assert|float|inttypes|limits|math|std(bool|def|int|io|lib)|string|time)\\.h" \
    "|c(assert|float|inttypes|limits|math|std(bool|def|int|io|lib)|string|time)" \
    "|iostream|cuda_runtime\\.h|device_launch_parameters\\.h|warpbox_.*)$"
// clang-format on

static bool matches(GRegex **regex, const char *pattern, const char *text, int length)
{
    if (!*regex)
        *regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    return g_regex_match_full(*regex, text, length, 0, 0, NULL, NULL);
}

static bool is_plain_include(const CompileJob *job, Token name)
{
    static GRegex *plain;
    if (name.kind != TOKEN_STRING || name.length < 2)
        return false;
    Token inside = {.text = name.text + 1, .length = name.length - 2};
    EACH (Header, header, job->headers)
        if (token_is(&inside, header->name))
            return true;
    return matches(&plain, PLAIN_HEADER, inside.text, inside.length);
}

static bool is_plain(const CompileJob *job, const char *text)
{
    static GRegex *left_out;
    Lexer lexer = lexer_start(text ? text : "", text ? strlen(text) : 0);
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        if (token.in_directive && token_is(&token, "include") && !is_plain_include(job, lexer_next(&lexer)))
            return false;
        // A launch needs the runtime, and pasted tokens may spell anything.
        if (token.kind == TOKEN_PUNCTUATION && (strncmp(token.text, "<<<", 3) == 0 || token_is(&token, "##")))
            return false;
        if (token.kind == TOKEN_NAME && matches(&left_out, LEFT_OUT, token.text, token.length))
            return false;
    }
    return true;
}

bool minimal_suffices(const CompileJob *job)
{
    EACH (Header, header, job->headers)
        if (!is_plain(job, header->text))
            return false;
    for (GStrv option = job->options; *option; option++)
        if (g_str_has_prefix(*option, "--define-macro") && !is_plain(job, *option))
            return false;
    for (GStrv name = job->names; name && *name; name++)
        if (!is_plain(job, *name))
            return false;
    return is_plain(job, job->prelude) && is_plain(job, job->source);
}
