// The body of a function: scopes, declarations, labels, line marks, and the table of instructions.
#include "runtime/cpu/decode/decoder.h"
#include "runtime/cpu/execute/effects.h"

enum { MAX_REGISTERS = 1 << 22 };

// Any other opcode is looked for among the operations.
static const struct {
    const char *name;
    DecodeInstruction *decode;
} instructions[] = {
    {"mov", decode_move},
    {"ld", decode_load},
    {"st", decode_store},
    {"cvt", decode_convert},
    {"setp", decode_compare},
    {"bra", decode_branch},
    {"cvta", decode_address_conversion},
    {"call", decode_call},
    {"ret", decode_leave},
    {"exit", decode_leave},
    {"trap", decode_leave},
    {"brkpt", decode_leave},
    {"brx", decode_branch},
    {"set", decode_compare},
    {"slct", decode_select_by_sign},
    {"ldu", decode_load},
    {"atom", decode_atomic},
    {"red", decode_atomic},
    {"membar", decode_fence},
    {"fence", decode_fence},
    {"isspacep", decode_space_test},
    {"cp", decode_async_copy},
    {"prefetch", decode_hint},
    {"prefetchu", decode_hint},
    {"pmevent", decode_hint},
    {"bar", decode_barrier},
    {"barrier", decode_barrier},
    {"shfl", decode_shuffle},
    {"vote", decode_vote},
    {"match", decode_match},
    {"redux", decode_reduction},
    {"activemask", decode_active_mask},
    {"tex", decode_texture},
    {"wmma", decode_matrix},
    {"mma", decode_matrix},
    {"ldmatrix", decode_matrix_rows},
    {"mbarrier", decode_mbarrier},
    {"elect", decode_election},
    {"nanosleep", decode_sleep},
};

static void scope_free(void *data)
{
    g_hash_table_unref(((Scope *)data)->symbols);
    g_free(data);
}

static void symbol_free(void *data)
{
    Symbol *symbol = data;
    if (symbol->targets)
        g_ptr_array_unref(symbol->targets);
    g_free(symbol);
}

static void open_scope(Decoder *decoder)
{
    Scope *scope = g_new(Scope, 1);
    *scope = (Scope){decoder->scope, g_hash_table_new_full(g_str_hash, g_str_equal, NULL, symbol_free),
                     decoder->local_end};
    g_ptr_array_add(decoder->scopes, scope);
    decoder->scope = scope;
}

static void close_scope(Decoder *decoder)
{
    decoder->local_end = decoder->scope->local_start;
    decoder->scope = decoder->scope->outer;
}

static Symbol *declare(Decoder *decoder, const PtxVariable *variable, u32 place)
{
    Symbol *symbol = g_new(Symbol, 1);
    *symbol = (Symbol){.variable = *variable, .place = place};
    // "%r<4>" and a plain "%r" may stand side by side.
    const char *key = variable->name;
    if (variable->range) {
        g_autofree char *marked = g_strconcat(key, "<", NULL);
        key = g_string_chunk_insert(decoder->scanner.kept, marked);
    }
    g_hash_table_insert(decoder->scope->symbols, (char *)key, symbol);
    return symbol;
}

const Symbol *find_symbol(const Scope *scope, const char *name, u32 *index)
{
    char range[64] = "";
    size_t stem = strlen(name);
    while (stem && g_ascii_isdigit(name[stem - 1]))
        stem--;
    if (name[stem] && stem + 1 < sizeof range) {
        g_strlcpy(range, name, stem + 1);
        range[stem] = '<';
    }
    u64 number = g_ascii_strtoull(name + stem, NULL, 10);
    for (; scope; scope = scope->outer) {
        const Symbol *symbol = g_hash_table_lookup(scope->symbols, range);
        *index = number;
        if (symbol && number < (u64)symbol->variable.range)
            return symbol;
        *index = 0;
        if ((symbol = g_hash_table_lookup(scope->symbols, name)))
            return symbol;
    }
    return NULL;
}

