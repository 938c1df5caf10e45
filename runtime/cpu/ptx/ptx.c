#include "runtime/cpu/ptx/ptx.h"

#include "runtime/cpu/lanes.h"

// clang-format off
static const PtxType types[] = {
    {"b32", 'b', 32, NULL}, {"u32", 'u', 32, NULL}, {"s32", 's', 32, NULL}, {"f32", 'f', 32, NULL},
    {"b64", 'b', 64, NULL}, {"u64", 'u', 64, NULL}, {"s64", 's', 64, NULL}, {"f64", 'f', 64, NULL},
    {"b16", 'b', 16, NULL}, {"u16", 'u', 16, NULL}, {"s16", 's', 16, NULL}, {"pred", 'p', 32, NULL},
    {"b8", 'b', 8, NULL},   {"u8", 'u', 8, NULL},   {"s8", 's', 8, NULL},
    {"f16", 'h', 16, NULL},     {"bf16", 'h', 16, NULL},
    {"f16x2", 'h', 32, "f16"},  {"bf16x2", 'h', 32, "bf16"},
    {"u16x2", 'u', 32, "u16"},  {"s16x2", 's', 32, "s16"},
};
// clang-format on

const PtxType *ptx_type_named(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        if (types[i].name[0] == name[0] && g_str_equal(types[i].name, name))
            return &types[i];
    return NULL;
}

// Each block is a cluster of its own.
bool ptx_space_named(const char *name, Space *space)
{
    static const struct {
        const char *name;
        Space space;
    } spaces[] = {
        {"global", SPACE_GLOBAL},      {"const", SPACE_GLOBAL},           {"shared", SPACE_SHARED},
        {"shared::cta", SPACE_SHARED}, {"shared::cluster", SPACE_SHARED}, {"local", SPACE_LOCAL},
        {"param", SPACE_PARAM},        {"param::func", SPACE_PARAM},      {"param::entry", SPACE_PARAM},
        {"reg", SPACE_REGISTER}};
    for (size_t i = 0; i < G_N_ELEMENTS(spaces); i++) {
        if (g_str_equal(spaces[i].name, name)) {
            *space = spaces[i].space;
            return true;
        }
    }
    return false;
}

uint64_t ptx_literal(const char *text, bool negative, const PtxType *type)
{
    char base = text[0] == '0' ? g_ascii_tolower(text[1]) : 0;
    double real;
    if (base == 'f' || base == 'd') {
        uint64_t bits = g_ascii_strtoull(text + 2, NULL, 16);
        int width = base == 'f' ? 32 : 64;
        bits ^= (uint64_t)negative << (width - 1);
        if (type->kind != 'f' || type->bits == width)
            return bits;
        real = base == 'f' ? f32_of(bits) : f64_of(bits);
    } else if (base != 'x' && (type->kind == 'f' || strchr(text, '.'))) {
        real = g_ascii_strtod(text, NULL) * (negative ? -1 : 1);
    } else {
        uint64_t value = base == 'b' ? g_ascii_strtoull(text + 2, NULL, 2) : g_ascii_strtoull(text, NULL, 0);
        if (type->kind == 'p')
            return value ? UINT32_MAX : 0;
        return negative ? -value : value;
    }
    return type->bits == 64 ? bits_of_f64(real) : bits_of_f32((float)real);
}

// directives = {".align" N | ".attribute" "(" ".managed" ")" | ".v2" | ".v4" | space | type | other}
bool ptx_read_directives(Scanner *scanner, PtxVariable *variable)
{
    *variable = (PtxVariable){.bytes = 1};
    bool of_pointee = false;
    while (scanner_peek(scanner) == '.') {
        const char *word = scanner_take(scanner) + 1;
        if (g_str_equal(word, "align")) {
            uint64_t align = scanner_take_integer(scanner);
            variable->align = of_pointee ? variable->align : align;
        } else if (g_str_equal(word, "attribute")) {
            variable->managed = scanner_accept(scanner, "(") && scanner_accept(scanner, ".managed");
            scanner_skip_past(scanner, ')');
        } else if (word[0] == 'v' && g_ascii_isdigit(word[1])) {
            variable->bytes = g_ascii_digit_value(word[1]);
        } else if (g_str_equal(word, "ptr")) {
            of_pointee = true;
        } else if (!of_pointee && !ptx_space_named(word, &variable->space) && !variable->type) {
            variable->type = ptx_type_named(word);
        }
    }
    if (!variable->type || variable->space == SPACE_GENERIC)
        return false;
    variable->bytes *= variable->type->bits / 8;
    variable->align = MAX(variable->align, variable->bytes);
    return true;
}

// declarator = name ["<" N ">"] {"[" [N] "]"}
PtxVariable ptx_read_declarator(Scanner *scanner, const PtxVariable *directives)
{
    PtxVariable variable = *directives;
    variable.name = scanner_take(scanner);
    if (scanner_accept(scanner, "<")) {
        variable.range = (int)scanner_take_integer(scanner);
        scanner_accept(scanner, ">");
    }
    while (scanner_accept(scanner, "[")) {
        variable.bytes *= scanner_peek(scanner) == ']' ? 0 : scanner_take_integer(scanner);
        scanner_accept(scanner, "]");
    }
    return variable;
}

