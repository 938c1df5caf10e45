// Arithmetic is C's, but in 64 bits, and an overflow is a mistake, not a wrong size.
#include "runtime/source/scope.h"

#include <math.h>
#include <stdckdint.h>

#include "runtime/source/mistake.h"
#include "runtime/source/spelling.h"

Scope scope_new(const Plan *plan, const Facts *facts, GPtrArray *findings)
{
    return (Scope){plan, facts, g_array_new(FALSE, FALSE, sizeof(Binding)),
                   g_hash_table_new(g_str_hash, g_str_equal), .findings = findings};
}

void scope_clear(Scope *scope)
{
    g_array_unref(scope->bindings);
    g_hash_table_unref(scope->newest);
}

void scope_bind(Scope *scope, Binding binding)
{
    binding.hides = GPOINTER_TO_UINT(g_hash_table_lookup(scope->newest, binding.name));
    g_array_append_val(scope->bindings, binding);
    g_hash_table_insert(scope->newest, (char *)binding.name, GUINT_TO_POINTER(scope->bindings->len));
}

void scope_keep(Scope *scope, guint count)
{
    for (guint i = scope->bindings->len; i-- > count;) {
        const Binding *binding = &g_array_index(scope->bindings, Binding, i);
        g_hash_table_insert(scope->newest, (char *)binding->name, GUINT_TO_POINTER(binding->hides));
    }
    g_array_set_size(scope->bindings, count);
}

Binding *scope_find(const Scope *scope, const char *name)
{
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(scope->newest, name));
    return number ? &g_array_index(scope->bindings, Binding, number - 1) : NULL;
}

bool scope_fail(Scope *scope, int column, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!scope->failed)
        mistake_add_list(scope->findings, scope->step->line, column, format, arguments);
    va_end(arguments);
    scope->failed = true;
    return false;
}

#define BUILT_INS "sm_count on_gpu true false block.x block.y block.z grid.x grid.y grid.z"

bool scope_fail_unknown(Scope *scope, int column, const char *name, BindingKind wanted)
{
    static const char *const nouns[] = {"number", "buffer", "stream"};
    const Binding *other = scope_find(scope, name);
    if (other)
        return scope_fail(scope, column, "`%s` is a %s (line %d), but a %s belongs here.", name,
                          nouns[other->kind], other->line, nouns[wanted]);
    EACH (Step, step, scope->plan->steps) {
        if (step_defines_name(step) && g_str_equal(step->name.text, name))
            return scope_fail(scope, column, "`%s` is defined on line %d, %s.", name, step->line,
                              step->line >= scope->step->line ? "and plan lines run from top to bottom"
                                                              : "and lasts only until that repeat's end");
    }
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < scope->bindings->len; i++)
        if (g_array_index(scope->bindings, Binding, i).kind == wanted)
            g_hash_table_add(names, (char *)g_array_index(scope->bindings, Binding, i).name);
    static const char *const always[] = {BUILT_INS, "", "default"};
    g_autofree char *hint = spelling_hint_among(name, always[wanted], names, NULL);
    if (!*hint && wanted == BINDING_STREAM)
        return scope_fail(scope, column, "There is no stream `%s`. Make it with `//@ stream %s` above.", name,
                          name);
    return scope_fail(scope, column, "There is no %s `%s`.%s", nouns[wanted], name, hint);
}

static Number whole(int64_t integer)
{
    return (Number){.integer = integer};
}

static Number real(double value)
{
    return (Number){.is_real = true, .real = value};
}

bool scope_has_built_in(const char *name)
{
    return name_is_any(name, BUILT_INS);
}

int scope_built_in(const Scope *scope, const char *name)
{
    return g_str_equal(name, "sm_count") ? scope->facts->sm_count
           : g_str_equal(name, "on_gpu") ? scope->facts->on_gpu
                                         : g_str_equal(name, "true");
}

static Number built_in(Scope *scope, const Expression *name)
{
    const char *dot = strchr(name->text, '.');
    if (!dot)
        return whole(scope_built_in(scope, name->text));
    const Dim3 *size = *name->text == 'b' ? scope->block : scope->grid;
    if (!size)
        return whole(
            scope_fail(scope, name->column, "%s is known only in the rest of a launch line.", name->text));
    return whole(dot[1] == 'x' ? size->x : dot[1] == 'y' ? size->y : size->z);
}

static Number from_compiler(Scope *scope, const Expression *expression, const char *code)
{
    const Constant *constant = facts_constant(scope->facts, code);
    if (!constant)
        return whole(scope_fail_unknown(scope, expression->column, expression->text, BINDING_NUMBER));
    return constant->is_real ? real(constant->real) : whole(constant->integer);
}

char *sizeof_subject(const char *text, bool *whole)
{
    const char *name = text + strspn(text, "* ");
    size_t length = strcspn(name, "[ ");
    *whole = name == text && !name[length];
    return g_strndup(name, length);
}

