// What checkers need to know of code built with -G, whose shape follows the source's: which local array an
// address comes from, which branches are `return` statements, and which loads only copy.
#include "runtime/cpu/decode/decoder.h"

enum { LOCAL_GAP = 32, WIDEST_GAP = 1024 };

static int by_offset(const void *a, const void *b)
{
    return (int)((const Extent *)a)->offset - (int)((const Extent *)b)->offset;
}

// All of a function's local variables lie in one depot, and "add.u64 r, %SP, N" takes the address of the one
// at N. Each gets a gap after it, so that a pointer that runs on lands in no other.
void space_local_arrays(Decoder *decoder, PtxVariable *depot, u32 place)
{
    Function *function = decoder->function;
    if (function->local_array_count || depot->align > WIDEST_GAP)
        return;
    g_autoptr(GArray) starts = g_array_new(FALSE, TRUE, sizeof(Extent));
    g_array_set_size(starts, 1);
    const char *body = function->source->body, *end = strstr(body, "\n}");
    // Only optimised code reaches the depot in any other way than through %SP.
    const char *direct = end ? g_strstr_len(body, end - body, "cvta.local.u64") : NULL;
    if (!direct || g_strstr_len(direct, end - direct, "%SPL,") || g_strstr_len(direct, end - direct, "[%SPL"))
        return;
    for (const char *at = body; (at = g_strstr_len(at, end - at, "%SP, ")); at++) {
        u64 start = g_ascii_strtoull(at + strlen("%SP, "), NULL, 10);
        if (start < depot->bytes)
            g_array_append_vals(starts, &(Extent){start, 0}, 1);
    }
    g_array_append_vals(starts, &(Extent){depot->bytes, 0}, 1);
    g_array_sort(starts, by_offset);
    Extent *arrays = program_keep(decoder, starts->len * sizeof(Extent));
    u32 count = 0;
    decoder->local_gap = MAX(LOCAL_GAP, depot->align);
    for (guint i = 0; i + 1 < starts->len; i++) {
        u32 start = g_array_index(starts, Extent, i).offset,
            next = g_array_index(starts, Extent, i + 1).offset;
        if (next > start) {
            arrays[count] = (Extent){place + start + count * decoder->local_gap, next - start};
            count++;
        }
    }
    depot->bytes += (u64)count * decoder->local_gap;
    function->depot = (Extent){place, depot->bytes};
    function->local_arrays = arrays;
    function->local_array_count = count;
}

// The variable that was at this offset in the depot, before the gaps.
static u32 local_array_at(const Decoder *decoder, s64 offset)
{
    const Function *function = decoder->function;
    u32 index = function->local_array_count - 1;
    while (index &&
           function->local_arrays[index].offset - function->depot.offset - index * decoder->local_gap >
               offset)
        index--;
    return index;
}

// Indexing adds to a variable's address, each time into a new register.
void note_origin(Decoder *decoder)
{
    Argument **arguments = decoder->statement.arguments;
    for (int i = 0; i < decoder->statement.argument_count; i++) {
        Argument *inside = arguments[i]->bracket == '[' ? arguments[i]->first : NULL;
        if (inside && g_str_equal(inside->word, "%SP"))
            inside->offset += (u64)local_array_at(decoder, (s64)inside->offset) * decoder->local_gap;
    }
    if (decoder->statement.argument_count != 3 || !g_str_has_prefix(decoder->statement.opcode, "add."))
        return;
    u32 origin = GPOINTER_TO_UINT(g_hash_table_lookup(decoder->origins, arguments[1]->word));
    if (g_str_equal(arguments[1]->word, "%SP") && g_ascii_isdigit(*arguments[2]->word)) {
        origin = local_array_at(decoder, g_ascii_strtoll(arguments[2]->word, NULL, 10)) + 1;
        arguments[2]->offset += (u64)(origin - 1) * decoder->local_gap;
    }
    if (origin)
        g_hash_table_insert(decoder->origins, g_strdup(arguments[0]->word), GUINT_TO_POINTER(origin));
}

void note_array(Decoder *decoder, const Argument *address, Step *step)
{
    u32 origin =
        address->first ? GPOINTER_TO_UINT(g_hash_table_lookup(decoder->origins, address->first->word)) : 0;
    if (origin)
        step->array = decoder->function->local_arrays[origin - 1];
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

// __ldg and its kin are functions in a header, but their loads are the caller's own.
static void disown_loads(Function *function)
{
    for (u32 i = 0; strstr(function->source->name, "__ld") && i < function->steps->len; i++)
        step_at(function, i)->in_library = false;
}

void finish_origins(Decoder *decoder)
{
    if (decoder->module->ptx->debug) {
        mark_returns(decoder->function);
        disown_loads(decoder->function);
    }
    g_hash_table_remove_all(decoder->origins);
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
