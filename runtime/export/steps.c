#include "runtime/export/exporter.h"
#include "runtime/plan/data_file.h"

enum { SHARED_WITHOUT_ASKING = 48 << 10 };

typedef struct {
    Exporter *exporter;
    GHashTable *events;   // a plan's name for an event, or an array of them, to the program's
    GHashTable *heaviest; // from a launch line to its action with the most dynamic shared memory
    const char *verdict;  // the variable that expects report to; NULL if there are none
} Writer;

static const char *stream_of(Exporter *exporter, const Step *step)
{
    return !step->stream.text || g_str_equal(step->stream.text, "default")
               ? "0"
               : export_number(exporter, &step->stream);
}

static const char *event_of(const Writer *writer, const Part *event)
{
    const char *name = event->expression->text;
    return export_format(writer->exporter, "%s%s", (char *)g_hash_table_lookup(writer->events, name),
                         strchr(event->text, '[') ? strchr(export_number(writer->exporter, event), '[') : "");
}

// The program only reads bytes, so the file must hold the elements just as the buffer does.
static void write_load(Exporter *exporter, const Step *step, const PlanBuffer *buffer)
{
    g_autoptr(GError) error = NULL;
    bool is_as_stored;
    g_autoptr(GBytes) contents =
        data_file_read(exporter->input->request->folder, buffer, &is_as_stored, &error);
    if (!contents || !is_as_stored)
        finding_add(exporter->findings, SEVERITY_ERROR, "file", step->line,
                    "An exported program cannot fill %s from %s: %s.", buffer->name, step->file,
                    error ? error->message
                          : "its numbers are not stored as the buffer's are. Save the buffer with --save, "
                            "and load that file");
    export_line(exporter, "%s(\"%s\", %s, %s);", export_helper(exporter, "load_file"),
                export_keep(exporter, g_strescape(step->file, NULL)), export_pointer(exporter, buffer),
                export_bytes(exporter, buffer));
}

static void write_buffer(Exporter *exporter, const Step *step)
{
    PlanBuffer *buffer = NULL;
    EACH (PlanBuffer, candidate, exporter->input->schedule->buffers)
        buffer = candidate->step == step ? candidate : buffer;
    g_assert(buffer);
    const char *name = buffer->name, *type = buffer->type->name, *bytes = export_bytes(exporter, buffer);
    export_line(exporter, "%s", "");
    if (!buffer->variable) {
        scope_bind(&exporter->scope, (Binding){name, BINDING_BUFFER, .buffer = buffer});
        if (buffer->memory == BUFFER_PAGEABLE) {
            export_line(exporter, "auto *%s = new %s[size_t(%s)];", name, type,
                        export_count(exporter, buffer));
        } else {
            export_line(exporter, "%s *%s;", type, name);
            export_call(exporter, "cudaMalloc%s(&%s, %s)", buffer->memory == BUFFER_PINNED ? "Host" : "",
                        name, bytes);
        }
    }
    if (step->file)
        write_load(exporter, step, buffer);
    else if (step->value.text)
        export_fill(exporter, step, buffer);
    else if (buffer->memory != BUFFER_DEVICE)
        export_line(exporter, "memset(%s, 0xA5, %s); // so that what is never written shows", name, bytes);
    else if (!buffer->variable)
        export_line(exporter, "%s(cudaMemset(%s, 0xA5, %s)); // so that what is never written shows",
                    export_helper(exporter, "CHECK"), name, bytes);
    if (!step->value.text && buffer->memory == BUFFER_DEVICE && exporter->input->schedule->streams->len > 1)
        export_call(exporter, "cudaDeviceSynchronize()");
}

// Writes a call on a stream, or on each of an array of them.
static void for_streams(Exporter *exporter, const Step *step, const char *before, const char *after)
{
    const char *stream = step->name.text;
    if (step->value.text) {
        stream = g_str_equal(stream, "each") ? "one" : "each";
        export_line(exporter, "for (cudaStream_t &%s : %s)", stream, step->name.text);
    }
    exporter->depth += step->value.text != NULL;
    export_call(exporter, "%s%s%s", before, stream, after);
    exporter->depth -= step->value.text != NULL;
}

static void write_streams(Exporter *exporter, const Step *step)
{
    if (step->value.text)
        export_line(exporter, "std::vector<cudaStream_t> %s(%s);", step->name.text,
                    export_number(exporter, &step->value));
    else
        export_line(exporter, "cudaStream_t %s;", step->name.text);
    for_streams(exporter, step, step->nonblocking ? "cudaStreamCreateWithFlags(&" : "cudaStreamCreate(&",
                step->nonblocking ? ", cudaStreamNonBlocking)" : ")");
    scope_bind(&exporter->scope, (Binding){step->name.text, .kind = BINDING_STREAM});
}

