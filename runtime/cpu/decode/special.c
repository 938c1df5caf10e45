// The special registers. Most are rows that are filled in once for a launch or a block.
#include "runtime/cpu/decode/decoder.h"
#include "runtime/cpu/execute/effects.h"

Operand launch_row(u32 index)
{
    return index * WIDE_ROW_BYTES + BANK_LAUNCH;
}

static Operand along_axis(Decoder *decoder, const char *name)
{
    const char *dot = strchr(name, '.');
    if (!dot || dot[1] < 'x' || dot[1] > 'z' || dot[2])
        return NO_OPERAND;
    u32 axis = dot[1] - 'x';
    if (g_str_has_prefix(name, "%tid."))
        return axis * ROW_BYTES + BANK_THREAD;
    if (g_str_has_prefix(name, "%ntid."))
        return launch_row(LAUNCH_BLOCK_SIZE + axis);
    if (g_str_has_prefix(name, "%ctaid."))
        return axis * ROW_BYTES + BANK_BLOCK;
    if (g_str_has_prefix(name, "%nctaid."))
        return launch_row(LAUNCH_GRID_SIZE + axis);
    return refuse_name(decoder, name);
}

static Operand of_lane(Decoder *decoder, const char *name)
{
    static const char *const names[] = {"%laneid",      "%lanemask_eq", "%lanemask_lt",
                                        "%lanemask_le", "%lanemask_gt", "%lanemask_ge"};
    for (size_t which = 0; which < G_N_ELEMENTS(names); which++) {
        if (!g_str_equal(name, names[which]))
            continue;
        Row row;
        for (u32 lane = 0; lane < WARP_SIZE; lane++) {
            u32 own = lane_bits[lane], below = own - 1;
            row.narrow[lane] = (u32[]){lane, own, below, below | own, ~(below | own), ~below}[which];
        }
        return new_constant(decoder, &row, false);
    }
    return NO_OPERAND;
}

static Operand when_read(Decoder *decoder, const char *name, bool *wide)
{
    static const struct {
        const char *name;
        Reading reading;
        bool wide;
    } readings[] = {{"%clock", READ_CLOCK, false},     {"%clock64", READ_CLOCK, true},
                    {"%globaltimer", READ_TIME, true}, {"%globaltimer_lo", READ_TIME, false},
                    {"%warpid", READ_WARP, false},     {"%smid", READ_SM, false}};
    for (size_t i = 0; i < G_N_ELEMENTS(readings); i++) {
        if (!g_str_equal(name, readings[i].name))
            continue;
        Operand result = new_register(decoder, *wide = readings[i].wide);
        Step *step = emit_step(decoder, STEP_EFFECT, &result, 1, NULL, 0);
        step->effect = effect_read;
        step->mode = readings[i].reading;
        return result;
    }
    return NO_OPERAND;
}

static Operand for_whole_launch(Decoder *decoder, const char *name)
{
    const Architecture *architecture = decoder->module->architecture;
    if (g_str_equal(name, "WARP_SZ"))
        return constant(decoder, WARP_SIZE, false);
    if (g_str_equal(name, "%nsmid"))
        return constant(decoder, architecture->sm_count, false);
    if (g_str_equal(name, "%nwarpid"))
        return constant(decoder, architecture->max_threads_per_sm / WARP_SIZE, false);
    if (g_str_equal(name, "%dynamic_smem_size"))
        return launch_row(LAUNCH_DYNAMIC_SHARED);
    if (g_str_equal(name, "%envreg1"))
        return launch_row(LAUNCH_WORKSPACE_HIGH);
    if (g_str_equal(name, "%envreg2"))
        return launch_row(LAUNCH_WORKSPACE_LOW);
    // Cooperative groups keep the barriers of large tiles in the shared memory that the system reserves.
    if (g_str_equal(name, "%reserved_smem_offset_1")) {
        decoder->program->shared_start = 0;
        return constant(decoder, 0, false);
    }
    return NO_OPERAND;
}

Operand special_register(Decoder *decoder, const char *name, bool *wide)
{
    Operand value = along_axis(decoder, name);
    value = value ? value : of_lane(decoder, name);
    value = value ? value : for_whole_launch(decoder, name);
    return value ? value : when_read(decoder, name, wide);
}
