// Grammar only: what the names mean is the schedule's business, and C++ is left to NVRTC.
#include "runtime/source/plan.h"

#include "runtime/source/launch_sites.h"
#include "runtime/source/mistake.h"
#include "runtime/source/spelling.h"

enum { MAX_REPEAT_DEPTH = 32 };

typedef struct {
    Cursor cursor;
    const char *source;
    Step *step;
} LineParser;

Part *step_part(const Step *step, int index)
{
    const Part *parts[STEP_PART_COUNT] = {&step->name,   &step->value,     &step->stream, &step->type,
                                          &step->rows,   &step->columns,   &step->grid,   &step->block,
                                          &step->shared, &step->arguments, &step->source, &step->bytes,
                                          &step->field,  &step->tolerance};
    return (Part *)parts[index];
}

bool step_defines_name(const Step *step)
{
    return step->kind == STEP_LET || step->kind == STEP_BUFFER || step->kind == STEP_STREAM ||
           (step->kind == STEP_REPEAT && step->name.text);
}

static void step_free(Step *step)
{
    for (int i = 0; i < STEP_PART_COUNT; i++) {
        g_free(step_part(step, i)->text);
        expression_free(step_part(step, i)->expression);
    }
    g_free(step->file);
    g_free(step);
}

static void begin_part(LineParser *parser, Part *part)
{
    part->offset = parser->cursor.token.text - parser->source;
    part->column = cursor_column(&parser->cursor);
}

// Returns whether the part has any text.
static bool end_part(LineParser *parser, Part *part)
{
    const char *from = parser->source + part->offset;
    part->length = parser->cursor.previous_end > from ? parser->cursor.previous_end - from : 0;
    part->text = g_strndup(from, part->length);
    return part->length > 0;
}

static bool take_expression(LineParser *parser, Part *part)
{
    begin_part(parser, part);
    part->expression = expression_parse(&parser->cursor);
    return part->expression && end_part(parser, part);
}

static bool take_name(LineParser *parser, Part *part, const char *what)
{
    if (parser->cursor.token.kind != TOKEN_NAME)
        return cursor_fail_expected(&parser->cursor, what);
    begin_part(parser, part);
    cursor_advance(&parser->cursor);
    return end_part(parser, part);
}

// C++ for NVRTC, up to one of `stops`.
static bool take_code(LineParser *parser, Part *part, const char *stops, const char *what)
{
    begin_part(parser, part);
    cursor_skip_to(&parser->cursor, stops);
    return end_part(parser, part) || cursor_fail_expected(&parser->cursor, what);
}

static bool at_line_end(const LineParser *parser)
{
    return parser->cursor.token.kind == TOKEN_END || token_is(&parser->cursor.token, ";");
}

// on = ["on" expression]
static bool parse_on(LineParser *parser)
{
    return !cursor_accept(&parser->cursor, "on") || take_expression(parser, &parser->step->stream);
}

// let = "let" NAME "=" expression
static bool parse_let(LineParser *parser)
{
    return take_name(parser, &parser->step->name, "a name, as in `let n = 1000`") &&
           cursor_expect(&parser->cursor, "=", "after the name") &&
           take_expression(parser, &parser->step->value);
}

// extent = "[" expression "]", with its first bracket taken already
static bool parse_extent(LineParser *parser, Part *extent)
{
    return take_expression(parser, extent) && cursor_expect(&parser->cursor, "]", "after the size");
}

// contents = "file" "(" STRING ")" | CODE
static bool parse_contents(LineParser *parser)
{
    Cursor *cursor = &parser->cursor;
    Token second = cursor_peek(cursor);
    if (!token_is(&cursor->token, "file") || !token_is(&second, "("))
        return take_code(parser, &parser->step->value, ";", "a value after `=`");
    cursor_advance(cursor);
    cursor_advance(cursor);
    const Token *path = &cursor->token;
    if (path->length < 3 || path->text[0] != '"' || path->text[path->length - 1] != '"')
        return cursor_fail_expected(cursor, "a file's name in double quotes");
    parser->step->file = g_strndup(path->text + 1, path->length - 2);
    cursor_advance(cursor);
    return cursor_expect(cursor, ")", "after the file's name");
}

