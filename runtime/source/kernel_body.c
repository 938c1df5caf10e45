// Where #if lines vary a kernel's head, only the compiler knows which parameters it has. The new body then
// repeats those lines, with one body for each way through them.
#include "runtime/source/kernel_body.h"

#include "runtime/source/signature.h"

enum { MAX_CONDITIONALS = 1000 }; // counted once for each way that leads to them

typedef struct {
    Rewrite *rewrite;
    const BodyRules *rules;
    const Token *first, *body, *last; // the kernel's, among all the file's tokens
    const Token *heads_end;           // past `body` if other branches have a head and a { of their own
    GArray *head;                     // of Token: those on the way taken so far
    GHashTable *in_heads;             // the text of each token on any way to a {
    GString *out;
    int conditionals;
} Walk;

// The directive that ends the branch that `hash` begins, or the end of the file.
static const Token *branch_end(const Token *hash)
{
    for (int depth = 0; (++hash)->kind != TOKEN_END;)
        if ((depth += nesting_change(hash)) < 0 || (!depth && begins_other_branch(hash)))
            break;
    return hash;
}

static const Token *conditional_end(const Token *hash)
{
    do
        hash = branch_end(hash);
    while (begins_other_branch(hash));
    return hash;
}

static char *body_for(const Walk *walk, const Outline *outline, const Declaration *kernel)
{
    g_autofree char *arguments = signature_name_parameters(outline, kernel, walk->rewrite, walk->first->text);
    return walk->rules->make(arguments);
}

static void write_body(Walk *walk)
{
    GArray *tokens = g_array_copy(walk->head);
    for (guint i = 0; i < tokens->len; i++)
        g_hash_table_add(walk->in_heads, (char *)g_array_index(tokens, Token, i).text);
    g_array_append_vals(tokens, (Token[]){*walk->body, *walk->last, {.text = ""}}, 3);
    Outline *outline = outline_new(tokens, walk->rules->macros);
    const GPtrArray *found = outline->declarations;
    const Declaration *kernel = found->len ? found->pdata[found->len - 1] : NULL;
    if (kernel && kernel->shape == SHAPE_FUNCTION && kernel->body >= 0) {
        g_autofree char *body = body_for(walk, outline, kernel);
        g_string_append_printf(walk->out, "\n%s", body);
    }
    outline_free(outline);
}

static void copy_directive(Walk *walk, const Token *hash)
{
    g_string_append(walk->out, "\n#");
    for (const Token *token = hash + 1, *end = directive_end(hash); token <= end; token++) {
        const char *other = walk->rules->renamed ? walk->rules->renamed(token) : NULL;
        g_string_append(walk->out, token->text == token_end(token - 1) ? "" : " ");
        g_string_append_len(walk->out, other ? other : token->text, other ? -1 : token->length);
    }
}

static void write_ways_from(Walk *walk, const Token *token, int brackets);

static void write_branches(Walk *walk, const Token *hash, int brackets)
{
    bool has_else = false;
    do {
        has_else = token_is(hash + 1, "else");
        copy_directive(walk, hash);
        write_ways_from(walk, hash + 1, brackets);
    } while (begins_other_branch(hash = branch_end(hash)));
    if (!has_else) {
        g_string_append(walk->out, "\n#else");
        write_ways_from(walk, hash, brackets);
    }
    g_string_append(walk->out, "\n#endif");
}

static void write_ways_from(Walk *walk, const Token *token, int brackets)
{
    guint taken = walk->head->len;
    for (; token <= walk->heads_end && walk->conditionals <= MAX_CONDITIONALS; token++) {
        bool opens = nesting_change(token) > 0;
        if (begins_other_branch(token) || (opens && conditional_end(token) < walk->first)) {
            token = conditional_end(token);
        } else if (opens) {
            walk->conditionals++;
            write_branches(walk, token, brackets);
            break;
        } else if (!token->in_directive && token >= walk->first) {
            if (!brackets && token_is(token, "{")) {
                write_body(walk);
                break;
            }
            brackets += token_is(token, "(") - token_is(token, ")");
            g_array_append_vals(walk->head, token, 1);
        }
    }
    g_array_set_size(walk->head, taken);
}

// Sets heads_end, and returns where the ways part: the first #if that bears on the head. NULL if none does.
static const Token *find_fork(Walk *walk, const Token *start)
{
    int level = 0, lowest = 0, lowest_in_body = 0;
    bool is_varied = false;
    walk->heads_end = walk->body;
    for (const Token *token = walk->first; token < walk->last; token++) {
        int change = nesting_change(token);
        level += change;
        lowest = MIN(lowest, level);
        if (token <= walk->body || level < lowest_in_body) {
            is_varied = is_varied || change;
            lowest_in_body = level;
            walk->heads_end = MAX(token, walk->body);
        }
    }
    const Token *fork = walk->first;
    while (lowest < 0 && fork > start)
        lowest += nesting_change(--fork);
    return is_varied ? fork : NULL;
}

static void drop_old_bodies(const Walk *walk)
{
    const Token *from = NULL, *to = NULL;
    for (const Token *token = walk->body; token <= walk->last; token++) {
        if (token->in_directive)
            continue;
        if (token < walk->last && !g_hash_table_contains(walk->in_heads, token->text)) {
            from = from ? from : token;
            to = token;
        } else if (from) {
            rewrite_replace(walk->rewrite, g_steal_pointer(&from), to, "");
        }
    }
}

void kernel_body_replace(Rewrite *rewrite, const Outline *outline, const Declaration *kernel,
                         const BodyRules *rules)
{
    Walk walk = {rewrite, rules, .first = outline_token(outline, kernel->first),
                 .body = outline_token(outline, kernel->body), .last = outline_token(outline, kernel->last)};
    const Token *fork = find_fork(&walk, (Token *)outline->tokens->data);
    if (!fork) {
        g_autofree char *body = body_for(&walk, outline, kernel);
        rewrite_replace(rewrite, walk.body, walk.last, body);
        return;
    }
    g_autoptr(GArray) head = walk.head = g_array_new(FALSE, FALSE, sizeof(Token));
    g_autoptr(GHashTable) in_heads = walk.in_heads = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) bodies = walk.out = g_string_new(NULL);
    write_ways_from(&walk, fork, 0);
    if (walk.conditionals > MAX_CONDITIONALS)
        g_string_assign(bodies, "\n#error \"A kernel's head may have nine #if blocks in a row at most.\"");
    drop_old_bodies(&walk);
    rewrite_replace(rewrite, walk.last, walk.last, bodies->str);
}
