#include "runtime/source/hidden_braces.h"

static int macro_flags(const Unit *unit, const Token *token)
{
    return token->kind == TOKEN_NAME ? GPOINTER_TO_INT(token_lookup(unit->vocabulary.macros, token)) : 0;
}

static const Token *opener_before_body(const Unit *unit, const Outline *outline, const Declaration *function)
{
    int end = function->body < 0 ? function->last + 1 : function->body;
    for (int at = function->parameters; at >= 0 && at < end; at = outline_step(outline, at)) {
        const Token *token = &outline->code[at];
        bool is_digraph = token_is(token, "<") && token->text[1] == '%';
        if (is_digraph ||
            macro_flags(unit, token) & (function->side == SIDE_KERNEL ? MACRO_BRACES : MACRO_OPENS))
            return token;
    }
    return NULL;
}

// A macro that opens does no harm if another closes.
static const Token *macro_without_partner(const Unit *unit, const Outline *outline,
                                          const Declaration *function)
{
    const Token *opener = NULL, *closer = NULL;
    for (const Token *token = &outline->code[function->last]; token >= &outline->code[function->first];
         token--) {
        int flags = macro_flags(unit, token);
        opener = flags & MACRO_OPENS ? token : opener;
        closer = flags & MACRO_CLOSES ? token : closer;
    }
    return opener && closer ? NULL : opener ? opener : closer;
}

static const Token *hidden_in(const Unit *unit, const Outline *outline, const Declaration *declaration)
{
    const Token *head = &outline->code[declaration->head];
    int flags = macro_flags(unit, head);
    bool is_for_device = flags & (MACRO_KERNEL | MACRO_DEVICE);
    if (declaration->shape == SHAPE_MACRO)
        return is_for_device && (flags & (MACRO_OPENS | MACRO_CLOSES | MACRO_SCOPE)) == MACRO_OPENS ? head
                                                                                                    : NULL;
    if (declaration->shape == SHAPE_FUNCTION)
        is_for_device = declaration->side == SIDE_KERNEL || declaration->side == SIDE_DEVICE;
    else
        is_for_device = declaration->shape == SHAPE_UNKNOWN &&
                        (is_for_device || token_is_any(head, "__global__ __device__"));
    if (!is_for_device)
        return NULL;
    const Token *opener = opener_before_body(unit, outline, declaration);
    return opener ? opener : macro_without_partner(unit, outline, declaration);
}

HiddenBrace hidden_brace(const Unit *unit)
{
    EACH (SourceFile, file, unit->files) {
        EACH (Declaration, declaration, file->outline->declarations) {
            const Token *token = file->is_verbatim ? NULL : hidden_in(unit, file->outline, declaration);
            if (token)
                return (HiddenBrace){file, token,
                                     token->kind == TOKEN_NAME ? "a brace that a macro writes"
                                                               : "a digraph for a brace"};
        }
    }
    return (HiddenBrace){};
}

int kernel_end_in_a_branch(const SourceFile *file)
{
    const Outline *outline = file->outline;
    EACH (Declaration, kernel, outline->declarations) {
        if (kernel->side != SIDE_KERNEL || kernel->body < 0)
            continue;
        int nesting = 0;
        const Token *end = outline_token(outline, kernel->last);
        for (const Token *token = outline_token(outline, kernel->body); token < end; token++)
            nesting += nesting_change(token);
        if (nesting > 0)
            return end->line;
    }
    return 0;
}