// buffer = ("buffer" | "pinned" | "pageable") TYPE NAME extent [extent] ["=" contents]
static bool parse_buffer(LineParser *parser)
{
    Cursor *cursor = &parser->cursor;
    Step *step = parser->step;
    begin_part(parser, &step->type);
    for (Token next = cursor_peek(cursor); !token_is(&next, "["); next = cursor_peek(cursor)) {
        if (at_line_end(parser) || token_is_any(&cursor->token, "= ["))
            return cursor_fail_expected(cursor, "a type, a name and a size, as in `float x[n]`");
        cursor_advance(cursor);
    }
    if (!end_part(parser, &step->type))
        return cursor_fail(cursor, "Expected a type and a name before the size, as in `float x[n]`.");
    if (token_is_any(&cursor->token, "bool char short int long unsigned float double"))
        return cursor_fail_expected(cursor, "the buffer's name after its type, as in `float x[n]`");
    if (!take_name(parser, &step->name, "the buffer's name") || !cursor_accept(cursor, "[") ||
        !parse_extent(parser, &step->rows))
        return false;
    if (cursor_accept(cursor, "[") && !parse_extent(parser, &step->columns))
        return false;
    if (token_is(&cursor->token, "["))
        return cursor_fail(cursor, "A buffer has one or two dimensions: fold the third into the rows.");
    return !cursor_accept(cursor, "=") || parse_contents(parser);
}

// stream = "stream" NAME ["[" expression "]"] ["nonblocking"]
static bool parse_stream(LineParser *parser)
{
    if (!take_name(parser, &parser->step->name, "the stream's name"))
        return false;
    if (cursor_accept(&parser->cursor, "[") && !parse_extent(parser, &parser->step->value))
        return false;
    parser->step->nonblocking = cursor_accept(&parser->cursor, "nonblocking");
    return true;
}

// launch = "launch" KERNEL "<<<" grid "," block ["," shared ["," stream]] ">>>" "(" [CODE] ")"
static bool parse_launch(LineParser *parser)
{
    Cursor *cursor = &parser->cursor;
    Step *step = parser->step;
    if (cursor->token.kind != TOKEN_NAME)
        return cursor_fail_expected(cursor, "the kernel's name");
    if (!take_code(parser, &step->name, "<<<", "the kernel's name") ||
        !cursor_expect(cursor, "<<<", "and the sizes, as in `k<<<grid, block>>>(x)`") ||
        !take_expression(parser, &step->grid) || !cursor_expect(cursor, ",", "and the block's size") ||
        !take_expression(parser, &step->block))
        return false;
    if (cursor_accept(cursor, ",") && take_expression(parser, &step->shared) && cursor_accept(cursor, ","))
        take_expression(parser, &step->stream);
    if (!cursor_expect(cursor, ">>>", "after the sizes") || !cursor_expect(cursor, "(", "and the arguments"))
        return false;
    begin_part(parser, &step->arguments);
    cursor_skip_to(cursor, ") ;");
    end_part(parser, &step->arguments);
    return cursor_expect(cursor, ")", "after the arguments");
}

static bool parse_transfer(LineParser *parser, Part *second, const char *what)
{
    return take_expression(parser, &parser->step->name) && cursor_expect(&parser->cursor, ",", what) &&
           take_expression(parser, second) &&
           (!cursor_accept(&parser->cursor, ",") || take_expression(parser, &parser->step->bytes)) &&
           parse_on(parser);
}

// copy = "copy" expression "," expression ["," expression] on
static bool parse_copy(LineParser *parser)
{
    return parse_transfer(parser, &parser->step->source, "and the buffer to copy from");
}

// memset = "memset" expression "," expression ["," expression] on
static bool parse_memset(LineParser *parser)
{
    return parse_transfer(parser, &parser->step->value, "and the value of each byte");
}

// record = "record" expression on
static bool parse_record(LineParser *parser)
{
    return take_expression(parser, &parser->step->name) && parse_on(parser);
}

// wait = "wait" expression "on" expression
static bool parse_wait(LineParser *parser)
{
    return take_expression(parser, &parser->step->name) &&
           cursor_expect(&parser->cursor, "on", "and the stream that is to wait") &&
           take_expression(parser, &parser->step->stream);
}

// elapsed = "elapsed" expression "," expression
static bool parse_elapsed(LineParser *parser)
{
    return take_expression(parser, &parser->step->name) &&
           cursor_expect(&parser->cursor, ",", "and the later event") &&
           take_expression(parser, &parser->step->source);
}

// sync = "sync" [expression]
static bool parse_sync(LineParser *parser)
{
    return at_line_end(parser) || take_expression(parser, &parser->step->stream);
}

// sleep = "sleep" expression
static bool parse_sleep(LineParser *parser)
{
    return take_expression(parser, &parser->step->value);
}

// repeat = "repeat" expression ["as" NAME]
static bool parse_repeat(LineParser *parser)
{
    return take_expression(parser, &parser->step->value) &&
           (!cursor_accept(&parser->cursor, "as") ||
            take_name(parser, &parser->step->name, "the counter's name"));
}

