#include "runtime/source/device_text.h"

#include "runtime/report/report.h"
#include "runtime/source/device_headers.h"
#include "runtime/source/kernel_body.h"
#include "runtime/source/reach.h"
#include "runtime/source/signature.h"

static void drop(Rewrite *rewrite, const Outline *outline, const Declaration *declaration)
{
    rewrite_replace(rewrite, &outline->code[declaration->first], &outline->code[declaration->last], "");
}

// Those of `struct S {...} a, b;`.
static void drop_host_variables(Rewrite *rewrite, const Outline *outline, const Declaration *type)
{
    if (type->shape != SHAPE_TYPE || type->side != SIDE_BOTH ||
        outline_find(outline, type->head, type->body, "typedef const constexpr") >= 0)
        return;
    int first = outline_step(outline, type->body);
    while (token_is_any(&outline->code[first], "__attribute__ __align__ alignas"))
        first = outline_step(outline, first + 1);
    if (first < type->last)
        rewrite_replace(rewrite, &outline->code[first], &outline->code[type->last - 1], "");
}

// A lambda in device code is the device's anyway, and NVRTC refuses to be told so.
static void drop_lambda_spaces(Rewrite *rewrite, const Outline *outline, const Declaration *function)
{
    for (int at = function->body; at > 0 && at < function->last; at++)
        if (token_is(&outline->code[at], "]"))
            for (const Token *space = &outline->code[at + 1]; token_is_any(space, "__device__ __host__");
                 space++)
                rewrite_replace(rewrite, space, space, "");
}

