#include "runtime/source/launch_sites.h"

#include "runtime/source/outline.h"
#include "runtime/source/overrides.h"

// How many tokens spell three of `angle` from here; 0 if they do not.
static int triple(const Token *token, char angle)
{
    int characters = 0, count = 0;
    while (characters < 3 && token[count].kind == TOKEN_PUNCTUATION && token[count].text[0] == angle &&
           token_end(&token[count])[-1] == angle)
        characters += token[count++].length;
    return characters == 3 ? count : 0;
}

static bool is_beside(const Token *token, const Token *first)
{
    return token > first && !token->starts_directive && token[-1].in_directive == token->in_directive;
}

// From a closing bracket back to the one that opens it.
static const Token *opening(const Token *token, const Token *first)
{
    int brackets = 0, angles = 0;
    for (;; token--) {
        brackets += token_is_any(token, ") ]") - token_is_any(token, "( [");
        if (!brackets)
            angles += token_is_any(token, "> >> >>>") ? token->length : -token_is(token, "<");
        if ((!brackets && angles <= 0) || !is_beside(token, first))
            return token;
    }
}

static const Token *kernel_start(const Token *open, const Token *first)
{
    const Token *start = open;
    while (is_beside(start, first)) {
        const Token *before = start - 1;
        bool needs_name = start == open || token_is_any(start, "< ( [ :: . -> ##");
        bool is_keyword = token_is_any(before, "else do return if while for");
        // In `if (a) (*k)<<<...>>>` and `#define M(a) (*k)<<<...>>>`, the first brackets are not the
        // kernel's.
        bool follows_brackets = token_is(start, "(") && token_is(before, ")");
        if (needs_name && !follows_brackets && token_is_any(before, ") ] > >> >>>") && !token_is(start, "::"))
            start = opening(before, first);
        else if ((needs_name && before->kind == TOKEN_NAME && !is_keyword) ||
                 (!needs_name && token_is_any(before, ":: . -> ##")))
            start = before;
        else
            break;
    }
    return start;
}

static bool read_sizes(LaunchSite *site, const Token *token, bool by_macro)
{
    int depth = 0;
    site->starts[0] = token;
    for (; token->kind != TOKEN_END && depth >= 0 && !token_is(token, ";"); token++) {
        int closers = depth ? 0 : by_macro ? token_is(token, ")") : triple(token, '>');
        bool closes = closers && token_is(token + closers, "(");
        if (closes || (!depth && token_is(token, ",") && site->count < 3))
            site->ends[site->count++] = token;
        if (closes) {
            site->last = token + closers - 1;
            return site->count >= 2;
        }
        if (site->count && site->ends[site->count - 1] == token)
            site->starts[site->count] = token + 1;
        depth += token_is_any(token, "( [ {") - token_is_any(token, ") ] }");
    }
    return false;
}

// `#define SIZES(grid, block) <<<grid, block>>>`, which hides the brackets from Visual Studio's editor.
static bool defines_brackets(const Token *hash)
{
    if (!is_define(hash) || !token_is(hash + 3, "("))
        return false;
    const Token *parameters = hash + 4, *close = parameters;
    while (close->in_directive && !token_is(close, ")"))
        close++;
    int openers = close->in_directive ? triple(close + 1, '<') : 0;
    const Token *size = close + 1 + openers;
    for (; openers && parameters < close; parameters++, size++)
        if (!tokens_equal(size, parameters))
            return false;
    return openers && triple(size, '>');
}

GArray *launch_sites(const Token *tokens)
{
    g_autoptr(GHashTable) macros = names_new();
    GArray *sites = g_array_new(FALSE, FALSE, sizeof(LaunchSite));
    for (const Token *token = tokens; token->kind != TOKEN_END; token++) {
        if (defines_brackets(token))
            g_hash_table_add(macros, token_dup(token + 2));
        bool by_macro = g_hash_table_size(macros) && token->kind == TOKEN_NAME && token_is(token + 1, "(") &&
                        token_lookup(macros, token) && !token_is(token - 1, "define");
        int openers = by_macro                                             ? 2
                      : token > tokens && !token_is(token - 1, "operator") ? triple(token, '<')
                                                                           : 0;
        LaunchSite site = {.open = token};
        if (!openers || !read_sizes(&site, token + openers, by_macro) ||
            (site.kernel = kernel_start(token, tokens)) == token)
            continue;
        g_array_append_val(sites, site);
        token = site.last;
    }
    return sites;
}

static Part part_between(const char *source, const Token *first, const Token *end)
{
    size_t length = end > first ? token_end(end - 1) - first->text : 0;
    return (Part){g_strndup(first->text, length), first->text - source, length,
                  .column = source_column(source, first->text)};
}

// Where the numbers begin in `#define n 4`, `n = 4;` or `dim3 n(4, 4)`, and `*end`. NULL for other uses.
static const Token *numbers_given(const Token *name, const Token **end)
{
    bool is_macro = name->in_directive && token_is(name - 1, "define");
    bool is_shape = token_is_any(name - 1, "dim3 ,") && token_is_any(name + 1, "( {");
    const Token *first = name + 2 - is_macro, *last = first;
    if ((!is_macro && !is_shape && !token_is(name + 1, "=")) || first->kind != TOKEN_NUMBER)
        return NULL;
    while (is_shape && token_is(last + 1, ",") && last[2].kind == TOKEN_NUMBER)
        last += 2;
    *end = last + 1;
    bool is_whole = is_macro ? !(*end)->in_directive || (*end)->starts_directive
                             : token_is_any(*end, is_shape ? ") }" : "; ,");
    return is_whole ? first : NULL;
}