// expect = "expect" NAME ["." FIELD] ("==" CODE | "~=" CODE ["within" expression])
static bool parse_expect(LineParser *parser)
{
    Cursor *cursor = &parser->cursor;
    Step *step = parser->step;
    if (!take_name(parser, &step->name, "the buffer to check"))
        return false;
    if (token_is(&cursor->token, "["))
        return cursor_fail(cursor,
                           "An expect checks every element, with `i` as its index: `expect %s == ...`.",
                           step->name.text);
    if (cursor_accept(cursor, ".") && !take_code(parser, &step->field, "== ~= =", "a field's name"))
        return false;
    step->approximate = cursor_accept(cursor, "~=");
    if ((!step->approximate && !cursor_expect(cursor, "==", "or `~=` after the buffer")) ||
        !take_code(parser, &step->value, "within ;", "the value to expect"))
        return false;
    if (!step->approximate && token_is(&cursor->token, "within"))
        return cursor_fail(cursor, "`==` is exact: write `~=` to allow a tolerance.");
    return !cursor_accept(cursor, "within") || take_expression(parser, &step->tolerance);
}

// options = "options" WORDS
static bool parse_options(LineParser *parser)
{
    return take_code(parser, &parser->step->value, "", "compiler options, such as -use_fast_math");
}

static const struct {
    const char *word;
    bool (*parse)(LineParser *);
    StepKind kind;
    BufferMemory memory;
} line_kinds[] = {
    {"let", parse_let, STEP_LET, 0},
    {"buffer", parse_buffer, STEP_BUFFER, BUFFER_DEVICE},
    {"pinned", parse_buffer, STEP_BUFFER, BUFFER_PINNED},
    {"pageable", parse_buffer, STEP_BUFFER, BUFFER_PAGEABLE},
    {"stream", parse_stream, STEP_STREAM, 0},
    {"launch", parse_launch, STEP_LAUNCH, 0},
    {"copy", parse_copy, STEP_COPY, 0},
    {"memset", parse_memset, STEP_MEMSET, 0},
    {"record", parse_record, STEP_RECORD, 0},
    {"wait", parse_wait, STEP_WAIT, 0},
    {"elapsed", parse_elapsed, STEP_ELAPSED, 0},
    {"sync", parse_sync, STEP_SYNC, 0},
    {"sleep", parse_sleep, STEP_SLEEP, 0},
    {"repeat", parse_repeat, STEP_REPEAT, 0},
    {"end", NULL, STEP_END, 0},
    {"expect", parse_expect, STEP_EXPECT, 0},
    {"options", parse_options, STEP_OPTIONS, 0},
};

static bool parse_step(LineParser *parser)
{
    Cursor *cursor = &parser->cursor;
    const char *words[G_N_ELEMENTS(line_kinds) + 1] = {};
    for (size_t i = 0; i < G_N_ELEMENTS(line_kinds); i++) {
        words[i] = line_kinds[i].word;
        if (!cursor_accept(cursor, words[i]))
            continue;
        parser->step->kind = line_kinds[i].kind;
        parser->step->memory = line_kinds[i].memory;
        if (line_kinds[i].parse && !line_kinds[i].parse(parser))
            return false;
        cursor_accept(cursor, ";");
        if (cursor->token.kind == TOKEN_END)
            return !cursor->failed;
        g_autofree char *extra = token_dup(&cursor->token);
        g_autofree char *hint = spelling_hint(extra, (const char *[]){"on", "as", "nonblocking", NULL});
        return cursor_fail(cursor, "The line should end before `%s`.%s", extra, hint);
    }
    g_autofree char *word = token_dup(&cursor->token);
    Token second = cursor_peek(cursor);
    if (token_is(&second, "<<<"))
        return cursor_fail(cursor, "A launch begins with that word: `//@ launch %s<<<`.", word);
    g_autofree char *hint = spelling_hint(word, words);
    g_autofree char *all = g_strjoinv(", ", (GStrv)words);
    if (*hint)
        return cursor_fail(cursor, "No plan line begins with `%s`.%s", word, hint);
    return cursor_fail(cursor, "No plan line begins with `%s`. They begin with %s.", word, all);
}