static GHashTable *heaviest_launches(const Schedule *schedule)
{
    GHashTable *heaviest = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < schedule->actions->len; i++) {
        Action *action = &g_array_index(schedule->actions, Action, i);
        const Action *earlier = g_hash_table_lookup(heaviest, action->step);
        if (action->step->kind == STEP_LAUNCH && (!earlier || action->shared >= earlier->shared))
            g_hash_table_insert(heaviest, (void *)action->step, action);
    }
    return heaviest;
}

static bool launch_uses(const Exporter *exporter, const Step *step, const char *name)
{
    const Part *parts[] = {&step->grid, &step->shared, &step->arguments};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (code_mentions(parts[i]->text, name) && !scope_find(&exporter->scope, name))
            return true;
    return false;
}

// `heaviest` is NULL for a line that never runs.
static void write_launch(Exporter *exporter, const Step *step, const Action *heaviest)
{
    const ExportInput *input = exporter->input;
    int64_t most_shared = heaviest ? heaviest->shared : 0;
    const KernelInfo *info =
        heaviest ? input->kernels
                       ->pdata[(int)g_array_index(input->routine_kernels, double, heaviest->routine->index)]
                 : NULL;
    const char *base = export_format(exporter, "%.*s", (int)strcspn(step->name.text, "<: "), step->name.text);
    const char *scope = scope_find(&exporter->scope, base) ? "::" : "";
    const char *kernel = export_format(exporter, "%s%s", scope, step->name.text);
    const char *instance = info && !strchr(kernel, '<') && strchr(info->name, '<')
                               ? export_format(exporter, "%s%s", scope, info->name)
                               : kernel;
    const char *block = export_number(exporter, &step->block), *grid = export_number(exporter, &step->grid);
    bool names_block = launch_uses(exporter, step, "block"), names_grid = launch_uses(exporter, step, "grid");
    if (names_block || names_grid) {
        export_line(exporter, "{");
        exporter->depth++;
    }
    if (names_block) {
        export_line(exporter, "const dim3 block = %s;", block);
        block = "block";
    }
    if (expression_is(step->grid.expression, EXPRESSION_CALL, "cover"))
        grid = export_format(exporter, "%s(%s, %s", export_helper(exporter, "cover"), block,
                             strchr(grid, '(') + 1);
    if (names_grid) {
        export_line(exporter, "const dim3 grid = %s;", grid);
        grid = "grid";
    }
    const char *shared = step->shared.text ? export_number(exporter, &step->shared) : "0";
    if (info && most_shared && most_shared + info->static_shared > SHARED_WITHOUT_ASKING)
        export_call(exporter, "cudaFuncSetAttribute((%s), cudaFuncAttributeMaxDynamicSharedMemorySize, %s)",
                    instance, shared);
    const char *rest = step->stream.text
                           ? export_format(exporter, ", %s, %s", shared, stream_of(exporter, step))
                       : step->shared.text ? export_format(exporter, ", %s", shared)
                                           : "";
    if (info && info->cooperative) {
        export_line(exporter, "%s(%s, %s, %s%s)(%s);", export_helper(exporter, "launch_together"), instance,
                    grid, block, rest, step->arguments.text);
    } else {
        export_line(exporter, "%s<<<%s, %s%s>>>(%s);", kernel, grid, block, rest, step->arguments.text);
        export_call(exporter, "cudaGetLastError()");
    }
    if (names_block || names_grid) {
        exporter->depth--;
        export_line(exporter, "}");
    }
}

static int64_t bytes_left(Operand operand)
{
    return operand.buffer->bytes - operand.offset * operand.buffer->type->size;
}

static void write_transfer(Exporter *exporter, const Step *step)
{
    Operand to = scope_operand(&exporter->scope, step->name.expression);
    if (!to.buffer)
        return; // a mistake in a repeat of no rounds
    const char *target = export_number(exporter, &step->name);
    const char *bytes =
        step->bytes.text ? export_number(exporter, &step->bytes) : export_bytes(exporter, to.buffer);
    if (!step->bytes.text && step->name.expression->kind != EXPRESSION_NAME)
        bytes = export_format(exporter, "%s - ((char *)(%s) - (char *)%s)", bytes, target,
                              export_pointer(exporter, to.buffer));
    const char *mode = step->stream.text ? "Async" : "";
    const char *on = step->stream.text ? export_format(exporter, ", %s", stream_of(exporter, step)) : "";
    if (step->kind == STEP_MEMSET) {
        const char *value = export_number(exporter, &step->value);
        if (to.buffer->memory == BUFFER_PAGEABLE)
            export_line(exporter, "memset(%s, %s, %s);", target, value, bytes);
        else
            export_call(exporter, "cudaMemset%s(%s, %s, %s%s)", mode, target, value, bytes, on);
        return;
    }
    Operand from = scope_operand(&exporter->scope, step->source.expression);
    if (!from.buffer)
        return;
    if (!step->bytes.text && bytes_left(from) != bytes_left(to))
        finding_add(exporter->findings, SEVERITY_ERROR, "bad-copy", step->line,
                    "%s and %s differ in size. Say how many bytes to copy.", step->name.text,
                    step->source.text);
    export_call(exporter, "cudaMemcpy%s(%s, %s, %s, cudaMemcpy%sTo%s%s)", mode, target,
                export_number(exporter, &step->source), bytes,
                from.buffer->memory == BUFFER_DEVICE ? "Device" : "Host",
                to.buffer->memory == BUFFER_DEVICE ? "Device" : "Host", on);
}

