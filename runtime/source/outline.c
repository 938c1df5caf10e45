#include "runtime/source/outline.h"

// Words that take brackets without being a function's name.
#define ATTRIBUTES                                                                                        \
    "__launch_bounds__ __attribute__ __align__ alignas decltype __declspec __cluster_dims__ __maxnreg__ " \
    "__block_size__ noexcept throw requires explicit"

enum { LONGEST_TEMPLATE_LIST = 2000 };

typedef struct {
    Outline *outline;
    GHashTable *macros;
} Scanner;

static int by_place(const void *a, const void *b)
{
    const Token *left = a, *right = b;
    return (left->text > right->text) - (left->text < right->text);
}

const Token *outline_token(const Outline *outline, int at)
{
    return bsearch(&outline->code[at], outline->tokens->data, outline->tokens->len, sizeof(Token), by_place);
}

int outline_step(const Outline *outline, int at)
{
    return MAX(at, outline->partner[at]) + 1;
}

int outline_skip_angles(const Outline *outline, int at)
{
    int depth = 0;
    for (int i = at; i < MIN(outline->count, at + LONGEST_TEMPLATE_LIST); i = outline_step(outline, i)) {
        const Token *token = &outline->code[i];
        if (token_is_any(token, "; } )"))
            break;
        if (token_is(token, "<") && (i == at || token[-1].kind == TOKEN_NAME))
            depth++;
        else if (token_is_any(token, "> >> >>>") && (depth -= token->length) <= 0)
            return i + 1;
    }
    return at + 1;
}

int outline_find(const Outline *outline, int from, int to, const char *words)
{
    for (int i = from; i < to; i++)
        if (token_is_any(&outline->code[i], words))
            return i;
    return -1;
}

char *outline_text(const Outline *outline, int from, int to, const char *dropped)
{
    GString *text = g_string_new(NULL);
    for (int i = from; i < to; i++) {
        const Token *token = &outline->code[i];
        if (token_is_any(token, dropped))
            continue;
        if (text->len && token->text != token_end(token - 1))
            g_string_append_c(text, ' ');
        g_string_append_len(text, token->text, token->length);
    }
    return g_string_free(text, FALSE);
}

GArray *outline_declared_names(const Outline *outline, const Declaration *declaration)
{
    GArray *names = g_array_new(FALSE, FALSE, sizeof(int));
    bool named = false;
    int at = declaration->body < 0 ? declaration->head : outline_step(outline, declaration->body);
    while (at < declaration->last) {
        const Token *token = &outline->code[at];
        if (!named && token->kind == TOKEN_NAME && token_is_any(token + 1, ", ; [ = { :")) {
            g_array_append_val(names, at);
            named = true;
        }
        named = named && !token_is(token, ",");
        at = token_is(token, "<") ? outline_skip_angles(outline, at) : outline_step(outline, at);
    }
    return names;
}

static void declaration_free(Declaration *declaration)
{
    g_ptr_array_unref(declaration->members);
    g_clear_pointer(&declaration->host_parts, g_array_unref);
    g_free(declaration->scope);
    g_free(declaration);
}

static int scan_scope(Scanner *scanner, int at, int end, const char *scope, GPtrArray *into, bool hidden);

static bool is_attribute(const Scanner *scanner, const Declaration *declaration, int name)
{
    const Outline *outline = scanner->outline;
    const Token *token = &outline->code[name];
    if (token_is_any(token, ATTRIBUTES))
        return true;
    const Token *after = &outline->code[outline_step(outline, name + 1)];
    return token_lookup(scanner->macros, token) && declaration->parameters < 0 && after->kind == TOKEN_NAME &&
           !token_is_any(after, "const noexcept");
}

// The last place of a macro's use that stands for whole declarations, or -1. It ends with a semicolon or its
// line.
static int macro_end(const Scanner *scanner, int at)
{
    const Outline *outline = scanner->outline;
    const Token *name = &outline->code[at];
    int flags = GPOINTER_TO_INT(token_lookup(scanner->macros, name));
    if (flags & MACRO_SCOPE)
        return token_is(name + 1, "(") ? outline_step(outline, at + 1) - 1 : at;
    if (!flags || !token_is(name + 1, "("))
        return -1;
    int next = outline_step(outline, at + 1);
    const Token *after = &outline->code[next];
    if (token_is(after, ";"))
        return next;
    bool ends_line = after->kind == TOKEN_END || after->line > after[-1].line || token_is(after, "}");
    return ends_line && !token_is(after, "{") ? next - 1 : -1;
}

