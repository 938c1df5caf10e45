// Gives each register a row in its function's frame. Most live only within a run of steps that lanes go
// through without stopping. Those share rows, which keeps a warp in the cache, and need no masked writes.
#include "runtime/cpu/decode/decoder.h"

typedef struct {
    bool seen, lasting, placed;
    u32 run, last_step;
    u32 offset;
} Life;

typedef struct {
    Function *function;
    const GArray *registers;
    Life *lives;
    GArray *free_rows[2]; // by width
} Placer;

static void note_use(Placer *placer, Operand operand, u32 step, u32 run, bool defines)
{
    if (!is_register(operand))
        return;
    Life *life = &placer->lives[operand / BANK_COUNT];
    life->lasting |= life->seen ? life->run != run : !defines;
    life->seen = true;
    life->run = run;
    life->last_step = step;
}

static void find_lives(Placer *placer)
{
    g_autofree bool *starts = find_block_starts(placer->function);
    u32 run = 0;
    for (u32 i = 0; i < placer->function->steps->len; i++) {
        const Step *step = step_at(placer->function, i);
        bool may_stop = step->kind >= STEP_COLLECTIVE && step->kind != STEP_EXIT;
        run += starts[i];
        note_use(placer, step->guard, i, run, false);
        run += may_stop;
        for (int k = 0; k < step->source_count; k++)
            note_use(placer, step->sources[k], i, run, false);
        for (int k = 0; k < step->result_count; k++)
            note_use(placer, step->results[k], i, run, !step->guard && !may_stop);
        run += may_stop;
    }
}

static bool is_wide_register(const Placer *placer, Operand operand)
{
    return g_array_index(placer->registers, Register, operand / BANK_COUNT).wide;
}

static Operand row_for(Placer *placer, Operand operand)
{
    if (!is_register(operand))
        return operand;
    Life *life = &placer->lives[operand / BANK_COUNT];
    bool wide = is_wide_register(placer, operand);
    GArray *free_rows = placer->free_rows[wide];
    if (!life->placed && !life->lasting && free_rows->len) {
        life->offset = g_array_index(free_rows, u32, free_rows->len - 1);
        g_array_set_size(free_rows, free_rows->len - 1);
    } else if (!life->placed) {
        life->offset = placer->function->register_bytes;
        placer->function->register_bytes += wide ? WIDE_ROW_BYTES : ROW_BYTES;
    }
    life->placed = true;
    return life->offset;
}

static void release_row(Placer *placer, Operand operand, u32 step)
{
    Life *life = is_register(operand) ? &placer->lives[operand / BANK_COUNT] : NULL;
    if (!life || life->lasting || life->last_step != step)
        return;
    life->last_step = UINT32_MAX;
    g_array_append_val(placer->free_rows[is_wide_register(placer, operand)], life->offset);
}

// Results get their rows before sources give theirs up, so a step never writes over what it has yet to read.
static void place_step(Placer *placer, u32 index)
{
    Step *step = step_at(placer->function, index);
    step->temporary = !step->guard;
    for (int k = 0; k < step->result_count; k++) {
        row_for(placer, step->results[k]);
        step->temporary &= !placer->lives[step->results[k] / BANK_COUNT].lasting;
    }
    for (int k = -1; k < step->result_count + step->source_count; k++) {
        Operand *operand = k < 0 ? &step->guard : &step->results[k]; // the sources follow the results
        Operand row = row_for(placer, *operand);
        release_row(placer, *operand, index);
        *operand = row;
    }
}

void place_registers(Function *function, const GArray *registers)
{
    g_autofree Life *lives = g_new0(Life, registers->len);
    g_autoptr(GArray) free_narrow = g_array_new(FALSE, FALSE, sizeof(u32));
    g_autoptr(GArray) free_wide = g_array_new(FALSE, FALSE, sizeof(u32));
    Placer placer = {function, registers, lives, {free_narrow, free_wide}};
    lives[FRAME_BASE / BANK_COUNT] = (Life){.lasting = true, .placed = true, .offset = FRAME_BASE_OFFSET};
    function->register_bytes = FRAME_BASE_OFFSET + ROW_BYTES;
    find_lives(&placer);
    for (u32 i = 0; i < function->steps->len; i++)
        place_step(&placer, i);
}