// Whether a template argument inside the repeat depends on its counter.
static bool needs_constant_counter(const Plan *plan, int index)
{
    Step **steps = (Step **)plan->steps->pdata;
    g_autoptr(GPtrArray) varying = g_ptr_array_new();
    if (steps[index]->name.text)
        g_ptr_array_add(varying, steps[index]->name.text);
    for (int i = index + 1; i < steps[index]->partner; i++) {
        const char *code = steps[i]->kind == STEP_LAUNCH ? strchr(steps[i]->name.text, '<')
                           : steps[i]->kind == STEP_LET  ? steps[i]->value.text
                                                         : NULL;
        bool varies = false;
        EACH (char, name, varying)
            varies = varies || code_mentions(code, name);
        if (varies && steps[i]->kind == STEP_LAUNCH)
            return true;
        if (varies)
            g_ptr_array_add(varying, steps[i]->name.text);
    }
    return false;
}

static void write_steps(const Writer *writer, int from, int to);

static void write_repeat(const Writer *writer, const Step *step, int index)
{
    Exporter *exporter = writer->exporter;
    const char *counter = step->name.text ? step->name.text : export_name(exporter, "pass");
    const char *rounds = export_factor(exporter, export_number(exporter, &step->value));
    bool is_unrolled = needs_constant_counter(exporter->input->plan, index);
    if (is_unrolled)
        export_line(exporter, "%s<%s>([&](auto %s_value) {\n%*sconstexpr int %s = %s_value;",
                    export_helper(exporter, "unrolled"), rounds, counter, 4 * exporter->depth + 4, "",
                    counter, counter);
    else
        export_line(exporter, "for (int %s = 0; %s < %s; %s++) {", counter, counter, rounds, counter);
    guint outer_names = exporter->scope.bindings->len;
    int64_t last = (int64_t)number_as_real(export_value(exporter, step->value.expression)) - 1;
    scope_bind(&exporter->scope, (Binding){counter, BINDING_NUMBER, .number.integer = MAX(last, 0)});
    exporter->depth++;
    write_steps(writer, index + 1, step->partner);
    exporter->depth--;
    scope_keep(&exporter->scope, outer_names);
    export_line(exporter, is_unrolled ? "});" : "}");
}

static void write_let(Exporter *exporter, const Step *step)
{
    Number number = export_value(exporter, step->value.expression);
    export_line(exporter, "const %s %s = %s;", export_number_type(number), step->name.text,
                export_number(exporter, &step->value));
    scope_bind(&exporter->scope, (Binding){step->name.text, BINDING_NUMBER, .number = number});
}

static void write_step(const Writer *writer, const Step *step)
{
    Exporter *exporter = writer->exporter;
    switch (step->kind) {
    case STEP_LET: write_let(exporter, step); break;
    case STEP_BUFFER: write_buffer(exporter, step); break;
    case STEP_STREAM: write_streams(exporter, step); break;
    case STEP_LAUNCH: write_launch(exporter, step, g_hash_table_lookup(writer->heaviest, step)); break;
    case STEP_COPY:
    case STEP_MEMSET: write_transfer(exporter, step); break;
    case STEP_RECORD:
        export_call(exporter, "cudaEventRecord(%s, %s)", event_of(writer, &step->name),
                    stream_of(exporter, step));
        break;
    case STEP_WAIT:
        export_call(exporter, "cudaStreamWaitEvent(%s, %s)", stream_of(exporter, step),
                    event_of(writer, &step->name));
        break;
    case STEP_ELAPSED:
        export_line(exporter, "%s(\"%s to %s\", %s, %s);", export_helper(exporter, "print_elapsed"),
                    step->name.text, step->source.text, event_of(writer, &step->name),
                    event_of(writer, &step->source));
        break;
    case STEP_SYNC:
        if (step->stream.text)
            export_call(exporter, "cudaStreamSynchronize(%s)", stream_of(exporter, step));
        else
            export_call(exporter, "cudaDeviceSynchronize()");
        break;
    case STEP_SLEEP:
        export_line(exporter, "std::this_thread::sleep_for(std::chrono::duration<double, std::milli>(%s));",
                    export_number(exporter, &step->value));
        break;
    case STEP_EXPECT: {
        const Binding *target = scope_find(&exporter->scope, step->name.text);
        export_line(exporter, "%s", "");
        if (target && target->buffer)
            export_expect(exporter, step, target->buffer, writer->verdict);
        break;
    }
    default: break;
    }
}