// The parameters of a call live in local memory, like those of the function that it calls.
static void declare_variable(Decoder *decoder, PtxVariable variable)
{
    u32 place = 0;
    if (variable.space == SPACE_REGISTER) {
        bool is_vector = variable.bytes * 8 != (u64)variable.type->bits;
        if (is_vector || (u64)variable.range + decoder->registers->len > MAX_REGISTERS || variable.range < 0)
            return;
        place = decoder->registers->len;
        for (int i = 0; i < MAX(variable.range, 1); i++)
            new_register(decoder, is_wide(variable.type));
    } else if (variable.space == SPACE_LOCAL || variable.space == SPACE_PARAM) {
        variable.space = SPACE_LOCAL;
        Extent extent = append_extent(&decoder->local_end, &variable, sizeof(u32));
        place = extent.offset;
        variable.bytes = extent.bytes;
        if (decoder->module->spaces_arrays && decoder->module->ptx->debug && variable.bytes &&
            g_str_has_prefix(variable.name, "__local_depot"))
            space_local_arrays(decoder, &variable, place);
        decoder->local_end = place + variable.bytes;
        decoder->function->local_bytes = MAX(decoder->function->local_bytes, decoder->local_end);
    } else if (variable.space != SPACE_SHARED) {
        return;
    } else if (!variable.external) {
        shared_address(decoder, &variable);
    }
    declare(decoder, &variable, place);
}

static void declare_parameter(Decoder *decoder, PtxVariable variable, Extent extent)
{
    if (variable.space != SPACE_PARAM)
        return;
    variable.space = decoder->function->source->is_kernel ? SPACE_PARAM : SPACE_LOCAL;
    declare(decoder, &variable, extent.offset);
}

static void declare_parameters(Decoder *decoder)
{
    const Function *function = decoder->function;
    for (guint i = 0; i < function->parameters->len; i++)
        declare_parameter(decoder, g_array_index(function->source->parameters, PtxVariable, i),
                          g_array_index(function->parameters, Extent, i));
    if (function->source->results->len)
        declare_parameter(decoder, g_array_index(function->source->results, PtxVariable, 0),
                          function->result);
}

// declaration = directives declarator {"," declarator} ";"
static void read_declaration(Decoder *decoder)
{
    PtxVariable directives;
    if (ptx_read_directives(&decoder->scanner, &directives)) {
        do
            declare_variable(decoder, ptx_read_declarator(&decoder->scanner, &directives));
        while (scanner_accept(&decoder->scanner, ","));
    }
    scanner_skip_past(&decoder->scanner, ';');
}

// Gives the user's line that the place stands for, or 0.
static int read_place(Decoder *decoder, void **key)
{
    u64 file = scanner_take_integer(&decoder->scanner), line = scanner_take_integer(&decoder->scanner);
    *key = GSIZE_TO_POINTER(file << 48 ^ line << 20 ^ scanner_take_integer(&decoder->scanner));
    return (int)file == decoder->module->ptx->main_file ? (int)line : 0;
}

// location = ".loc" place ["," "function_name" label "," "inlined_at" place]
// Code from a header that does not say where it was inlined keeps the last line of the user's.
static void read_location(Decoder *decoder)
{
    Scanner *scanner = &decoder->scanner;
    void *place, *caller;
    int line = read_place(decoder, &place);
    decoder->in_library = (int)(GPOINTER_TO_SIZE(place) >> 48) != decoder->module->ptx->main_file;
    if (scanner_accept(scanner, ",")) {
        scanner_skip_past(scanner, ',');
        scanner_accept(scanner, "inlined_at");
        int caller_line = read_place(decoder, &caller);
        if (!caller_line)
            caller_line = GPOINTER_TO_INT(g_hash_table_lookup(decoder->user_line_of, caller));
        line = line ? line : caller_line;
        g_hash_table_insert(decoder->user_line_of, place, GINT_TO_POINTER(line));
    }
    decoder->line = line ? line : decoder->line;
}

// label = name ":" [".branchtargets" name {"," name} ";" | ".callprototype" ... ";"]
static void read_label(Decoder *decoder, const char *name)
{
    Scanner *scanner = &decoder->scanner;
    Symbol *label = declare(decoder, &(PtxVariable){.name = name}, decoder->function->steps->len);
    decoder->labels_passed++;
    if (scanner_accept(scanner, ".branchtargets")) {
        label->targets = g_ptr_array_new();
        do
            g_ptr_array_add(label->targets, scanner_take(scanner));
        while (scanner_accept(scanner, ","));
    } else if (scanner_accept(scanner, ".callprototype") || scanner_accept(scanner, ".calltargets")) {
        scanner_skip_past(scanner, ';');
    }
}

