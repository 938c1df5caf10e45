#include "runtime/compile/questions.h"

#include "runtime/plan/routine_abi.h"
#include "runtime/source/routines.h"
#include "runtime/source/scope.h"

enum { MAX_COMPONENTS = 256 };

// A subject's answers are numbered in a row from `first`.
typedef struct {
    char *code;
    char *name;    // a type's, or a variable's qualified one
    GStrv members; // a type's
    char *type_code;
    int line, first;
} Subject;

struct Questions {
    GHashTable *buffers, *defined; // the names of the plan's buffers, and its other names
    const Unit *unit;
    Generated *code;
    int count;
    GPtrArray *types, *constants, *variables; // of Subject
};

static void subject_free(Subject *subject)
{
    g_free(subject->code);
    g_free(subject->name);
    g_free(subject->type_code);
    g_strfreev(subject->members);
    g_free(subject);
}

// NULL if it has been asked about already.
static Subject *add_subject(Questions *questions, GPtrArray *subjects, const char *code)
{
    EACH (Subject, subject, subjects)
        if (g_str_equal(subject->code, code))
            return NULL;
    Subject *subject = g_new0(Subject, 1);
    *subject = (Subject){.code = g_strdup(code), .first = questions->count};
    g_ptr_array_add(subjects, subject);
    return subject;
}

static void ask(Questions *questions, const Step *step, int column, const char *code)
{
    Generated *out = questions->code;
    generated_add(out, step,
                  "__device__ warpbox::Fact_ warpbox_fact_%d = {warpbox::is_real_<warpbox::plain_<decltype(",
                  questions->count++);
    const char *const after[] = {")>>, (long long)(", "), (double)(", ")};"};
    for (size_t i = 0; i < G_N_ELEMENTS(after); i++) {
        generated_quote(out, step, column, code);
        generated_add(out, step, "%s", after[i]);
    }
}

G_GNUC_PRINTF(3, 4) static void ask_about(Questions *questions, const Step *step, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *code = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    generated_add(questions->code, step,
                  "__device__ warpbox::Fact_ warpbox_fact_%d = {0, (long long)(%s), 0};", questions->count++,
                  code);
}

// The fields whose address may be taken from outside; none where an #if could hide some.
static GStrv members_of(const Unit *unit, const char *type_name)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_autofree char *base = g_strndup(type_name, strcspn(type_name, "<"));
    const char *last_word = base + strlen(g_strchomp(base));
    while (last_word > base && !strchr(": ", last_word[-1]))
        last_word--;
    Found found = unit_find(unit, last_word, SIDE_BOTH, SHAPE_TYPE);
    if (!found.declaration)
        return g_strv_builder_end(names);
    const Outline *outline = found.outline;
    const char *from = outline->code[found.declaration->body].text;
    size_t length = outline->code[outline->partner[found.declaration->body]].text - from;
    EACH (Declaration, member, found.declaration->members) {
        if (member->shape != SHAPE_DATA || member->is_hidden || memmem(from, length, "#if", 3) ||
            outline_find(outline, member->head, member->last, "static : &") >= 0)
            continue;
        g_autoptr(GArray) places = outline_declared_names(outline, member);
        for (guint i = 0; i < places->len; i++) {
            g_autofree char *name = token_dup(&outline->code[g_array_index(places, int, i)]);
            g_strv_builder_add(names, name);
        }
    }
    return g_strv_builder_end(names);
}

static void ask_type(Questions *questions, const Step *step, int column, const char *code, const char *name)
{
    Subject *type = add_subject(questions, questions->types, code);
    g_autoptr(ElementType) built_in = element_type_built_in(code);
    if (!type || built_in)
        return;
    type->name = g_strdup(name);
    type->members = members_of(questions->unit, name);
    g_autofree char *alias = g_strdup_printf("warpbox_subject_%d", type->first);
    generated_add(questions->code, step, "using %s =", alias);
    generated_quote(questions->code, step, column, code);
    generated_add(questions->code, step, ";");
    ask_about(questions, step, "sizeof(%s)", alias);
    ask_about(questions, step, "warpbox::code_<%s>", alias);
    for (GStrv member = type->members; *member; member++) {
        ask_about(questions, step, "offsetof(%s, %s)", alias, *member);
        ask_about(questions, step, "warpbox::code_<decltype(%s::%s)>", alias, *member);
    }
}