// parameters = ["(" [directives declarator {"," directives declarator}] ")"]
static GArray *read_parameters(Scanner *scanner)
{
    GArray *parameters = g_array_new(FALSE, FALSE, sizeof(PtxVariable));
    if (!scanner_accept(scanner, "("))
        return parameters;
    PtxVariable directives;
    while (ptx_read_directives(scanner, &directives)) {
        PtxVariable parameter = ptx_read_declarator(scanner, &directives);
        g_array_append_val(parameters, parameter);
        scanner_accept(scanner, ",");
    }
    scanner_skip_past(scanner, ')');
    return parameters;
}

static void function_free(void *data)
{
    PtxFunction *function = data;
    g_array_unref(function->results);
    g_array_unref(function->parameters);
    g_free(function);
}

// function = parameters name parameters {tuning} (";" | body)
static void read_function(Ptx *ptx, Scanner *scanner, bool is_kernel)
{
    PtxFunction *function = g_new0(PtxFunction, 1);
    function->index = (int)ptx->functions->len;
    function->is_kernel = is_kernel;
    function->results = read_parameters(scanner);
    function->name = scanner_take(scanner);
    function->parameters = read_parameters(scanner);
    while (!strchr("{;", scanner_peek(scanner))) {
        if (scanner_accept(scanner, ".pragma"))
            scanner_skip_past(scanner, ';');
        else
            scanner_advance(scanner);
    }
    if (scanner_peek(scanner) == '{')
        function->body = scanner->start;
    scanner_skip_braces(scanner);
    g_ptr_array_add(ptx->functions, function);
    if (function->body || !g_hash_table_contains(ptx->function_named, function->name))
        g_hash_table_insert(ptx->function_named, (char *)function->name, function);
}

// variable = directives declarator ["=" initialiser] ";"
// Any other statement is passed over: what it declared is reported if an instruction uses it.
static void read_variable(Ptx *ptx, Scanner *scanner, bool external)
{
    PtxVariable directives;
    if (ptx_read_directives(scanner, &directives)) {
        PtxVariable variable = ptx_read_declarator(scanner, &directives);
        variable.external = external;
        if (scanner_accept(scanner, "="))
            variable.initialiser = scanner->start;
        g_array_append_val(ptx->variables, variable);
    }
    scanner_skip_past(scanner, ';');
}

// file = N string ["," time "," size]
// PTX does not say which is the main file. One that it includes is listed before it, if both have code.
static void read_file(Ptx *ptx, Scanner *scanner)
{
    int number = (int)scanner_take_integer(scanner);
    if (g_str_has_suffix(scanner->token->str, ".cu\""))
        ptx->main_file = number;
    scanner_skip_line(scanner);
}

// For a source whose name does not end in .cu.
static int file_of_last_kernel(const Ptx *ptx)
{
    const char *mark = NULL;
    EACH (PtxFunction, function, ptx->functions)
        if (function->is_kernel && function->body)
            mark = strstr(function->body, ".loc\t");
    return mark ? (int)g_ascii_strtoll(mark + strlen(".loc"), NULL, 10) : 0;
}

static void read_statement(Ptx *ptx, Scanner *scanner)
{
    static const char *const whole_lines[] = {".version", ".address_size", ".loc", NULL};
    bool external = scanner_accept(scanner, ".extern");
    if (scanner_accept(scanner, ".visible") || scanner_accept(scanner, ".weak"))
        return;
    if (g_strv_contains(whole_lines, scanner->token->str)) {
        scanner_skip_line(scanner);
    } else if (scanner_accept(scanner, ".file")) {
        read_file(ptx, scanner);
    } else if (scanner_accept(scanner, ".target")) {
        do
            ptx->debug |= g_str_equal(scanner_take(scanner), "debug");
        while (scanner_accept(scanner, ","));
    } else if (scanner_accept(scanner, ".section")) {
        scanner_advance(scanner);
        scanner_skip_braces(scanner);
    } else if (scanner_accept(scanner, ".entry")) {
        read_function(ptx, scanner, true);
    } else if (scanner_accept(scanner, ".func")) {
        read_function(ptx, scanner, false);
    } else {
        read_variable(ptx, scanner, external);
    }
}

Ptx *ptx_parse(GBytes *text)
{
    size_t size = 0;
    const char *characters = text ? g_bytes_get_data(text, &size) : NULL;
    if (!size || characters[size - 1] || !strstr(characters, ".version"))
        return NULL;
    Ptx *ptx = g_new0(Ptx, 1);
    ptx->text = g_bytes_ref(text);
    ptx->names = g_string_chunk_new(4096);
    ptx->variables = g_array_new(FALSE, FALSE, sizeof(PtxVariable));
    ptx->functions = g_ptr_array_new_with_free_func(function_free);
    ptx->function_named = g_hash_table_new(g_str_hash, g_str_equal);
    g_auto(Scanner) scanner = scanner_open(characters, ptx->names);
    while (scanner_peek(&scanner))
        read_statement(ptx, &scanner);
    if (!ptx->main_file)
        ptx->main_file = file_of_last_kernel(ptx);
    return ptx;
}

void ptx_free(Ptx *ptx)
{
    g_hash_table_unref(ptx->function_named);
    g_ptr_array_unref(ptx->functions);
    g_array_unref(ptx->variables);
    g_string_chunk_free(ptx->names);
    g_bytes_unref(ptx->text);
    g_free(ptx);
}