static void write_steps(const Writer *writer, int from, int to)
{
    Step **steps = (Step **)writer->exporter->input->plan->steps->pdata;
    for (int index = from; index < to; index++) {
        const Step *step = writer->exporter->scope.step = steps[index];
        if (index > from && (steps[index - 1]->kind == STEP_BUFFER || steps[index - 1]->kind == STEP_EXPECT))
            export_line(writer->exporter, "%s", "");
        if (step->kind == STEP_REPEAT) {
            write_repeat(writer, step, index);
            index = step->partner;
        } else {
            write_step(writer, step);
        }
    }
}

static void declare_events(Writer *writer)
{
    Exporter *exporter = writer->exporter;
    EACH (Step, step, exporter->input->plan->steps) {
        const Expression *event = step->name.expression;
        if (step->kind == STEP_EXPECT && !writer->verdict)
            export_line(exporter, "bool %s = true;", writer->verdict = export_name(exporter, "passed"));
        if (step->kind != STEP_RECORD || g_hash_table_contains(writer->events, event->text))
            continue;
        const char *name = export_name(exporter, event->text);
        g_hash_table_insert(writer->events, event->text, (char *)name);
        export_line(exporter, event->kind == EXPRESSION_INDEX ? "std::map<long long, %s> %s;" : "%s %s;",
                    export_helper(exporter, "Event"), name);
    }
}

// Known only once the rest is written, so put before it.
static void declare_built_ins(Exporter *exporter)
{
    const char *rest = export_format(exporter, "%s", exporter->body->str);
    g_string_truncate(exporter->body, 0);
    if (code_mentions(rest, "on_gpu") && !scope_find(&exporter->scope, "on_gpu"))
        export_line(exporter, "const bool on_gpu = true;");
    if (code_mentions(rest, "sm_count") && !scope_find(&exporter->scope, "sm_count")) {
        export_line(exporter, "int sm_count;");
        export_call(exporter, "cudaDeviceGetAttribute(&sm_count, cudaDevAttrMultiProcessorCount, 0)");
    }
    g_string_append(exporter->body, rest);
}

static void write_ending(const Writer *writer)
{
    Exporter *exporter = writer->exporter;
    export_line(exporter, "%s", "");
    export_call(exporter, "cudaDeviceSynchronize()");
    EACH (PlanBuffer, buffer, exporter->input->schedule->buffers) {
        const Component *first = buffer->type->components->pdata[0];
        if (!*first->name && first->kind != SCALAR_OPAQUE)
            export_line(exporter, "%s(\"%s\", %s, %s);", export_helper(exporter, "print_buffer"),
                        buffer->name, export_pointer(exporter, buffer), export_count(exporter, buffer));
    }
    EACH (PlanBuffer, buffer, exporter->input->schedule->buffers) {
        if (buffer->memory == BUFFER_PAGEABLE)
            export_line(exporter, "delete[] %s;", buffer->name);
        else if (!buffer->variable)
            export_call(exporter, "cudaFree%s(%s)", buffer->memory == BUFFER_PINNED ? "Host" : "",
                        buffer->name);
    }
    EACH (Step, step, exporter->input->plan->steps)
        if (step->kind == STEP_STREAM)
            for_streams(exporter, step, "cudaStreamDestroy(", ")");
    export_line(exporter, "return %s%s;", writer->verdict ? writer->verdict : "0",
                writer->verdict ? " ? 0 : 1" : "");
}

void export_steps(Exporter *exporter)
{
    g_autoptr(GHashTable) events = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) heaviest = heaviest_launches(exporter->input->schedule);
    Writer writer = {exporter, events, heaviest, NULL};
    declare_events(&writer);
    EACH (PlanBuffer, buffer, exporter->input->schedule->buffers) {
        if (!buffer->variable)
            continue;
        export_line(exporter, "auto &%s = %s(::%s);", buffer->name, export_helper(exporter, "on_device"),
                    buffer->variable->qualified_name);
        scope_bind(&exporter->scope, (Binding){buffer->name, BINDING_BUFFER, .buffer = buffer});
    }
    write_steps(&writer, 0, (int)exporter->input->plan->steps->len);
    write_ending(&writer);
    declare_built_ins(exporter);
}