static bool plan_defines(const Questions *questions, const char *name, bool buffers_too)
{
    return g_hash_table_contains(questions->defined, name) ||
           (buffers_too && g_hash_table_contains(questions->buffers, name));
}

static bool ask_if_variable(Questions *questions, const Step *step, const char *name)
{
    Found found = unit_find(questions->unit, name, SIDE_DEVICE, SHAPE_DATA);
    if (!found.declaration || plan_defines(questions, name, false) ||
        outline_find(found.outline, found.declaration->head, found.name, "__shared__ extern") >= 0)
        return false;
    Subject *variable = add_subject(questions, questions->variables, name);
    if (!variable)
        return true;
    variable->name = g_strconcat(found.declaration->scope, name, NULL);
    variable->line =
        found.outline == questions->unit->source->outline ? found.outline->code[found.name].line : 0;
    variable->type_code = g_strdup_printf("warpbox::element_<decltype((::%s))>", variable->name);
    ask_about(questions, step, "sizeof(::%s)", variable->name);
    ask_about(questions, step, "warpbox::Shape_<decltype((::%s))>::rows_", variable->name);
    g_autoptr(GArray) places = outline_declared_names(found.outline, found.declaration);
    g_autofree char *type_name =
        outline_text(found.outline, found.declaration->head, g_array_index(places, int, 0),
                     "__device__ __constant__ __managed__ static const volatile inline");
    ask_type(questions, step, 0, variable->type_code, type_name);
    return true;
}

static void ask_constant(Questions *questions, const Step *step, int column, const char *code)
{
    if (add_subject(questions, questions->constants, code))
        ask(questions, step, column, code);
}

// `names_thing` is for the places where a name is that of a buffer, stream or event.
static void ask_expression(Questions *questions, const Step *step, const Expression *expression,
                           bool names_thing)
{
    if (expression->kind == EXPRESSION_NAME || expression->kind == EXPRESSION_INDEX) {
        bool is_variable = ask_if_variable(questions, step, expression->text);
        // What neither the plan nor the file has is left to the schedule, which knows the likely word.
        g_autofree char *root = g_strndup(expression->text, strcspn(expression->text, ".:"));
        if (expression->kind == EXPRESSION_NAME && !names_thing && !is_variable &&
            !scope_has_built_in(expression->text) && !plan_defines(questions, root, true) &&
            (g_ascii_isupper(*root) || unit_mentions(questions->unit, root)))
            ask_constant(questions, step, expression->column, expression->text);
    } else if (expression->kind == EXPRESSION_SIZEOF) {
        bool whole;
        g_autofree char *subject = sizeof_subject(expression->text, &whole);
        g_autoptr(ElementType) built_in = element_type_built_in(expression->text);
        g_autofree char *code = g_strdup_printf("sizeof(%s)", expression->text);
        if (built_in)
            add_subject(questions, questions->types, expression->text);
        else if (!plan_defines(questions, subject, true))
            ask_constant(questions, step, expression->column - (int)strlen("sizeof("), code);
    }
    for (int i = 0; i < expression->operand_count; i++)
        ask_expression(questions, step, expression->operands[i],
                       names_thing && i == 0 && expression->kind == EXPRESSION_OPERATOR);
}

static void ask_step(Questions *questions, const Step *step)
{
    if (step->kind == STEP_BUFFER)
        ask_type(questions, step, step->type.column, step->type.text, step->type.text);
    if (step->kind == STEP_BUFFER || step->kind == STEP_EXPECT)
        ask_if_variable(questions, step, step->name.text);
    for (int i = 0; i < STEP_PART_COUNT; i++) {
        const Part *part = step_part(step, i);
        if (part->expression)
            ask_expression(questions, step, part->expression,
                           part == &step->name || part == &step->source || part == &step->stream);
    }
    if (step->kind != STEP_LAUNCH)
        return;
    g_autoptr(GArray) tokens = lex_code(step->arguments.text, strlen(step->arguments.text));
    for (guint at = 0; at < tokens->len; at++) {
        g_autofree char *name = token_dup(&g_array_index(tokens, Token, at));
        if (is_free_name((Token *)tokens->data, at))
            ask_if_variable(questions, step, name);
    }
}

