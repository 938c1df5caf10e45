// Words that Markdown has taken for its own: # begins a heading, and __ is bold.
#include "runtime/repair/passes.h"

#define TYPE                                                                                              \
    "(?:void|float|double|int|unsigned|signed|long|short|char|bool|size_t|half|volatile|static|inline|__" \
    "\\w+__)[1-4]?\\b"
#define SPACES "(global|device|host|shared|constant|managed|forceinline|noinline)"

void mend_escapes(GString *text)
{
    replace_in_code(text, "\\\\([][_*#<>&])", "\\1");
}

void mend_directives(GString *text)
{
    replace_in_code(
        text,
        "^[ \\t]*\\K(?=include[ \\t]*(<[\\w./+-]+>|\"+)[ \\t\\r]*$|define[ \\t]+\\w+(\\(|[ \\t]+[^=;\\s]|[ "
        "\\t\\r]*$)"
        "|pragma[ \\t]+(unroll|once|omp)\\b|(ifn?def|undef)[ \\t]+\\w+[ \\t\\r]*$|endif[ \\t\\r]*$)",
        "#");
}

static bool has_in_code(const GString *text, const char *pattern)
{
    g_autoptr(GRegex) regex = pattern_new(pattern);
    if (!g_regex_match(regex, text->str, 0, NULL))
        return false;
    g_autofree char *code = code_alone(text->str);
    return g_regex_match(regex, code, 0, NULL);
}

void mend_underscores(GString *text)
{
    replace_in_code(text, "\\*\\*(" SPACES "|restrict|FILE|LINE)\\*\\*", "__\\1__");
    // Where the source has made one of the words its own, it may mean any of them.
    if (has_in_code(text, "\\b(define|struct|class|typename|using)[ \\t]+_?" SPACES "_?\\b"))
        return;
    replace_in_code(text,
                    "(?:^|[;{}>]|\\b(?:extern|static|inline|volatile|__\\w+__))[ "
                    "\\t]*\\K_{0,2}host_{0,2}(?=[ \\t]+_{0,2}device_{0,2}\\s+\\w)",
                    "__host__");
    // Twice, as one of them is often known only by the one after it.
    for (int i = 0; i < 2; i++)
        replace_in_code(text,
                        "(?<![\\w.])_?" SPACES "_?(?=\\s+(?:(?:const\\s+)?" TYPE
                        "|(?!const\\b)\\w+[ \\t*&]+\\w+[ \\t]*[(\\[;=]))",
                        "__\\1__");
    replace_in_code(text, "\\*[ \\t]*\\K_?restrict_?(?=[ \\t]+\\w)(?![ \\t]+__)", "__restrict__");
    replace_in_code(text, "\\bFILE([ \\t]*,[ \\t]*)LINE\\b", "__FILE__\\1__LINE__");
    if (!has_in_code(text, "\\b(void|define)[ \\t]+_?(syncthreads|syncwarp|threadfence)\\b"))
        replace_in_code(text,
                        "(?:^|[;{})])[ \\t]*\\K_?(syncthreads|syncwarp|threadfence)(?=[ \\t]*\\([ \\t]*\\))",
                        "__\\1");
}
