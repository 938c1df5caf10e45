#include "runtime/compile/plan_code.h"

#include "runtime/plan/routine_abi.h"
#include "runtime/source/signature.h"

char *kernel_base_name(const char *kernel)
{
    g_autofree char *qualified = g_strndup(kernel, strcspn(kernel, "<"));
    const char *colon = strrchr(qualified, ':');
    return g_strstrip(g_strdup(colon ? colon + 1 : qualified));
}

bool kernel_packs_itself(const Unit *unit, const char *kernel)
{
    g_autofree char *name = kernel_base_name(kernel);
    const GArray *all = unit_declarations(unit, name);
    bool has_body = false;
    for (guint i = 0; all && i < all->len; i++) {
        Found found = g_array_index(all, Found, i);
        if (found.declaration->side != SIDE_KERNEL || found.declaration->body < 0)
            continue;
        if (signature_hides_names(found.outline, found.declaration, unit->vocabulary.macros))
            return false;
        has_body = true;
    }
    return has_body;
}

static const char *const number_types[] = {
    [INPUT_INT] = "int", [INPUT_LONG] = "long long", [INPUT_DOUBLE] = "double"};

// `slots` is C++ for the array that holds the routine's inputs.
static void declare_inputs(Generated *code, const Routine *routine, const char *slots)
{
    const Step *step = routine->step;
    for (guint i = 0; i < routine->inputs->len; i++) {
        const Input *input = &g_array_index(routine->inputs, Input, i);
        int slot = input->slot;
        const PlanBuffer *buffer = input->buffer;
        // A value expression reads its own module's copy of a variable, which is kept up to date.
        if (buffer && buffer->variable && step->kind != STEP_LAUNCH)
            continue;
        generated_add(code, step, "#undef %s", input->name);
        if (buffer && buffer->variable) {
            generated_add(code, step, "auto &%s = *(decltype(&::%s))%s[%d];", input->name,
                          buffer->variable->qualified_name, slots, slot);
        } else if (buffer) {
            generated_add(code, step, "const auto %s = (warpbox_type_%d *)%s[%d];", input->name,
                          buffer->index, slots, slot);
        } else if (input->kind == INPUT_DOUBLE) {
            generated_add(code, step, "const double %s = __longlong_as_double(%s[%d]);", input->name, slots,
                          slot);
        } else if (input->kind < INPUT_DOUBLE) {
            generated_add(code, step, "const %s %s = %s[%d];", number_types[input->kind], input->name, slots,
                          slot);
        } else {
            generated_add(code, step, "const dim3 %s(%s[%d], %s[%d], %s[%d]);", input->name, slots, slot,
                          slots, slot + 1, slots, slot + 2);
        }
    }
}

static void write_packer(Generated *code, const Routine *routine, const Unit *unit)
{
    const Step *step = routine->step;
    generated_add(
        code, step,
        "WARPBOX_KERNEL " ROUTINE_NAME_FORMAT "(const long long *warpbox_slots, char *warpbox_packed, "
        "long long warpbox_stride, long long warpbox_count) {"
        "long long warpbox_at = blockIdx.x * %dll + threadIdx.x; if (warpbox_at >= warpbox_count) return;"
        "warpbox_slots += warpbox_at * %d; warpbox::packed_[threadIdx.x] = warpbox_packed + warpbox_at * "
        "warpbox_stride;",
        routine->index, PACKING_BLOCK, routine->slot_count);
    declare_inputs(code, routine, "warpbox_slots");
    bool packs_itself = kernel_packs_itself(unit, routine->kernel);
    // The kernel's name is looked up outside the plan's names, as a buffer may well share it.
    generated_add(code, step, packs_itself ? "::" : "decltype(warpbox::packer_for(&::");
    generated_quote(code, step, step->name.column, routine->kernel);
    generated_add(code, step, packs_itself ? "(" : "))()(");
    g_autofree char *closed = g_strconcat(step->arguments.text, ")", NULL);
    generated_quote(code, step, step->arguments.column, closed);
    generated_add(code, step, "; }");
}

static void write_sweep(Generated *code, const Routine *routine)
{
    const Step *step = routine->step;
    const PlanBuffer *target = routine->target;
    generated_add(
        code, step,
        "WARPBOX_KERNEL " ROUTINE_NAME_FORMAT
        "(warpbox::Sweep_ warpbox_sweep, warpbox_type_%d *warpbox_target, "
        "WarpboxSlots<%d> warpbox_slots) { warpbox::Walk_ warpbox_walk(warpbox_sweep);"
        "_Pragma(\"unroll 1\") for (; warpbox_walk.index_ < warpbox_walk.end_; warpbox_walk.next_()) {"
        "const %s i = warpbox_walk.index_, row = i / decltype(i)(warpbox_sweep.columns_), "
        "col = i %% decltype(i)(warpbox_sweep.columns_);"
        "auto random = [&] { return warpbox_walk.random<warpbox_type_%d>(); }; {",
        routine->index, target->index, MAX(routine->slot_count, 1),
        target->count > INT_MAX ? "long long" : "int", target->index);
    declare_inputs(code, routine, "warpbox_slots.at_");
    generated_add(code, step, "const auto &warpbox_element = warpbox_target[warpbox_walk.index_]%s",
                  step->field.text ? "." : "");
    if (step->field.text)
        generated_quote(code, step, step->field.column, step->field.text);
    bool braced = *step->value.text == '{';
    generated_add(code, step,
                  braced ? "; const warpbox::plain_<decltype(warpbox_element)> warpbox_value ="
                         : "; const auto warpbox_value = (");
    generated_quote(code, step, step->value.column, step->value.text);
    generated_add(code, step, braced ? ";" : ");");
    if (step->kind == STEP_BUFFER)
        generated_add(code, step,
                      "warpbox::assign_(warpbox_target[warpbox_walk.index_], warpbox_value); }}}");
    else
        generated_add(
            code, step,
            "warpbox::check_<%s>(warpbox_walk, warpbox_target, warpbox_element, warpbox_value); }} %s }",
            step->approximate ? "true" : "false", step->approximate ? "warpbox_walk.store_sum_();" : "");
}

Generated *plan_code(const Schedule *schedule, const Unit *unit)
{
    Generated *code = generated_new();
    EACH (PlanBuffer, buffer, schedule->buffers) {
        generated_add(code, buffer->step, "using warpbox_type_%d =", buffer->index);
        generated_quote(code, buffer->step, buffer->variable ? 0 : buffer->step->type.column,
                        buffer->type->code);
        generated_add(code, buffer->step, ";");
    }
    g_string_append(code->text,
                    "#undef __global__\n#undef i\n#undef row\n#undef col\n#undef random\n"
                    "#define WARPBOX_KERNEL extern \"C\" __attribute__((global)) void\n"
                    "template <int WarpboxCount> struct WarpboxSlots { long long at_[WarpboxCount]; };\n");
    EACH (Routine, routine, schedule->routines) {
        if (routine->kernel)
            write_packer(code, routine, unit);
        else
            write_sweep(code, routine);
    }
    return code;
}