static void scan_type_body(Scanner *scanner, Declaration *type, int key, int open)
{
    const Outline *outline = scanner->outline;
    type->shape = SHAPE_TYPE;
    type->body = open;
    for (int at = key + 1; at < open && !token_is_any(&outline->code[at], ": < final");
         at = outline_step(outline, at))
        if (outline->code[at].kind == TOKEN_NAME &&
            !token_is_any(&outline->code[at], "class struct " ATTRIBUTES))
            type->name = at;
    if (!token_is(&outline->code[key], "enum"))
        scan_scope(scanner, open + 1, outline->partner[open], type->scope, type->members,
                   token_is(&outline->code[key], "class"));
}

static int skip_template_headers(const Outline *outline, int at)
{
    while (token_is(&outline->code[at], "template") && token_is(&outline->code[at + 1], "<"))
        at = outline_skip_angles(outline, at + 1);
    return at;
}

// Leaves `last` at -1 if the declaration does not end before `end`.
static void scan_declaration(Scanner *scanner, Declaration *found, int end)
{
    const Outline *outline = scanner->outline;
    const Token *code = outline->code;
    bool assigned = false, in_initializers = false;
    int key = -1;
    for (int at = found->head; at < end; at = outline_step(outline, at)) {
        const Token *token = &code[at];
        if (token_is_any(token, "( [ { ) ] }") && outline->partner[at] < at)
            return;
        if (token_is(token, ";")) {
            found->last = at;
            return;
        }
        if (assigned || found->shape == SHAPE_TYPE)
            continue;
        if (token_is(token, "operator") && found->parameters < 0) {
            found->name = at;
            for (at += 2; at < end && !token_is_any(&code[at], "( ;"); at++)
                ;
            found->parameters = at--;
            found->shape = SHAPE_FUNCTION;
            if (at + 1 >= end)
                return;
        } else if (token_is(token, "=")) {
            assigned = true;
        } else if (token_is_any(token, "struct class union enum") && key < 0) {
            key = at;
        } else if (token_is(token, ":") && found->parameters >= 0) {
            in_initializers = true;
        } else if (token_is(token, "<") && found->parameters < 0 && at > found->head) {
            if (token[-1].kind == TOKEN_NAME)
                found->name = at - 1; // of a specialisation, unless a later name follows
            at = outline_skip_angles(outline, at) - 1;
        } else if (token_is(token, "(") && at > found->head && found->parameters < 0) {
            if (token[-1].kind == TOKEN_NAME && is_attribute(scanner, found, at - 1))
                continue;
            if (token[-1].kind == TOKEN_NAME)
                found->name = at - 1;
            found->parameters = at;
            found->shape = SHAPE_FUNCTION;
        } else if (token_is(token, "(") && found->parameters >= 0 &&
                   outline->partner[found->parameters] == at - 1) {
            found->parameters = at; // the name was itself in brackets, or made by a macro
            found->name = -1;
        } else if (token_is(token, "{") && found->parameters < 0 && key >= 0) {
            found->name = -1;
            scan_type_body(scanner, found, key, at);
        } else if (token_is(token, "{") && (found->parameters >= 0 || at == found->head)) {
            if (in_initializers && !token_is_any(token - 1, ") } ..."))
                continue;
            found->body = at;
            found->last = outline->partner[at];
            return;
        }
    }
}

static int add_declaration(Scanner *scanner, int at, int end, const char *scope, GPtrArray *into, bool hidden)
{
    const Outline *outline = scanner->outline;
    Declaration *found = g_new(Declaration, 1);
    *found = (Declaration){.shape = SHAPE_DATA,
                           .first = at,
                           .head = skip_template_headers(outline, at),
                           .name = -1,
                           .parameters = -1,
                           .body = -1,
                           .scope = g_strdup(scope),
                           .is_hidden = hidden,
                           .members = g_ptr_array_new_with_free_func((GDestroyNotify)declaration_free)};
    g_ptr_array_add(into, found);
    found->last = macro_end(scanner, at);
    if (found->last >= 0)
        found->shape = SHAPE_MACRO;
    else
        scan_declaration(scanner, found, end);

    const Token *head = &outline->code[found->head];
    bool declares_type = token_is_any(head, "struct class union enum friend") && found->shape == SHAPE_DATA &&
                         found->last <= found->head + 2 + token_is_any(head, "enum friend");
    if (found->last < 0) {
        found->shape = SHAPE_UNKNOWN;
        found->last = end - 1;
    } else if (declares_type || (found->shape != SHAPE_TYPE &&
                                 token_is_any(head, "typedef using static_assert namespace concept"))) {
        found->shape = SHAPE_ALIAS;
    }
    if (found->shape == SHAPE_DATA || found->shape == SHAPE_ALIAS)
        found->name = -1;
    return found->last + 1;
}