static Number size_of(Scope *scope, const Expression *expression)
{
    bool all;
    g_autofree char *subject = sizeof_subject(expression->text, &all);
    const Binding *binding = scope_find(scope, subject);
    if (binding && binding->kind == BINDING_BUFFER)
        return whole(all ? binding->buffer->bytes : binding->buffer->type->size);
    const ElementType *type = facts_element_type(scope->facts, expression->text);
    g_autofree char *code = type ? NULL : g_strdup_printf("sizeof(%s)", expression->text);
    return type ? whole(type->size) : from_compiler(scope, expression, code);
}

static Number cast(Scope *scope, const Expression *expression, const char *type)
{
    Number value = scope_number(scope, expression->operands[0]);
    if (g_str_equal(type, "float") || g_str_equal(type, "double"))
        return real(*type == 'f' ? (float)number_as_real(value) : number_as_real(value));
    if (value.is_real && !(fabs(value.real) < 0x1p63))
        return whole(scope_fail(scope, expression->column, "This does not fit in 64 bits."));
    int64_t integer = value.is_real ? (int64_t)value.real : value.integer;
    bool is_unsigned = *type == 'u';
    if (strstr(type, "long") || strstr(type, "64") || g_str_equal(type, "size_t"))
        return whole(integer);
    if (strstr(type, "short"))
        return whole(is_unsigned ? (uint16_t)integer : (int16_t)integer);
    return whole(is_unsigned ? (int64_t)(uint32_t)integer : (int32_t)integer);
}

#define CASTS "int unsigned long size_t float double"
#define FUNCTIONS "cover dim3 sizeof min max ceil floor sqrt log2"

bool scope_has_function(const char *name)
{
    return name_is_any(name, FUNCTIONS " " CASTS);
}

static Number call(Scope *scope, const Expression *call)
{
    static const struct {
        const char *name;
        double (*function)(double);
    } functions[] = {{"ceil", ceil}, {"floor", floor}, {"sqrt", sqrt}, {"log2", log2}};
    Token name = {.text = call->text, .length = (int)strlen(call->text)};
    if (token_is_any(&name, "min max") && call->operand_count == 2) {
        Number a = scope_number(scope, call->operands[0]), b = scope_number(scope, call->operands[1]);
        bool is_min = token_is(&name, "min");
        if (a.is_real || b.is_real)
            return real((is_min ? fmin : fmax)(number_as_real(a), number_as_real(b)));
        return (a.integer < b.integer) == is_min ? a : b;
    }
    if (token_is_any(&name, CASTS) && call->operand_count == 1)
        return cast(scope, call, call->text);
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++)
        if (token_is(&name, functions[i].name) && call->operand_count == 1)
            return real(functions[i].function(number_as_real(scope_number(scope, call->operands[0]))));
    if (token_is_any(&name, "cover dim3"))
        return whole(scope_fail(scope, call->column, "%s() can only be the whole of a launch's grid%s.",
                                call->text, token_is(&name, "dim3") ? " or block" : ""));
    if (scope_has_function(call->text))
        return whole(scope_fail(scope, call->column, "`%s` takes %s.", call->text,
                                token_is_any(&name, "min max") ? "two arguments" : "one argument"));
    g_autofree char *hint = spelling_hint_among(call->text, FUNCTIONS, NULL);
    return whole(
        scope_fail(scope, call->column, "The host works this out, and knows no `%s`.%s", call->text,
                   *hint ? hint
                         : " It has min, max, ceil, floor, sqrt, log2, and macros that the file defines "
                           "in one way only. For a grid that is large enough, write cover(n)."));
}

static Number unary(Scope *scope, const Expression *operation)
{
    Number value = scope_number(scope, operation->operands[0]);
    char sign = *operation->text;
    if (sign == '+')
        return value;
    if (sign == '!')
        return whole(number_as_real(value) == 0);
    if (sign == '-' && (value.is_real || value.integer != INT64_MIN))
        return value.is_real ? real(-value.real) : whole(-value.integer);
    if (sign == '~' && !value.is_real)
        return whole(~value.integer);
    return whole(scope_fail(scope, operation->column, "`%c` cannot be applied to this number.", sign));
}

static Number whole_arithmetic(Scope *scope, const Expression *operation, int64_t a, int64_t b)
{
    int64_t result = 0;
    bool overflows = false;
    char sign = *operation->text;
    if ((sign == '/' || sign == '%') && b == 0)
        return whole(scope_fail(scope, operation->column, "This divides by zero."));
    switch (sign) {
    case '+': overflows = ckd_add(&result, a, b); break;
    case '-': overflows = ckd_sub(&result, a, b); break;
    case '*': overflows = ckd_mul(&result, a, b); break;
    case '/':
    case '%':
        overflows = a == INT64_MIN && b == -1;
        result = overflows ? 0 : sign == '/' ? a / b : a % b;
        break;
    case '<': overflows = b < 0 || b > 62 || ckd_mul(&result, a, INT64_C(1) << b); break;
    case '>':
        overflows = b < 0 || b > 63;
        result = overflows ? 0 : a >> b;
        break;
    case '&': result = a & b; break;
    case '|': result = a | b; break;
    default: result = a ^ b;
    }
    return whole(overflows ? scope_fail(scope, operation->column, "This does not fit in 64 bits.") : result);
}

