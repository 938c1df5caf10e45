#include "runtime/source/reach.h"

// Operators and members can be called without being named, so only plain functions may be left out.
bool function_may_go_unused(const Outline *outline, const Declaration *declaration)
{
    return declaration->shape == SHAPE_FUNCTION && declaration->side == SIDE_DEVICE &&
           declaration->name > 0 && !token_is(&outline->code[declaration->name], "operator") &&
           !token_is_any(&outline->code[declaration->name - 1], ":: ~") && declaration->body >= 0;
}

static void use_names(GHashTable *used, GPtrArray *pending, const Token *from, const Token *to)
{
    for (const Token *token = from; token < to; token++) {
        if (token->kind == TOKEN_NAME && !token_lookup(used, token)) {
            char *name = token_dup(token);
            g_hash_table_add(used, name);
            g_ptr_array_add(pending, name);
        }
    }
}

static void reach_names(const Unit *unit, GHashTable *used, bool through_kernels)
{
    EACH (SourceFile, file, unit->files) {
        const Outline *outline = file->outline;
        for (const Token *token = (Token *)outline->tokens->data; token->kind != TOKEN_END; token++)
            names_add(used, token, token + token->in_directive);
        EACH (Declaration, declaration, outline->declarations) {
            bool head_only = !through_kernels && declaration->side == SIDE_KERNEL && declaration->body >= 0;
            if (declaration->side != SIDE_HOST && !function_may_go_unused(outline, declaration))
                names_add(used, &outline->code[declaration->first],
                          &outline->code[head_only ? declaration->body : declaration->last]);
        }
    }
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    GHashTableIter names;
    void *name;
    for (g_hash_table_iter_init(&names, used); g_hash_table_iter_next(&names, &name, NULL);)
        g_ptr_array_add(pending, name);
    for (guint next = 0; next < pending->len; next++) {
        const GArray *all = unit_declarations(unit, pending->pdata[next]);
        for (guint i = 0; all && i < all->len; i++) {
            const Found *found = &g_array_index(all, Found, i);
            if (function_may_go_unused(found->outline, found->declaration))
                use_names(used, pending, &found->outline->code[found->declaration->first],
                          &found->outline->code[found->declaration->last]);
        }
    }
}

void device_names_reached(const Unit *unit, GHashTable *used)
{
    reach_names(unit, used, false);
}

GHashTable *device_names_in_use(const Unit *unit, GStrv instances)
{
    enum { MANY_FUNCTIONS = 500 };
    int functions = 0;
    EACH (SourceFile, file, unit->files)
        EACH (Declaration, declaration, file->outline->declarations)
            functions += function_may_go_unused(file->outline, declaration);
    if (functions < MANY_FUNCTIONS)
        return NULL;
    GHashTable *used = names_new();
    for (; instances && *instances; instances++)
        names_add_text(used, *instances);
    reach_names(unit, used, true);
    return used;
}