Questions *questions_new(const Plan *plan, const Unit *unit)
{
    Questions *questions = g_new0(Questions, 1);
    *questions = (Questions){.buffers = g_hash_table_new(g_str_hash, g_str_equal),
                             .defined = g_hash_table_new(g_str_hash, g_str_equal),
                             .unit = unit,
                             .code = generated_new(),
                             .types = g_ptr_array_new_with_free_func((GDestroyNotify)subject_free),
                             .constants = g_ptr_array_new_with_free_func((GDestroyNotify)subject_free),
                             .variables = g_ptr_array_new_with_free_func((GDestroyNotify)subject_free)};
    EACH (Step, step, plan->steps)
        if (step_defines_name(step))
            g_hash_table_add(step->kind == STEP_BUFFER ? questions->buffers : questions->defined,
                             step->name.text);
    EACH (Step, step, plan->steps)
        ask_step(questions, step);
    return questions;
}

void questions_free(Questions *questions)
{
    generated_free(questions->code);
    g_hash_table_unref(questions->buffers);
    g_hash_table_unref(questions->defined);
    g_ptr_array_unref(questions->types);
    g_ptr_array_unref(questions->constants);
    g_ptr_array_unref(questions->variables);
    g_free(questions);
}

const Generated *questions_code(const Questions *questions)
{
    return questions->count ? questions->code : NULL;
}

// As warpbox::Fact_.
typedef struct {
    int64_t is_real, integer;
    double real;
} Answer;

static Answer answer(const PtxSummary *answers, int number)
{
    g_autofree char *symbol = g_strdup_printf("warpbox_fact_%d", number);
    Answer found = {};
    ptx_initial_bytes(answers, symbol, &found, sizeof found);
    return found;
}

static void add_parts(ElementType *type, const char *prefix, int offset, int64_t code)
{
    Parts parts = parts_from_code(code);
    for (int part = 0; part < parts.count && type->components->len < MAX_COMPONENTS; part++) {
        g_autofree char *suffix = part_name(parts, part);
        g_autofree char *name = g_strconcat(prefix, suffix, NULL);
        element_type_add(type, name, offset + part * parts.size, parts.size, parts.kind);
    }
}

static ElementType *answer_type(const Subject *subject, const PtxSummary *answers)
{
    ElementType *type = element_type_built_in(subject->code);
    if (type)
        return type;
    type = element_type_new();
    type->code = g_strdup(subject->code);
    type->name = g_strdup(subject->name);
    type->size = (int)answer(answers, subject->first).integer;
    for (int i = 0; subject->members[i]; i++) {
        g_autofree char *prefix = g_strconcat(".", subject->members[i], NULL);
        add_parts(type, prefix, (int)answer(answers, subject->first + 2 + 2 * i).integer,
                  answer(answers, subject->first + 3 + 2 * i).integer);
    }
    if (!type->components->len)
        add_parts(type, "", 0, answer(answers, subject->first + 1).integer);
    return type;
}

Facts *questions_answer(const Questions *questions, const PtxSummary *answers)
{
    Facts *facts = facts_new();
    EACH (Subject, subject, questions->types)
        if (answers || !subject->name)
            g_ptr_array_add(facts->types, answer_type(subject, answers));
    EACH (Subject, subject, questions->constants) {
        Answer value = answer(answers, subject->first);
        Constant *constant = constant_new();
        *constant = (Constant){g_strdup(subject->code), value.is_real, value.integer, value.real};
        g_ptr_array_add(facts->constants, constant);
    }
    EACH (Subject, subject, questions->variables) {
        Variable *variable = variable_new();
        *variable = (Variable){.name = g_strdup(subject->code),
                               .qualified_name = g_strdup(subject->name),
                               .type_code = g_strdup(subject->type_code),
                               .line = subject->line,
                               .bytes = answer(answers, subject->first).integer,
                               .rows = answer(answers, subject->first + 1).integer};
        g_ptr_array_add(facts->variables, variable);
    }
    return facts;
}