// From each name that is given plain numbers to its token there; to NULL if that happens more than once.
static GHashTable *names_with_numbers(const Token *tokens)
{
    GHashTable *given = names_new();
    for (const Token *token = tokens + 1, *end; token[-1].kind != TOKEN_END; token++) {
        if (token->kind == TOKEN_NAME && numbers_given(token, &end)) {
            char *name = token_dup(token);
            g_hash_table_insert(given, name, g_hash_table_contains(given, name) ? NULL : (Token *)token);
        }
    }
    return given;
}

static void add_let(Plan *plan, const char *source, const Token *name)
{
    const Token *end = NULL, *first = name ? numbers_given(name, &end) : NULL;
    if (!first)
        return;
    Step let = {STEP_LET, first->line, .name = part_between(source, name, name + 1),
                .value = part_between(source, first, end)};
    let.offset = let.value.offset;
    let.length = let.value.length;
    g_ptr_array_add(plan->steps, g_memdup2(&let, sizeof let));
}

bool source_has_main(const char *source, size_t length)
{
    Lexer lexer = lexer_start(source, length);
    bool after_main = false;
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END;
         after_main = token_is_any(&token, "main _tmain"))
        if (after_main && token_is(&token, "("))
            return true;
    return false;
}

Plan *plan_of_launch_sites(const char *source, size_t length)
{
    Plan *plan = plan_parse("", 0);
    g_autoptr(GArray) tokens = lex_code(source, length);
    g_autoptr(GArray) sites = launch_sites((Token *)tokens->data);
    g_autoptr(GHashTable) given = names_with_numbers((Token *)tokens->data);
    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < sites->len; i++) {
        const LaunchSite *site = &g_array_index(sites, LaunchSite, i);
        Step *step = g_new0(Step, 1);
        *step = (Step){.kind = STEP_LAUNCH,
                       .line = site->kernel->line,
                       .offset = site->kernel->text - source,
                       .length = token_end(site->last) - site->kernel->text,
                       .name = part_between(source, site->kernel, site->open)};
        Part *sizes[] = {&step->grid, &step->block, &step->shared, &step->stream};
        for (int size = 0; size < site->count; size++)
            *sizes[size] = part_between(source, site->starts[size], site->ends[size]);
        g_ptr_array_add(plan->steps, step);
        for (int size = 0; size < MIN(site->count, 3); size++)
            if (site->starts[size]->kind == TOKEN_NAME && site->ends[size] == site->starts[size] + 1 &&
                g_hash_table_add(named, sizes[size]->text))
                add_let(plan, source, token_lookup(given, site->starts[size]));
    }
    return plan;
}

// Sizes are replaced from the last, so that the places of the earlier ones hold.
static void replace_sizes(GString *source, const Step *step, char *const given[4])
{
    const Part *sizes[] = {&step->grid, &step->block, &step->shared, &step->stream};
    const Part *last = step->shared.text ? &step->shared : &step->block;
    for (int size = 3; size >= 0; size--) {
        const Part *part = sizes[size];
        if (given[size] && part->text) {
            g_string_erase(source, (gssize)part->offset, (gssize)part->length);
            for (const char *newline = part->text; (newline = strchr(newline, '\n')); newline++)
                g_string_insert_c(source, (gssize)part->offset, '\n');
            g_string_insert(source, (gssize)part->offset, given[size]);
        } else if (!part->text && (given[size] || given[3])) {
            g_autofree char *added = g_strconcat(", ", given[size] ? given[size] : "0", NULL);
            g_string_insert(source, (gssize)(last->offset + last->length), added);
        }
    }
}

char *launch_sites_override(const Request *request, GPtrArray *findings)
{
    GString *source = g_string_new(request->source);
    g_autofree char *grid = request->grid ? size_as_code(request->grid) : NULL;
    g_autofree char *block = request->block ? size_as_code(request->block) : NULL;
    char *const given[] = {grid, block, request->shared,
                           g_strcmp0(request->stream, "default") == 0 ? "0" : request->stream};
    if (!grid && !block && !request->shared && !request->stream)
        return g_string_free(source, FALSE);
    g_autoptr(Plan) plan = plan_of_launch_sites(source->str, source->len);
    bool changed = false;
    for (guint i = plan->steps->len; i-- > 0;) {
        const Step *step = plan->steps->pdata[i];
        if (step->kind == STEP_LAUNCH && (!request->line || request->line == step->line)) {
            replace_sizes(source, step, given);
            changed = true;
        }
    }
    if (!changed && request->line)
        finding_add(findings, SEVERITY_ERROR, "usage", 0, "--line %d: no launch begins on that line.",
                    request->line);
    else if (!changed)
        finding_add(findings, SEVERITY_ERROR, "usage", 0, "The program has no <<<...>>> launch to change.");
    return g_string_free(source, FALSE);
}
