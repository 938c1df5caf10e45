#include "runtime/compile/advice.h"

#include "runtime/compile/plan_code.h"
#include "runtime/compile/symbols.h"
#include "runtime/report/report.h"
#include "runtime/report/wording.h"
#include "runtime/source/host_text.h"
#include "runtime/source/predefined.h"
#include "runtime/source/signature.h"
#include "runtime/source/spelling.h"

#define NOT_A_KERNEL "`%s` is not a kernel: only a function marked __global__ can be launched."

// The pattern's first group in the finding's message, or NULL.
static char *captured(const Finding *finding, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, finding->message, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

G_GNUC_PRINTF(2, 3) static void reword(Finding *finding, const char *format, ...)
{
    char *old = finding->message;
    va_list arguments;
    va_start(arguments, format);
    finding->message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_free(old); // the arguments may point into it
}

static void replace_text(Finding *finding, const char *text, const char *replacement)
{
    g_autoptr(GString) message = g_string_new(finding->message);
    g_string_replace(message, text, replacement, 0);
    reword(finding, "%s", message->str);
}

static bool explain_host_name(Finding *finding, const Unit *unit, const char *name)
{
    int line = GPOINTER_TO_INT(g_hash_table_lookup(unit->vocabulary.host_names, name));
    if (!line)
        return false;
    Found function = unit_find(unit, name, SIDE_HOST, SHAPE_FUNCTION),
          data = unit_find(unit, name, SIDE_HOST, SHAPE_DATA);
    const char *cure = data.declaration || unit_find(unit, name, SIDE_BOTH, SHAPE_DATA).declaration
                           ? "a host variable, which a kernel cannot see. Pass it as an "
                             "argument, or mark it __constant__ or __device__"
                       : unit_find(unit, name, SIDE_HOST, SHAPE_TYPE).declaration
                           ? "a type with host-only members, which a kernel cannot use"
                           : "a host function, which a kernel cannot call. Mark it __device__";
    reword(finding, "%s: `%s` is %s.", finding->message, name, cure);
    if (function.outline == unit->source->outline || data.outline == unit->source->outline)
        finding_relate(finding, line);
    return true;
}

static bool explain_library_name(Finding *finding, const Unit *unit, const char *name)
{
    static const char *const cures[][2] = {
        {"cout cerr clog endl", "a kernel has no C++ streams. Use printf"},
        {"rand srand drand48",
         "a kernel has no such generator. Use curand_kernel.h, or fill a buffer beforehand"},
        {"vector string map unordered_map set list deque",
         "that container is for host code. Copy its elements to device memory, and pass a pointer and a "
         "count"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cures); i++) {
        // Such a name may as well be a variable that was never declared.
        bool is_the_librarys = i < 2 || strstr(finding->message, "\"std\"") || unit_includes(unit, name);
        if (name_is_any(name, cures[i][0]) && is_the_librarys && !unit_declarations(unit, name)) {
            reword(finding, "%s: %s.", finding->message, cures[i][1]);
            return true;
        }
    }
    return false;
}

static void explain_assembler(Finding *finding, const Unit *unit)
{
    g_autofree char *symbol = captured(finding, "(?:function|entry) '([^']+)'");
    if (!symbol)
        return;
    g_autofree char *signature = symbol_signature(symbol);
    g_autofree char *name = signature_name(signature);
    g_autofree char *base = kernel_base_name(name);
    bool unresolved = strstr(finding->message, "Unresolved extern");
    Found found = unit_find(unit, base, unresolved ? SIDE_DEVICE : SIDE_KERNEL, SHAPE_FUNCTION);
    if (found.outline == unit->source->outline)
        finding->line = found.outline->code[found.name].line;
    g_autofree char *shared = captured(finding, "too much shared data \\((0x[0-9a-f]+) bytes");
    if (shared)
        reword(finding,
               "%s declares %s bytes of static shared memory, and the most is 49,152. Make it smaller, or "
               "declare it "
               "`extern __shared__` and give its size in the launch, where more is allowed.",
               name, grouped(g_ascii_strtoll(shared, NULL, 16)).text);
    else if (unresolved)
        reword(finding, "%s is declared, but has no body in this file or its headers.", signature);
    else
        replace_text(finding, symbol, name);
}

void advise_on_character(Finding *finding, const SourceFile *file, int line)
{
    if (!g_str_equal(finding->message, "unrecognized token"))
        return;
    const Token *token = (Token *)file->outline->tokens->data;
    while (token->kind != TOKEN_END && (token->line != line || token->kind != TOKEN_STRAY))
        token++;
    gunichar character = g_utf8_get_char_validated(token->text, token->length);
    if (character < 0x80 || !g_unichar_validate(character))
        return;
    // By its number too, as many look just like an ASCII one, or like nothing.
    reword(finding,
           "`%.*s` (U+%04X) is not ASCII, and outside comments and literals NVRTC takes nothing else. %s",
           token->length, token->text, character,
           g_unichar_isalpha(character) ? "Spell the name with plain letters." : "Retype or remove it.");
}

// Those that are whole have become calls by now.
static bool is_a_broken_launch(const Finding *finding, const Outline *outline)
{
    if (g_regex_match_simple("^invalid operands of types 'void\\(.* to binary 'operator<<'", finding->message,
                             G_REGEX_RAW, 0))
        return true;
    if (!g_str_equal(finding->message, "expected primary-expression before '<' token"))
        return false;
    for (const Token *token = outline->code; token->kind != TOKEN_END; token++)
        if (token->line == finding->line && token_is(token, "<<<"))
            return true;
    return false;
}

void advise_on_source(Finding *finding, const DiagnosticScene *scene)
{
    g_autofree char *undefined = captured(finding, "(?:identifier|has no member) \"(\\w+)\"");
    g_autofree char *header = captured(
        finding, "(?|(?:cannot|could not) open source file \"([^\"]+)\"|(\\S+): No such file or directory)");
    g_autofree char *target = captured(finding, "requires \\.target (sm_\\w+)");
    g_autofree char *newest_gcc = captured(finding, "gcc versions later than (\\d+) are not supported");
    g_autofree char *redefined = captured(finding, "redefinition of macro \"(\\w+)\"");
    g_autofree char *no_kernel = captured(finding, NO_KERNEL_MARK "(\\w+)");
    if (undefined && (explain_host_name(finding, scene->unit, undefined) ||
                      explain_library_name(finding, scene->unit, undefined)))
        return;
    if (no_kernel)
        reword(finding, NOT_A_KERNEL, no_kernel);
    else if (strstr(finding->message, "device_synchronize.cuh, line") ||
             g_regex_match_simple("\"cub\" has no member \"(Block|Warp)Load\"", finding->message, 0, 0))
        reword(finding, "This toolkit's CUB brings host code with BlockLoad, WarpLoad and its device-wide "
                        "calls, and NVRTC "
                        "refuses that. The first two work from CUDA 12.4 on, which `make toolkit` fetches.");
    else if (is_a_broken_launch(finding, scene->unit->source->outline))
        reword(finding,
               "A launch is written kernel<<<grid, block>>>(arguments): three angle brackets on each "
               "side, and round ones even with no arguments.");
    else if (header)
        reword(finding,
               "There is no header %s beside this file, in a folder given with -I, or in the toolkit.",
               header);
    else if (strstr(finding->message, "device-side kernel launch"))
        reword(finding, "A kernel launches another here, and warpbox has no dynamic parallelism. Build it "
                        "with nvcc -rdc=true, or launch from the host.");
    else if (newest_gcc)
        reword(finding,
               "This file needs nvcc, which takes no g++ newer than %s. Name an older one in NVCC_CCBIN, or "
               "get a newer toolkit.",
               newest_gcc);
    else if (redefined && is_predefined(redefined))
        reword(finding, "`%s` is a macro already, as under nvcc. Rename yours, or #undef it first.",
               redefined);
    else if (target)
        reword(finding, "%s. Choose a newer GPU with `--arch %s`.", finding->message, target);
    else if (!finding->line)
        explain_assembler(finding, scene->unit);
    if (!finding->line && (strstr(finding->message, "option") || strstr(finding->message, " for --")))
        finding->line = scene->options_line;
}

static int count_arguments(const char *arguments)
{
    Cursor cursor = cursor_start(arguments, strlen(arguments), 0, 1, NULL);
    cursor.failed = true; // the brackets are known to balance, and nothing is to be reported
    int count = 0;
    for (; cursor.token.kind != TOKEN_END; cursor_advance(&cursor), count++)
        cursor_skip_to(&cursor, ",");
    return count;
}

static void explain_arguments(Finding *finding, const Step *launch, const Unit *unit)
{
    g_autofree char *name = kernel_base_name(launch->name.text);
    Found found = unit_find(unit, name, SIDE_KERNEL, SHAPE_FUNCTION);
    if (!found.declaration || !strstr(finding->message, "argument"))
        return;
    int open = found.declaration->parameters;
    g_autofree char *list =
        outline_text(found.outline, open + 1, found.outline->partner[open], "__restrict__");
    g_autoptr(GArray) parameters = signature_parameters(found.outline, found.declaration);
    if (strstr(finding->message, " arguments in function call"))
        reword(finding, "%s takes %s, (%s), and this line gives %d. Give one for each.", name,
               counted(parameters->len, "argument").text, list, count_arguments(launch->arguments.text));
    else
        reword(finding, "%s. %s takes (%s): change the argument or the parameter to match.", finding->message,
               name, list);
    if (found.outline == unit->source->outline)
        finding_relate(finding, found.outline->code[found.name].line);
}

#define PLAN_WORDS "row col random file sm_count on_gpu"
#define TYPE_WORDS "float double int unsigned long short char bool half size_t float2 float4 int2 int4"

static void suggest_plan_name(Finding *finding, const DiagnosticScene *scene, const char *name)
{
    g_autoptr(GHashTable) lines = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (Step, step, scene->plan->steps)
        if (step_defines_name(step))
            g_hash_table_insert(lines, step->name.text, GINT_TO_POINTER(step->line));
    int defined_on = GPOINTER_TO_INT(g_hash_table_lookup(lines, name));
    const Vocabulary *vocabulary = &scene->unit->vocabulary;
    g_autofree char *hint = spelling_hint_among(name, PLAN_WORDS " " TYPE_WORDS, lines, vocabulary->macros,
                                                vocabulary->shared_names, NULL);
    if (defined_on > finding->line)
        reword(finding, "`%s` is defined on line %d, and plan lines run from top to bottom.", name,
               defined_on);
    else if (defined_on && !scene->schedule)
        reword(finding,
               "This is worked out when compiling, so it cannot use the plan's `%s`. Write a let, or a "
               "macro that takes `%s` as an argument.",
               name, name);
    else
        reword(finding, "%s.%s", finding->message, hint);
}

static void suggest_field(Finding *finding, const Step *expect, const Schedule *schedule, const char *name)
{
    g_autoptr(GHashTable) fields = names_new();
    EACH (PlanBuffer, buffer, schedule->buffers)
        if (g_str_equal(buffer->name, expect->name.text))
            EACH (Component, component, buffer->type->components)
                names_add_text(fields, component->name);
    g_autofree char *hint = spelling_hint_among(name, "", fields, NULL);
    reword(finding, "%s.%s", finding->message, hint);
}

// Misspelt, the word and the tolerance pass for more of the value.
static void suggest_within(Finding *finding, const Part *value)
{
    int offset = finding->column - value->column;
    if (offset < 0 || offset >= g_utf8_strlen(value->text, -1))
        return;
    const char *rest = g_utf8_offset_to_pointer(value->text, offset);
    g_autofree char *word = g_strndup(rest, strcspn(rest, " \t"));
    g_autofree char *hint = spelling_hint_among(word, "within", NULL);
    if (*hint)
        reword(finding, "The value should end before `%s`.%s", word, hint);
}

void advise_on_plan(Finding *finding, const Step *step, const DiagnosticScene *scene)
{
    g_autofree char *own = captured(finding, "\"warpbox: (.*)\"");
    g_autofree char *undefined = captured(finding, "identifier \"(\\w+)\" is undefined");
    g_autofree char *member = captured(finding, "has no member \"(\\w+)\"");
    if (own)
        reword(finding, "%s", own);
    for (guint i = scene->schedule ? scene->schedule->buffers->len : 0; i-- > 0;) {
        g_autofree char *alias = g_strdup_printf("warpbox_type_%u", i);
        replace_text(finding, alias, ((PlanBuffer *)scene->schedule->buffers->pdata[i])->type->name);
    }
    if (!step)
        reword(finding, "The plan's code cannot be compiled beside this file's declarations: %s",
               finding->message);
    else if (strstr(finding->message, "dynamic initialization is not supported"))
        reword(finding, "The host works this out, so it must be a number that is known when compiling.");
    else if (undefined && !explain_host_name(finding, scene->unit, undefined) && scene->plan)
        suggest_plan_name(finding, scene, undefined);
    else if (step->kind == STEP_EXPECT && member && scene->schedule)
        suggest_field(finding, step, scene->schedule, member);
    else if (step->kind == STEP_EXPECT)
        suggest_within(finding, &step->value);
    else if (step->kind == STEP_LAUNCH)
        explain_arguments(finding, step, scene->unit);
}

static bool macros_may_define_kernels(const Unit *unit)
{
    GHashTableIter macros;
    void *flags;
    for (g_hash_table_iter_init(&macros, unit->vocabulary.macros);
         g_hash_table_iter_next(&macros, NULL, &flags);)
        if (GPOINTER_TO_INT(flags) & MACRO_KERNEL)
            return true;
    return false;
}

bool advise_on_kernel_name(const Step *launch, const Unit *unit, GPtrArray *findings)
{
    g_autofree char *name = kernel_base_name(launch->name.text);
    if (unit_find(unit, name, SIDE_KERNEL, SHAPE_FUNCTION).declaration)
        return true;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    bool may_be_unseen = macros_may_define_kernels(unit) ||
                         g_hash_table_contains(unit->vocabulary.macros, name) ||
                         strstr(launch->name.text, "::");
    EACH (SourceFile, file, unit->files) {
        may_be_unseen = may_be_unseen || file->is_verbatim;
        EACH (Declaration, declaration, file->outline->declarations) {
            may_be_unseen = may_be_unseen || declaration->shape == SHAPE_UNKNOWN ||
                            (declaration->side == SIDE_KERNEL && declaration->name < 0);
            g_autofree char *kernel = declaration->side == SIDE_KERNEL && declaration->name >= 0
                                          ? token_dup(&file->outline->code[declaration->name])
                                          : NULL;
            if (kernel)
                g_strv_builder_add(builder, kernel);
        }
    }
    g_auto(GStrv) kernels = g_strv_builder_end(builder);
    Found function = unit_find(unit, name, SIDE_DEVICE, SHAPE_FUNCTION);
    if (!function.declaration)
        function = unit_find(unit, name, SIDE_HOST, SHAPE_FUNCTION);
    if (!function.declaration && may_be_unseen)
        return true;
    g_autofree char *hint = spelling_hint(name, (const char *const *)kernels);
    g_autofree char *all = g_strjoinv(", ", kernels);
    Finding *finding = finding_add(findings, SEVERITY_ERROR, "compile", launch->line,
                                   "There is no kernel `%s`.%s", name, hint);
    finding->column = launch->name.column;
    if (function.declaration)
        reword(finding, NOT_A_KERNEL, name);
    else if (!*hint && *all)
        reword(finding, "%s This file has %s.", finding->message, all);
    if (function.outline == unit->source->outline)
        finding_relate(finding, function.outline->code[function.name].line);
    return false;
}
