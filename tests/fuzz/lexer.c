#include "runtime/source/lexer.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *reached = (const char *)data, *end = reached + size;
    Lexer lexer = lexer_start(reached, size);
    int line = 1;
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END; reached = token_end(&token)) {
        g_assert_true(token.length > 0 && token.text >= reached && token_end(&token) <= end);
        g_assert_cmpint(token.line, >=, line);
        line = token.line;
    }
    return 0;
}
