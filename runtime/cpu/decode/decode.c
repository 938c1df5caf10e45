// The program as a whole: which functions it reaches, and the layout of its parameters and shared memory.
#include "runtime/cpu/decode/decoder.h"

enum { LOCAL_ALIGN = 16 };
enum { TOO_MANY_BYTES = 1 << 28 }; // for any space but global memory; sizes stop here, so as not to wrap

void *program_keep(Decoder *decoder, size_t bytes)
{
    void *memory = g_malloc0(bytes);
    g_ptr_array_add(decoder->program->owned, memory);
    return memory;
}

Extent append_extent(u32 *end, const PtxVariable *variable, u32 least_align)
{
    u64 offset = round_up(*end, CLAMP(variable->align, least_align, TOO_MANY_BYTES));
    Extent extent = {MIN(offset, TOO_MANY_BYTES), MIN(variable->bytes, TOO_MANY_BYTES)};
    *end = extent.offset + extent.bytes;
    return extent;
}

static void leave_shared_gap(Decoder *decoder)
{
    if (decoder->module->spaces_arrays && decoder->program->shared_arrays->len) {
        decoder->shared_end += SHARED_GAP;
        decoder->program->shared_gaps += SHARED_GAP;
    }
}

u32 shared_address(Decoder *decoder, const PtxVariable *variable)
{
    void *known;
    if (g_hash_table_lookup_extended(decoder->shared_at, variable->name, NULL, &known))
        return GPOINTER_TO_UINT(known);
    leave_shared_gap(decoder);
    SharedArray array = {variable->name, append_extent(&decoder->shared_end, variable, 1)};
    g_array_append_val(decoder->program->shared_arrays, array);
    g_hash_table_insert(decoder->shared_at, (char *)variable->name, GUINT_TO_POINTER(array.extent.offset));
    return array.extent.offset;
}

Function *reach_function(Decoder *decoder, const PtxFunction *source)
{
    Function **known = (Function **)&decoder->program->functions->pdata[source->index];
    if (*known)
        return *known;
    Function *function = *known = g_new0(Function, 1);
    function->source = source;
    function->steps = g_array_new(FALSE, TRUE, sizeof(Step));
    function->parameters = g_array_new(FALSE, FALSE, sizeof(Extent));
    u32 *end = source->is_kernel ? &decoder->program->parameter_bytes : &function->local_bytes;
    u32 least_align = source->is_kernel ? 1 : sizeof(u32); // a call copies whole words
    for (guint i = 0; i < source->parameters->len; i++) {
        Extent extent = append_extent(end, &g_array_index(source->parameters, PtxVariable, i), least_align);
        g_array_append_val(function->parameters, extent);
    }
    if (source->results->len)
        function->result = append_extent(end, &g_array_index(source->results, PtxVariable, 0), least_align);
    g_queue_push_tail(&decoder->undecoded, function);
    return function;
}

static void function_free(void *data)
{
    Function *function = data;
    if (!function)
        return;
    g_array_unref(function->steps);
    g_array_unref(function->parameters);
    g_free(function);
}

static Program *program_new(const DeviceModule *module)
{
    Program *program = g_new0(Program, 1);
    program->functions = g_ptr_array_new_with_free_func(function_free);
    g_ptr_array_set_size(program->functions, (gint)module->ptx->functions->len);
    program->code_address = module->code_address;
    program->parameter_reads = g_array_new(FALSE, FALSE, sizeof(Extent));
    program->shared_arrays = g_array_new(FALSE, FALSE, sizeof(SharedArray));
    program->shared_start = module->architecture->shared_reserved;
    program->is_debug = module->ptx->debug;
    program->vectors = vector_level();
    program->owned = g_ptr_array_new_with_free_func(g_free);
    return program;
}

static void decode_function(Decoder *decoder, Function *function)
{
    g_autoptr(GArray) registers = g_array_new(FALSE, TRUE, sizeof(Register));
    decoder->function = function;
    decoder->registers = registers;
    g_autoptr(GArray) product_uses = g_array_new(FALSE, TRUE, sizeof(ProductUses));
    decoder->product_uses = product_uses;
    u32 parameter_bytes = function->local_bytes;
    decode_body(decoder);
    if (fused_too_much(decoder)) {
        function->local_bytes = parameter_bytes;
        decode_body(decoder);
    }
    function->local_bytes = round_up(function->local_bytes, LOCAL_ALIGN);
    order_blocks(function);
    simplify(function, registers->len);
    if (decoder->module->ptx->debug)
        mark_copies(function, registers->len);
    tally_choose_leaders(function);
    place_registers(function, registers);
}

static void finish_constants(Decoder *decoder)
{
    Program *program = decoder->program;
    if (program->uses_dynamic_shared)
        leave_shared_gap(decoder);
    program->dynamic_shared_start = round_up(decoder->shared_end, decoder->dynamic_align);
    program->constants = g_aligned_alloc(decoder->constants->len, 1, ROW_ALIGN);
    memcpy(program->constants, decoder->constants->data, decoder->constants->len);
    uint8_t *banks[BANK_COUNT] = {[BANK_CONSTANT] = program->constants};
    row_fill(row_at(banks, decoder->dynamic_shared), false, program->dynamic_shared_start);
}

Program *program_decode(const DeviceModule *module, const PtxFunction *kernel)
{
    g_autoptr(GByteArray) constants = g_byte_array_new();
    g_autoptr(GHashTable) narrow_at = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) wide_at = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) shared_at = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) origins = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Program *program = program_new(module);
    Decoder decoder = {.module = module,
                       .program = program,
                       .constants = constants,
                       .constant_at = {narrow_at, wide_at},
                       .shared_at = shared_at,
                       .origins = origins,
                       .shared_end = program->shared_start,
                       .dynamic_align = 1};
    decoder.dynamic_shared = new_constant(&decoder, &(Row){}, false);
    program->kernel = reach_function(&decoder, kernel);
    while (decoder.undecoded.length)
        decode_function(&decoder, g_queue_pop_head(&decoder.undecoded));
    finish_constants(&decoder);
    return program;
}

void program_free(Program *program)
{
    g_ptr_array_unref(program->functions);
    g_array_unref(program->parameter_reads);
    g_array_unref(program->shared_arrays);
    g_ptr_array_unref(program->owned);
    g_aligned_free(program->constants);
    g_free(program);
}
