// What checkers need to know of code built with -G, whose shape follows the source's: which local array an
// address comes from, which branches are `return` statements, and which loads only copy.
#include "runtime/cpu/decode/decoder.h"

// All of a function's local variables lie in one block of memory, and "add.u64 r, %SP, N" gives the address
// of the one at N. Indexing adds to that, each time into a new register.
void note_origin(Decoder *decoder)
{
    const Statement *statement = &decoder->statement;
    if (statement->argument_count == 3 && g_str_has_prefix(statement->opcode, "add.")) {
        const char *from = statement->arguments[1]->word, *added = statement->arguments[2]->word;
        u32 origin = GPOINTER_TO_UINT(g_hash_table_lookup(decoder->origins, from));
        if (g_str_equal(from, "%SP") && g_str_equal(statement->opcode, "add.u64") && g_ascii_isdigit(*added))
            origin = g_ascii_strtoull(added, NULL, 10) + 1;
        if (origin)
            g_hash_table_insert(decoder->origins, g_strdup(statement->arguments[0]->word),
                                GUINT_TO_POINTER(origin));
    }
}

void note_array(Decoder *decoder, const Argument *address, Step *step)
{
    u32 origin =
        address->first ? GPOINTER_TO_UINT(g_hash_table_lookup(decoder->origins, address->first->word)) : 0;
    if (origin && decoder->depot.bytes >= origin)
        step->array = (Extent){decoder->depot.offset + origin - 1, decoder->depot.bytes - (origin - 1)};
}

static void end_arrays_at_next(Decoder *decoder)
{
    g_autoptr(GList) origins = g_hash_table_get_values(decoder->origins);
    for (u32 i = 0; i < decoder->function->steps->len; i++) {
        Extent *array = &step_at(decoder->function, i)->array;
        for (const GList *link = array->bytes ? origins : NULL; link; link = link->next) {
            u32 start = decoder->depot.offset + GPOINTER_TO_UINT(link->data) - 1;
            if (start > array->offset)
                array->bytes = MIN(array->bytes, start - array->offset);
        }
    }
}

// Each `return` jumps to the function's one exit. So does its closing brace, which comes just before that.
static void mark_returns(Function *function)
{
    for (u32 i = 0; i < function->steps->len; i++) {
        Step *step = step_at(function, i);
        step->is_return = step->kind == STEP_BRANCH && !step->guard && step->target > i + 1 &&
                          step_at(function, step->target)->kind == STEP_EXIT;
        if (step->is_return)
            step->kind = STEP_EXIT;
    }
}

void finish_origins(Decoder *decoder)
{
    if (decoder->module->ptx->debug) {
        end_arrays_at_next(decoder);
        mark_returns(decoder->function);
    }
    g_hash_table_remove_all(decoder->origins);
    decoder->depot = (Extent){0};
}

static bool is_load(const Step *step)
{
    return step->kind == STEP_EFFECT && step->access.bytes && step->result_count && !step->is_atomic;
}

static bool is_store(const Step *step)
{
    return step->kind == STEP_EFFECT && step->access.bytes && !step->result_count && !step->is_atomic;
}

// A struct is copied by several loads and then as many stores, or byte by byte in a loop.
void mark_copies(Function *function, u32 register_count)
{
    g_autofree bool *is_used = g_new0(bool, register_count);
    for (u32 i = 0; i < function->steps->len; i++) {
        const Step *step = step_at(function, i);
        for (int k = 0; k < (is_store(step) ? 1 : step->source_count); k++)
            if (is_register(step->sources[k]))
                is_used[step->sources[k] / BANK_COUNT] = true;
    }
    Step *previous = NULL;
    for (u32 i = 0; i < function->steps->len; i++) {
        Step *step = step_at(function, i);
        bool copies = is_load(step);
        for (int k = 0; copies && k < step->result_count; k++)
            copies = !is_used[step->results[k] / BANK_COUNT];
        if (copies) {
            bool follows = previous && previous->line == step->line;
            step->access.copy =
                follows || step->access.bytes == 1 || step->access.count > 1 ? COPY_PIECE : COPY_WHOLE;
            if (follows)
                previous->access.copy = COPY_PIECE;
        }
        previous = copies ? step : step->kind == STEP_COMPUTE ? previous : NULL;
    }
}
