#include "runtime/source/lexer.h"
#include "tests/support/test.h"

// Each token as its kind's letter, its line, and its text; # marks those of a directive.
static void assert_tokens(const char *source, const char *expected)
{
    g_autoptr(GString) seen = g_string_new(NULL);
    Lexer lexer = lexer_start(source, strlen(source));
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END;)
        g_string_append_printf(seen, "%s%c%d%s:%.*s", seen->len ? " " : "", "ewnspc@?"[token.kind],
                               token.line, token.in_directive ? "#" : "", token.length, token.text);
    g_assert_cmpstr(seen->str, ==, expected);
}

TEST(numbers_and_launches, "/lexer/numbers-and-launches")
{
    assert_tokens("k<<<1'000,.5e-3f>>>(0x1p+4)",
                  "w1:k p1:<<< n1:1'000 p1:, n1:.5e-3f p1:>>> p1:( n1:0x1p+4 p1:)");
}

TEST(strings, "/lexer/strings-hide-what-is-in-them")
{
    assert_tokens("\"a\\\"//b\" R\"x(\n)\")x\" '\\''", "s1:\"a\\\"//b\" s1:R\"x(\n)\")x\" s2:'\\''");
    assert_tokens("\"open\nx", "s1:\"open w2:x");
}

TEST(directives, "/lexer/directives-end-with-their-line")
{
    assert_tokens("#include <a/b.h>\r\n#define A \\\r\n 1\r\nA<b",
                  "p1#:# w1#:include s1#:<a/b.h> p2#:# w2#:define w2#:A n3#:1 w4:A p4:< w4:b");
}

TEST(plan_lines, "/lexer/a-plan-line-has-its-line-to-itself")
{
    assert_tokens("\xEF\xBB\xBF//@ sync\r\nx //@ no\n/* //@ no */\n//@{",
                  "@1://@ sync w2:x c2://@ no c3:/* //@ no */ c4://@{");
}