static void emit_unsupported(Decoder *decoder, const char *text)
{
    Step *step = emit_step(decoder, STEP_EFFECT, NULL, 0, NULL, 0);
    step->effect = effect_unsupported;
    step->text = text;
}

static DecodeInstruction *decoder_for(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(instructions); i++)
        if (instructions[i].name[0] == name[0] && g_str_equal(instructions[i].name, name))
            return instructions[i].decode;
    return decode_arithmetic;
}

static void decode_instruction(Decoder *decoder, char *first_token)
{
    Statement *statement = &decoder->statement;
    read_statement(decoder, first_token);
    guint first_step = decoder->function->steps->len, first_jump = decoder->jumps->len;
    if (!statement->failed && decoder->function->local_array_count)
        note_origin(decoder);
    if (!statement->failed)
        decoder_for(statement->words[0])(decoder);
    for (guint i = 0; i < decoder->assignments->len; i++) {
        Assignment assignment = g_array_index(decoder->assignments, Assignment, i);
        assign(decoder, assignment.argument, assignment.value, assignment.type);
    }
    if (statement->failed || statement->word_count) {
        g_array_set_size(decoder->function->steps, first_step);
        g_array_set_size(decoder->jumps, first_jump);
        decoder->labels_passed++; // what those steps worked out is gone
        emit_unsupported(decoder, statement->opcode);
    }
    tally_statement(decoder, first_step);
    g_array_set_size(decoder->assignments, 0);
    g_ptr_array_set_size(decoder->scratch, 0);
}

static void read_item(Decoder *decoder)
{
    Scanner *scanner = &decoder->scanner;
    if (scanner_accept(scanner, "{")) {
        open_scope(decoder);
    } else if (scanner_accept(scanner, "}")) {
        close_scope(decoder);
    } else if (scanner_accept(scanner, ".loc")) {
        read_location(decoder);
    } else if (scanner_peek(scanner) == '.') {
        read_declaration(decoder);
    } else if (!scanner_accept(scanner, ";")) {
        char *word = scanner_take(scanner);
        if (scanner_accept(scanner, ":"))
            read_label(decoder, word);
        else
            decode_instruction(decoder, word);
    }
}

static void resolve_jumps(Decoder *decoder)
{
    for (guint i = 0; i < decoder->jumps->len; i++) {
        const Jump *jump = &g_array_index(decoder->jumps, Jump, i);
        Step *step = step_at(decoder->function, jump->step);
        u32 index;
        const Symbol *label = find_symbol(jump->scope, jump->label, &index);
        if (label && !label->variable.type) {
            step->target = label->place;
        } else {
            step->kind = STEP_EFFECT;
            step->effect = effect_unsupported;
            step->text = "bra";
        }
    }
}

void decode_body(Decoder *decoder)
{
    const PtxFunction *source = decoder->function->source;
    g_autoptr(GPtrArray) scopes = g_ptr_array_new_with_free_func(scope_free);
    decoder->scopes = scopes;
    g_autoptr(GPtrArray) scratch = g_ptr_array_new_with_free_func(g_free);
    decoder->scratch = scratch;
    g_autoptr(GArray) jumps = g_array_new(FALSE, FALSE, sizeof(Jump));
    decoder->jumps = jumps;
    g_autoptr(GArray) assignments = g_array_new(FALSE, FALSE, sizeof(Assignment));
    decoder->assignments = assignments;
    g_autoptr(GHashTable) user_line_of = g_hash_table_new(NULL, NULL);
    decoder->user_line_of = user_line_of;
    decoder->scanner = scanner_open(source->body + 1, decoder->module->ptx->names);
    decoder->local_end = decoder->function->local_bytes;
    decoder->line = 0;
    decoder->in_library = true;
    decoder->product_count = 0;
    g_array_set_size(decoder->registers, 0);
    g_array_set_size(decoder->function->steps, 0);
    decoder->scope = NULL;
    new_register(decoder, true);  // NO_OPERAND
    new_register(decoder, false); // FRAME_BASE
    decoder->carry = new_register(decoder, false);

    open_scope(decoder);
    declare_parameters(decoder);
    while (decoder->scope && scanner_peek(&decoder->scanner))
        read_item(decoder);
    decoder->statement = (Statement){};
    emit_step(decoder, source->is_kernel ? STEP_EXIT : STEP_RETURN, NULL, 0, NULL, 0);
    resolve_jumps(decoder);
    finish_origins(decoder);
    scanner_close(&decoder->scanner);
}