static void parse_line(Plan *plan, const char *source, const char *start, const Token *line)
{
    enum { MARK = sizeof "//@" - 1 };
    LineParser parser = {
        .cursor = cursor_start(line->text + MARK, line->length - MARK, line->line,
                               source_column(start, line->text + MARK), plan->findings),
        .source = source,
    };
    if (parser.cursor.token.kind == TOKEN_END)
        return;
    // Doxygen and Javadoc tags, such as //@param, are not meant for us.
    if (parser.cursor.token.text == line->text + MARK &&
        token_is_any(&parser.cursor.token,
                     "param brief return returns author file note see todo date version"))
        return;
    plan->has_lines = true;
    parser.step = g_new0(Step, 1);
    *parser.step = (Step){.line = line->line,
                          .column = cursor_column(&parser.cursor),
                          .offset = line->text - source,
                          .length = line->length};
    if (parse_step(&parser))
        g_ptr_array_add(plan->steps, parser.step);
    else
        step_free(parser.step);
}

// `// @launch ...`, which would otherwise be passed over without a word.
static void warn_of_spaced_mark(Plan *plan, const char *source, const Token *comment)
{
    const char *inside = comment->text + strlen("//"), *mark = inside + strspn(inside, " \t");
    bool is_spaced_mark = g_str_has_prefix(comment->text, "//") && mark > inside && *mark == '@';
    if (!is_spaced_mark || plan->notes->len >= MAX_MISTAKES)
        return;
    g_autoptr(GPtrArray) mistakes = findings_new();
    LineParser parser = {cursor_start(mark + 1, token_end(comment) - (mark + 1), comment->line, 1, mistakes),
                         source, g_new0(Step, 1)};
    if (parse_step(&parser) && parser.step->kind != STEP_END)
        finding_add(plan->notes, SEVERITY_WARNING, "plan", comment->line,
                    "With a blank before the @, this is only a comment. A plan line begins with `//@`.");
    step_free(parser.step);
}

static void pair_repeats(Plan *plan)
{
    int open[MAX_REPEAT_DEPTH], depth = 0;
    Step **steps = (Step **)plan->steps->pdata;
    for (int i = 0; i < (int)plan->steps->len; i++) {
        const char *mistake = NULL;
        if (steps[i]->kind == STEP_REPEAT && depth == MAX_REPEAT_DEPTH) {
            mistake = "Repeats may be nested 32 deep at most.";
        } else if (steps[i]->kind == STEP_REPEAT) {
            open[depth++] = i;
        } else if (steps[i]->kind == STEP_END && depth == 0) {
            mistake = "This `end` has no `repeat` above it.";
        } else if (steps[i]->kind == STEP_END) {
            steps[i]->partner = open[--depth];
            steps[steps[i]->partner]->partner = i;
        } else if (depth > 0 && (steps[i]->kind == STEP_BUFFER || steps[i]->kind == STEP_STREAM)) {
            mistake = "Buffers and streams are made once: move this line above the `repeat`.";
        }
        if (mistake) {
            mistake_add(plan->findings, steps[i]->line, steps[i]->column, "%s", mistake);
            return;
        }
    }
    if (depth > 0)
        mistake_add(plan->findings, steps[open[depth - 1]]->line, steps[open[depth - 1]]->column,
                    "This `repeat` needs a `//@ end` line after the lines that it repeats.");
}

static bool has_only_options(const Plan *plan)
{
    EACH (Step, step, plan->steps)
        if (step->kind != STEP_OPTIONS)
            return false;
    return !plan->findings->len;
}

Plan *plan_parse(const char *source, size_t length)
{
    Plan *plan = g_new0(Plan, 1);
    plan->steps = g_ptr_array_new_with_free_func((GDestroyNotify)step_free);
    plan->findings = findings_new();
    plan->notes = findings_new();
    Lexer lexer = lexer_start(source, length);
    const char *start = lexer.at;
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END;)
        if (token.kind == TOKEN_PLAN && plan->findings->len < MAX_MISTAKES)
            parse_line(plan, source, start, &token);
        else if (token.kind == TOKEN_COMMENT)
            warn_of_spaced_mark(plan, source, &token);
    if (!plan->findings->len)
        pair_repeats(plan);
    if (plan->has_lines && has_only_options(plan) && source_has_main(source, length))
        plan->has_lines = false;
    return plan;
}

void plan_free(Plan *plan)
{
    g_ptr_array_unref(plan->steps);
    g_ptr_array_unref(plan->findings);
    g_ptr_array_unref(plan->notes);
    g_free(plan);
}

char *plan_replace(const Step *step, Part *part, const char *text)
{
    g_autoptr(GPtrArray) mistakes = findings_new();
    Cursor cursor = cursor_start(text, strlen(text), step->line, part->column, mistakes);
    expression_free(part->expression);
    part->expression = expression_parse(&cursor);
    if (cursor.token.kind != TOKEN_END)
        cursor_fail_expected(&cursor, "nothing more");
    g_free(part->text);
    part->text = g_strdup(text);
    return mistakes->len ? g_strdup(((Finding *)mistakes->pdata[0])->message) : NULL;
}