static Number binary(Scope *scope, const Expression *operation)
{
    Token sign = {.text = operation->text, .length = (int)strlen(operation->text)};
    Number a = scope_number(scope, operation->operands[0]);
    if (token_is_any(&sign, "&& ||")) {
        bool decided = (number_as_real(a) != 0) == token_is(&sign, "||");
        return whole(number_as_real(decided ? a : scope_number(scope, operation->operands[1])) != 0);
    }
    Number b = scope_number(scope, operation->operands[1]);
    double x = number_as_real(a), y = number_as_real(b);
    bool is_real = a.is_real || b.is_real;
    if (token_is_any(&sign, "== != < > <= >=")) {
        int order = is_real ? (x > y) - (x < y) : (a.integer > b.integer) - (a.integer < b.integer);
        return whole(token_is_any(&sign, order < 0 ? "!= < <=" : order > 0 ? "!= > >=" : "== <= >="));
    }
    if (!is_real)
        return whole_arithmetic(scope, operation, a.integer, b.integer);
    switch (*operation->text) {
    case '+': return real(x + y);
    case '-': return real(x - y);
    case '*': return real(x * y);
    case '/': return real(x / y);
    default: return whole(scope_fail(scope, operation->column, "`%s` needs whole numbers.", operation->text));
    }
}

Number scope_number(Scope *scope, const Expression *expression)
{
    switch (expression->kind) {
    case EXPRESSION_NUMBER: return expression->number;
    case EXPRESSION_SIZEOF: return size_of(scope, expression);
    case EXPRESSION_CAST: return cast(scope, expression, expression->text);
    case EXPRESSION_CALL: return call(scope, expression);
    case EXPRESSION_INDEX:
        return whole(scope_fail(scope, expression->column,
                                "The host works this out, and cannot read `%s[...]`.", expression->text));
    case EXPRESSION_NAME: {
        const Binding *binding = scope_find(scope, expression->text);
        if (binding && binding->kind == BINDING_NUMBER)
            return binding->number;
        return scope_has_built_in(expression->text) ? built_in(scope, expression)
                                                    : from_compiler(scope, expression, expression->text);
    }
    default:
        if (expression->operand_count == 3) {
            bool first = number_as_real(scope_number(scope, expression->operands[0])) != 0;
            return scope_number(scope, expression->operands[first ? 1 : 2]);
        }
        return expression->operand_count == 1 ? unary(scope, expression) : binary(scope, expression);
    }
}

int64_t scope_whole(Scope *scope, const Expression *expression)
{
    Number number = scope_number(scope, expression);
    if (!number.is_real)
        return number.integer;
    if (number.real == trunc(number.real) && fabs(number.real) < 0x1p63)
        return (int64_t)number.real;
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    return scope_fail(scope, expression->column, "This comes to %s, but a whole number belongs here.",
                      g_ascii_formatd(digits, sizeof digits, "%g", number.real));
}

Dim3 scope_size(Scope *scope, const Expression *expression)
{
    bool covers = expression_is(expression, EXPRESSION_CALL, "cover") && scope->block;
    if (!covers && !expression_is(expression, EXPRESSION_CALL, "dim3"))
        return (Dim3){scope_whole(scope, expression), 1, 1};
    int64_t sides[] = {1, 1, 1};
    for (int i = 0; i < expression->operand_count; i++) {
        sides[i] = scope_whole(scope, expression->operands[i]);
        int64_t block = !covers ? 1 : i == 0 ? scope->block->x : i == 1 ? scope->block->y : scope->block->z;
        if (block > 1 && sides[i] > 0)
            sides[i] = (sides[i] - 1) / block + 1;
    }
    return (Dim3){sides[0], sides[1], sides[2]};
}

Operand scope_operand(Scope *scope, const Expression *expression)
{
    bool addressed = expression_is(expression, EXPRESSION_OPERATOR, "&") && expression->operand_count == 1;
    const Expression *base = addressed ? expression->operands[0] : expression;
    if (base->kind == EXPRESSION_NAME || (addressed && base->kind == EXPRESSION_INDEX)) {
        const Binding *binding = scope_find(scope, base->text);
        if (binding && binding->kind == BINDING_BUFFER)
            return (Operand){binding->buffer,
                             base->kind == EXPRESSION_NAME ? 0 : scope_whole(scope, base->operands[0])};
        scope_fail_unknown(scope, base->column, base->text, BINDING_BUFFER);
    } else if (base->kind == EXPRESSION_OPERATOR && base->operand_count == 2 && strchr("+-", *base->text)) {
        Operand operand = scope_operand(scope, base->operands[0]);
        operand.offset =
            whole_arithmetic(scope, base, operand.offset, scope_whole(scope, base->operands[1])).integer;
        return operand;
    } else {
        scope_fail(scope, expression->column, "Expected a buffer, or `buffer + offset`.");
    }
    return (Operand){};
}