// The { of `namespace a::b {` or `extern "C" {` at `at`, or -1.
static int scope_opening(const Outline *outline, int at)
{
    const Token *code = outline->code;
    at += token_is(&code[at], "inline");
    if (token_is(&code[at], "extern") && code[at + 1].kind == TOKEN_STRING)
        at += 2;
    else if (token_is(&code[at], "namespace"))
        for (at++; code[at].kind == TOKEN_NAME || token_is(&code[at], "::"); at++)
            ;
    else
        return -1;
    return token_is(&code[at], "{") && outline->partner[at] > at ? at : -1;
}

static int scan_scope(Scanner *scanner, int at, int end, const char *scope, GPtrArray *into, bool hidden)
{
    const Outline *outline = scanner->outline;
    while (at < end) {
        const Token *token = &outline->code[at];
        int open = scope_opening(outline, at);
        if (token_is(token, ";")) {
            at++;
        } else if (token_is_any(token, "public private protected") && token_is(token + 1, ":")) {
            hidden = !token_is(token, "public");
            at += 2;
        } else if (open >= 0) {
            g_autofree char *name =
                outline_text(outline, at, token_is(token, "extern") ? at : open, "inline namespace");
            g_autofree char *inner = g_strconcat(scope, name, *name ? "::" : "", NULL);
            at = scan_scope(scanner, open + 1, outline->partner[open], inner, into, false) + 1;
        } else {
            at = add_declaration(scanner, at, end, scope, into, hidden);
        }
    }
    return end;
}

typedef struct {
    int braces;   // open when the #if began
    bool skipped; // this branch
} Conditional;

// Leaves out what #if 0 hides. Where a branch leaves a brace open, as two heads for one function do,
// the other branches are left out too, since together they would not balance.
static GArray *code_tokens(GArray *tokens)
{
    GArray *code = g_array_sized_new(FALSE, FALSE, sizeof(Token), tokens->len);
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(Conditional));
    int braces = 0, skipping = 0;
    for (const Token *token = (Token *)tokens->data; token->kind != TOKEN_END; token++) {
        Conditional *inner = open->len ? &g_array_index(open, Conditional, open->len - 1) : NULL;
        if (!token->in_directive && !skipping) {
            braces += token_is(token, "{") - token_is(token, "}");
            g_array_append_vals(code, token, 1);
        } else if (nesting_change(token) > 0) {
            Conditional entered = {braces, token_is(token + 1, "if") && token_is(token + 2, "0") &&
                                               (!token[3].in_directive || token[3].starts_directive)};
            skipping += entered.skipped;
            g_array_append_val(open, entered);
        } else if (inner && (begins_other_branch(token) || nesting_change(token) < 0)) {
            skipping -= inner->skipped;
            inner->skipped = !token_is(token + 1, "endif") && braces != inner->braces;
            skipping += inner->skipped;
            if (token_is(token + 1, "endif"))
                g_array_set_size(open, open->len - 1);
        }
    }
    // Twice, so that looking one token past the end is safe.
    for (int i = 0; i < 2; i++)
        g_array_append_vals(code, &g_array_index(tokens, Token, tokens->len - 1), 1);
    return code;
}

static void match_brackets(Outline *outline)
{
    static const char openers[] = "([{", closers[] = ")]}";
    g_autofree int *open = g_new(int, outline->count + 1);
    int depth = 0;
    outline->partner = g_new(int, outline->count + 2);
    for (int at = 0; at < outline->count + 2; at++) {
        outline->partner[at] = -1;
        if (outline->code[at].kind != TOKEN_PUNCTUATION)
            continue;
        const char *closer = strchr(closers, *outline->code[at].text);
        if (strchr(openers, *outline->code[at].text)) {
            open[depth++] = at;
            if (depth > MAX_NESTING && !outline->too_deep)
                outline->too_deep = outline->code[at].line;
        } else if (closer && depth > 0 && *outline->code[open[depth - 1]].text == openers[closer - closers]) {
            outline->partner[at] = open[--depth];
            outline->partner[open[depth]] = at;
        }
    }
}

Outline *outline_new(GArray *tokens, GHashTable *macros)
{
    Outline *outline = g_new0(Outline, 1);
    GArray *code = code_tokens(tokens);
    outline->tokens = tokens;
    outline->count = (int)code->len - 2;
    outline->code = (Token *)g_array_free(code, FALSE);
    outline->declarations = g_ptr_array_new_with_free_func((GDestroyNotify)declaration_free);
    match_brackets(outline);
    Scanner scanner = {.outline = outline, .macros = macros};
    if (!outline->too_deep)
        scan_scope(&scanner, 0, outline->count, "", outline->declarations, false);
    return outline;
}

void outline_free(Outline *outline)
{
    g_array_unref(outline->tokens);
    g_ptr_array_unref(outline->declarations);
    g_free(outline->code);
    g_free(outline->partner);
    g_free(outline);
}
