#include "runtime/source/routines.h"

#include "runtime/report/wording.h"

#include <inttypes.h>

enum { MAX_VARIANTS = 64 };

void routine_free(Routine *routine)
{
    g_array_unref(routine->inputs);
    g_array_unref(routine->slots);
    g_free(routine->kernel);
    g_free(routine);
}

bool is_free_name(const Token *tokens, guint index)
{
    return tokens[index].kind == TOKEN_NAME && (index == 0 || !token_is_any(&tokens[index - 1], ". -> ::"));
}

static char *kernel_with_numbers(const Scope *scope, const char *kernel)
{
    const char *arguments = strchr(kernel, '<');
    if (!arguments)
        return g_strdup(kernel);
    GString *text = g_string_new(NULL);
    g_autoptr(GArray) tokens = lex_code(arguments, strlen(arguments));
    for (guint i = 0; i + 1 < tokens->len; i++) {
        const Token *token = &g_array_index(tokens, Token, i);
        g_autofree char *name = token_dup(token);
        const Binding *binding = is_free_name((Token *)tokens->data, i) ? scope_find(scope, name) : NULL;
        if (!binding || binding->kind != BINDING_NUMBER || binding->number.is_real)
            continue;
        g_string_append_printf(text, "%.*s(%" PRId64 ")", (int)(token->text - kernel), kernel,
                               binding->number.integer);
        kernel = token_end(token);
    }
    return g_string_free(g_string_append(text, kernel), FALSE);
}

static void add_input(Routine *routine, const char *name, InputKind kind, const PlanBuffer *buffer)
{
    for (guint i = 0; i < routine->inputs->len; i++)
        if (g_str_equal(g_array_index(routine->inputs, Input, i).name, name))
            return;
    Input input = {name, kind, buffer, routine->slot_count};
    g_array_append_val(routine->inputs, input);
    routine->slot_count += kind == INPUT_GRID || kind == INPUT_BLOCK ? 3 : 1;
}

// Arguments are packed before the plan runs, so one that read a buffer would not see what is in it.
static bool reads_memory(const Token *tokens, guint at, const PlanBuffer *buffer)
{
    const Token *before = at > 0 ? &tokens[at - 1] : NULL;
    bool in_sizeof = false;
    for (guint back = 1; back <= MIN(at, 3); back++)
        in_sizeof = in_sizeof || token_is(&tokens[at - back], "sizeof");
    if (in_sizeof || (before && token_is(before, "&")))
        return false;
    return token_is_any(&tokens[at + 1], "[ ->") || (before && token_is(before, "*")) ||
           (buffer->variable && !buffer->variable->rows);
}

static void find_inputs(Routine *routine, Scope *scope, const Part *code)
{
    bool is_launch = routine->step->kind == STEP_LAUNCH;
    g_autoptr(GArray) array = lex_code(code->text, strlen(code->text));
    const Token *tokens = (Token *)array->data;
    for (guint at = 0; at < array->len; at++) {
        if (!is_free_name(tokens, at))
            continue;
        g_autofree char *name = token_dup(&tokens[at]);
        const Binding *binding = scope_find(scope, name);
        int column = code->column + (int)g_utf8_strlen(code->text, tokens[at].text - code->text);
        bool sized_whole = at >= 2 && token_is(&tokens[at - 2], "sizeof") && token_is(&tokens[at - 1], "(") &&
                           token_is(&tokens[at + 1], ")");
        if (binding && binding->kind == BINDING_BUFFER && !binding->buffer->variable && sized_whole)
            scope_fail(scope, column,
                       "`%s` is a pointer here, so sizeof would give 8. Put `let bytes = sizeof(%s)` "
                       "above, and use that.",
                       name, name);
        else if (binding && !is_launch && g_str_equal(name, "i"))
            scope_fail(scope, column,
                       "`i` is the element's index here: give the `i` of line %d another name.",
                       binding->line);
        else if (binding && binding->kind == BINDING_BUFFER && is_launch &&
                 reads_memory(tokens, at, binding->buffer))
            scope_fail(scope, column,
                       "Arguments are worked out before the plan runs, so they cannot read `%s`. "
                       "Pass its address, and read it in the kernel.",
                       name);
        else if (binding && binding->kind == BINDING_BUFFER)
            add_input(routine, binding->name, INPUT_BUFFER, binding->buffer);
        else if (!binding && is_launch && token_is_any(&tokens[at], "grid block"))
            add_input(routine, *name == 'g' ? "grid" : "block", *name == 'g' ? INPUT_GRID : INPUT_BLOCK,
                      NULL);
        else if (!binding && token_is_any(&tokens[at], "sm_count on_gpu"))
            add_input(routine, g_intern_string(name), INPUT_INT, NULL);
    }
}

