// Both halves keep each token on its line, whatever stands between the tokens.
#include "runtime/source/device_text.h"
#include "runtime/source/host_text.h"
#include "tests/support/test.h"

enum { SEEDS = 300, DECLARATIONS = 25 };

// Each $ becomes a new name, whose letter says where it belongs: d for the device, h for the host, b for
// both.
static const char *const declarations[] = {
    "__global__ void $b ( float * , int $b ) { $d [ 0 ] = $d ; }",
    "template < class $b > __global__ void $b ( ) { auto $d = [ ] __device__ ( ) { $d ; } ; }",
    "__device__ float $d ( float $d ) { return $d ; }",
    "__host__ __device__ int $b ( ) { return $b ; }",
    "constexpr int $b ( int $b ) { return $b ; }",
    "__managed__ int shared_count = $b ;",
    "void $h ( ) { $h <<< 1 , dim3 ( 2 , 2 ) >>> ( $h ) ; $h ; }",
    "void $h ( ) { $h ( R\"(a\n}\nb)\" , $h , \"é}\" , '{' ) ; }",
    "std :: vector < int > $h = { $h } ;",
    "struct $b { int $b ; void $h ( ) { $h ; } __device__ void $b ( ) { $d ; } } ;",
    "namespace $b { const int $b = 1 ; void $h ( ) { } }",
    "void $h ( ) { \n#define\t$b\t\\\n\t$b\n $h ; \n#pragma\t$h\n }",
    "\n#define\t$b(k)\tk<<<1,\t\\\n1>>>(\t\\\n$b)\n",
    "\n#include\t<vector>\n",
};

static const char *const gaps[] = {" ",           " ",
                                   " ",           " ",
                                   "\t",          "\n",
                                   "\r\n",        "\n\n  ",
                                   " /* é { */ ", " /* a\n\nb */ ",
                                   " // \"\n",    " // a \\\n b\n",
                                   " \\\n",       " \\ \t\n"};

static char *random_source(GRand *random)
{
    GString *source = g_string_new(g_rand_boolean(random) ? "\xEF\xBB\xBF" : "");
    int names = 0;
    for (int i = 0; i < DECLARATIONS; i++) {
        for (const char *at = declarations[g_rand_int_range(random, 0, G_N_ELEMENTS(declarations))]; *at;
             at++) {
            if (*at == '$')
                g_string_append_printf(source, "%c_%d", *++at, names++);
            else if (*at == ' ')
                g_string_append(source, gaps[g_rand_int_range(random, 0, G_N_ELEMENTS(gaps))]);
            else
                g_string_append_c(source, *at);
        }
        g_string_append(source, g_rand_boolean(random) ? " " : "\n");
    }
    return g_string_free(source, FALSE);
}

// The names that belong in the half of that letter, each with its line. With `only`, others fail the test.
static char *names_and_lines(const char *text, char half, bool only)
{
    GString *list = g_string_new(NULL);
    Lexer lexer = lexer_start(text, strlen(text));
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        bool is_ours =
            token.kind == TOKEN_NAME && token.length > 2 && token.text[1] == '_' && *token.text != '_';
        if (is_ours && (only || *token.text == half || *token.text == 'b'))
            g_string_append_printf(list, "%.*s:%d ", token.length, token.text, token.line);
    }
    return g_string_free(list, FALSE);
}

// A kernel's stub repeats its parameters, so the half may have more than these.
static void assert_keeps(const char *source, const char *text, char half)
{
    g_autofree char *wanted = names_and_lines(source, half, false);
    g_autofree char *found = names_and_lines(text, half, true);
    g_auto(GStrv) each = g_strsplit(wanted, " ", -1);
    g_auto(GStrv) all = g_strsplit(found, " ", -1);
    for (GStrv name = each; *name; name++)
        if (!g_strv_contains((const char *const *)all, *name))
            g_error("%s of\n%s\nis not so in\n%s", *name, source, text);
    if (strchr(found, half == 'd' ? 'h' : 'd'))
        g_error("the other half's names are in\n%s\nof\n%s", text, source);
}

TEST(keeps_lines, "/split/random-sources-keep-their-lines")
{
    for (guint32 seed = 1; seed <= SEEDS; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autofree char *source = random_source(random);
        g_autoptr(Unit) unit =
            unit_load(&(Request){.name = "a.cu", .folder = "/nonexistent", .source = source}, NULL);
        g_autofree char *device = device_text(unit, unit->source, NULL, NULL);
        HostText host = host_text(unit, NULL, true);
        assert_keeps(source, device, 'd');
        assert_keeps(source, host.texts->pdata[0], 'h');
        host_text_clear(&host);
    }
}