// A class must lie in memory as it does for the host, though it loses members that have a say in that:
// a virtual function adds a pointer, and a constructor or destructor lets a derived class use its padding.
static void keep_layout(Rewrite *rewrite, const Outline *outline, const Declaration *type)
{
    g_autofree char *name = type->name < 0 ? g_strdup("") : token_dup(&outline->code[type->name]);
    bool loses_virtual = false, loses_constructor = false, loses_destructor = false, has_constructor = false;
    EACH (Declaration, member, type->members) {
        if (member->shape != SHAPE_FUNCTION || member->name < 0)
            continue;
        const Token *own = &outline->code[member->name];
        bool is_lost = member->side == SIDE_HOST, is_special = token_is(own, name);
        loses_virtual |= is_lost && outline_find(outline, member->head, member->name, "virtual") >= 0;
        if (is_special && token_is(own - 1, "~"))
            loses_destructor |= is_lost;
        else if (is_special)
            *(is_lost ? &loses_constructor : &has_constructor) = true;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    if (loses_virtual)
        g_string_append(text, "__device__ virtual void warpbox_virtual() {}");
    else if (type->is_base && loses_constructor)
        g_string_printf(text,
                        "public: template <class WarpboxNever> __device__ %s(WarpboxNever *, typename "
                        "WarpboxNever::never); %s%s",
                        name, has_constructor ? "" : name, has_constructor ? "" : "() = default;");
    else if (type->is_base && loses_destructor)
        g_string_printf(text, "public: __device__ ~%s() {}", name);
    if (text->len)
        rewrite_insert_before(rewrite, &outline->code[outline->partner[type->body]], text->str);
}

static void drop_host_parts(Rewrite *rewrite, const Outline *outline, const GArray *parts)
{
    for (guint i = 0; parts && i < parts->len; i += 2)
        rewrite_replace(rewrite, &outline->code[g_array_index(parts, int, i)],
                        &outline->code[g_array_index(parts, int, i + 1)], "");
}

static void set_host_aside(Rewrite *rewrite, const Outline *outline, GPtrArray *declarations,
                           bool are_members)
{
    EACH (Declaration, declaration, declarations) {
        if (declaration->side == SIDE_HOST) {
            drop(rewrite, outline, declaration);
        } else if (declaration->side == SIDE_CONSTEXPR) {
            const Token *word = &outline->code[outline_find(outline, declaration->head, declaration->last,
                                                            "constexpr consteval")];
            rewrite_replace(rewrite, word, word,
                            token_is(word, "constexpr") ? CONSTEXPR_MARK : CONSTEVAL_MARK);
        } else if (declaration->shape == SHAPE_FUNCTION) {
            drop_lambda_spaces(rewrite, outline, declaration);
        } else {
            set_host_aside(rewrite, outline, declaration->members, true);
            drop_host_parts(rewrite, outline, declaration->host_parts);
            if (declaration->members->len)
                keep_layout(rewrite, outline, declaration);
            if (!are_members)
                drop_host_variables(rewrite, outline, declaration);
        }
    }
}

static char *finish(Rewrite *rewrite, const Unit *unit, const SourceFile *file, GStrv overridden,
                    Layout layout)
{
    DirectiveRules rules = device_rules(unit, file, overridden);
    directives_rewrite(rewrite, file, &rules);
    set_host_aside(rewrite, file->outline, file->outline->declarations, false);
    return rewrite_finish(rewrite, file->text, (Token *)file->outline->tokens->data, layout);
}

static char *packer_body(const char *arguments)
{
    return g_strdup_printf("{ warpbox::pack_(%s); asm volatile(\"" PACKER_MARK "\"); }", arguments);
}

static void make_packer(Rewrite *rewrite, const Unit *unit, const Outline *outline, const Declaration *kernel)
{
    BodyRules rules = {packer_body, .macros = unit->vocabulary.macros};
    if (signature_hides_names(outline, kernel, rules.macros))
        rewrite_replace(rewrite, &outline->code[kernel->body], &outline->code[kernel->last], "{}");
    else
        kernel_body_replace(rewrite, outline, kernel, &rules);
}

char *device_declarations(const Unit *unit, const SourceFile *file, GStrv overridden, GHashTable *used)
{
    Rewrite *rewrite = rewrite_new();
    const Outline *outline = file->outline;
    EACH (Declaration, declaration, outline->declarations) {
        if (declaration->side == SIDE_KERNEL && declaration->body >= 0)
            make_packer(rewrite, unit, outline, declaration);
        else if (function_may_go_unused(outline, declaration) &&
                 !token_lookup(used, &outline->code[declaration->name]))
            drop(rewrite, outline, declaration);
    }
    return finish(rewrite, unit, file, overridden, LAYOUT_COMPACT);
}

// NVRTC generates code for each function that is not inline, and warns of each static one that is not called.
// Both take a time that grows with the square of their number. Marked, a function still gets its diagnostics,
// and its code if something does call it after all.
static void mark_unreached(Rewrite *rewrite, const Unit *unit, const Outline *outline,
                           const Declaration *function)
{
    const Token *space = NULL;
    bool takes_inline = true;
    for (const Token *token = &outline->code[function->first]; token < &outline->code[function->name];
         token++) {
        int flags = GPOINTER_TO_INT(token_lookup(unit->vocabulary.macros, token));
        if (token_is_any(token, INLINING_WORDS " template constexpr") || flags & MACRO_INLINING)
            takes_inline = false;
        space = token_is(token, "__device__") ? token : space;
    }
    if (space)
        rewrite_replace(rewrite, space, space, takes_inline ? INLINE_MARK : UNUSED_MARK);
}

char *device_text(const Unit *unit, const SourceFile *file, GStrv overridden, GHashTable *reached)
{
    Rewrite *rewrite = rewrite_new();
    const Outline *outline = file->outline;
    EACH (Declaration, declaration, outline->declarations)
        if (reached && function_may_go_unused(outline, declaration) &&
            !token_lookup(reached, &outline->code[declaration->name]))
            mark_unreached(rewrite, unit, outline, declaration);
    return finish(rewrite, unit, file, overridden, LAYOUT_EXACT);
}

static void add_ranges(const Outline *outline, GPtrArray *declarations, GPtrArray *ranges)
{
    EACH (Declaration, declaration, declarations) {
        if (declaration->side != SIDE_HOST) {
            add_ranges(outline, declaration->members, ranges);
            continue;
        }
        LineRange *range = line_range_new();
        *range = (LineRange){outline->code[declaration->first].line, outline->code[declaration->last].line};
        g_ptr_array_add(ranges, range);
    }
}

void device_set_aside(const SourceFile *source, GPtrArray *ranges)
{
    add_ranges(source->outline, source->outline->declarations, ranges);
}