static void add_number(Routine *routine, const Binding *binding)
{
    if (binding && binding->kind == BINDING_NUMBER &&
        (routine->step->kind == STEP_LAUNCH || !g_str_equal(binding->name, "i")))
        add_input(routine, binding->name, binding->number.is_real ? INPUT_DOUBLE : INPUT_INT, NULL);
}

// Those that the code names; with a macro in it, which may expand to any, all of them.
static void find_numbers(Routine *routine, const Scope *scope, const char *code)
{
    bool has_macro = false;
    Lexer lexer = lexer_start(code, strlen(code));
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        g_autofree char *name = token_dup(&token);
        add_number(routine, scope_find(scope, name));
        has_macro = has_macro || (scope->facts->macros &&
                                  g_strv_contains((const char *const *)scope->facts->macros, name));
    }
    for (guint i = 0; has_macro && i < scope->bindings->len && routine->slot_count <= MAX_INPUTS; i++)
        add_number(routine, &g_array_index(scope->bindings, Binding, i));
}

static Number input_number(const Scope *scope, const Input *input)
{
    const Binding *binding = scope_find(scope, input->name);
    return binding ? binding->number : (Number){.integer = scope_built_in(scope, input->name)};
}

static bool suits(const Routine *routine, const Scope *scope, const char *kernel)
{
    for (guint i = 0; i < routine->inputs->len; i++) {
        const Input *input = &g_array_index(routine->inputs, Input, i);
        if (input->kind <= INPUT_DOUBLE &&
            input_number(scope, input).is_real != (input->kind == INPUT_DOUBLE))
            return false;
    }
    return g_strcmp0(routine->kernel, kernel) == 0;
}

static int add_instance(Routine *routine, const Scope *scope)
{
    for (guint i = 0; i < routine->inputs->len; i++) {
        Input *input = &g_array_index(routine->inputs, Input, i);
        if (input->kind == INPUT_GRID || input->kind == INPUT_BLOCK) {
            g_array_append_vals(routine->slots, input->kind == INPUT_GRID ? scope->grid : scope->block, 3);
            continue;
        }
        Number number = input->kind == INPUT_BUFFER ? (Number){} : input_number(scope, input);
        if (input->kind == INPUT_INT && (number.integer < INT_MIN || number.integer > INT_MAX))
            input->kind = INPUT_LONG;
        g_array_append_vals(routine->slots, number.is_real ? (void *)&number.real : (void *)&number.integer,
                            1);
    }
    int count = routine->slot_count;
    const uint64_t *end = count ? &g_array_index(routine->slots, uint64_t, routine->slots->len) : NULL;
    if (routine->instances > 0 &&
        (count == 0 || memcmp(end - count, end - 2 * count, count * sizeof *end) == 0))
        g_array_set_size(routine->slots, routine->slots->len - count);
    else
        routine->instances++;
    return routine->instances - 1;
}

void routine_assign(Schedule *schedule, GHashTable *variants, Scope *scope, Action *action,
                    const PlanBuffer *target)
{
    const Step *step = action->step;
    g_autofree char *kernel = step->kind == STEP_LAUNCH ? kernel_with_numbers(scope, step->name.text) : NULL;
    GPtrArray *known = g_hash_table_lookup(variants, step);
    if (!known)
        g_hash_table_insert(variants, (void *)step, known = g_ptr_array_new());
    EACH (Routine, routine, known)
        if (suits(routine, scope, kernel))
            action->routine = routine;
    if (!action->routine) {
        if (known->len == MAX_VARIANTS)
            scope_fail(scope, step->name.column, "One line may launch %d instances of a template at most.",
                       MAX_VARIANTS);
        action->routine = g_new(Routine, 1);
        *action->routine = (Routine){.step = step,
                                     .target = target,
                                     .kernel = g_steal_pointer(&kernel),
                                     .inputs = g_array_new(FALSE, FALSE, sizeof(Input)),
                                     .index = (int)schedule->routines->len,
                                     .slots = g_array_new(FALSE, FALSE, sizeof(uint64_t))};
        const Part *code = step->kind == STEP_LAUNCH ? &step->arguments : &step->value;
        find_inputs(action->routine, scope, code);
        find_numbers(action->routine, scope, code->text);
        if (step->field.text)
            find_numbers(action->routine, scope, step->field.text);
        if (action->routine->slot_count > MAX_INPUTS)
            scope_fail(scope, code->column,
                       "A line may use %s lets and buffers at most, and one with a macro uses every let.",
                       grouped(MAX_INPUTS).text);
        if (schedule->routines->len == MAX_ROUTINES)
            scope_fail(scope, step->name.column,
                       "A plan may have %s launch, expect and filled buffer lines at most. Write like lines "
                       "once, inside a `repeat`.",
                       grouped(MAX_ROUTINES).text);
        g_ptr_array_add(schedule->routines, action->routine);
        g_ptr_array_add(known, action->routine);
    }
    action->instance = add_instance(action->routine, scope);
}
