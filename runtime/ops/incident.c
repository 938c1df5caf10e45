#include "runtime/ops/incident.h"

#include <inttypes.h>

#include "runtime/compile/symbols.h"
#include "runtime/report/wording.h"

enum { NULL_REACH = 1 << 20 }; // an address below this is a null pointer and an index

// What an access was in or near, in the user's terms.
typedef struct {
    const NamedRange *buffer; // if the user named it
    char *name;
    int64_t offset, bytes;
} Target;

static char *unnamed_target(const Incident *incident)
{
    if (incident->near_symbol)
        return variable_name(incident->near_symbol);
    switch (incident->memory) {
    case INCIDENT_SHARED: return g_strdup("dynamic shared memory");
    case INCIDENT_LOCAL:
        return g_strdup(incident->near_one_array ? "a local array" : "the thread's local arrays");
    case INCIDENT_PARAMETERS: return g_strdup("the kernel's parameters");
    default: return incident->near_address ? g_strdup("an allocation") : NULL;
    }
}

static Target find_target(const Incident *incident, const IncidentScene *scene)
{
    Target target = {.offset = (int64_t)(incident->address - incident->near_address),
                     .bytes = (int64_t)incident->near_bytes};
    if (incident->memory != INCIDENT_GLOBAL)
        target.offset = (int32_t)target.offset;
    for (size_t i = 0; incident->memory == INCIDENT_GLOBAL && i < scene->buffer_count; i++) {
        const NamedRange *buffer = &scene->buffers[i];
        if (buffer->address == incident->near_address && buffer->name)
            target.buffer = buffer;
    }
    target.name = target.buffer ? g_strdup(target.buffer->name) : unnamed_target(incident);
    return target;
}

// The size of an element, or 0 if the access is better told in bytes.
static int64_t element_bytes(const Incident *incident, const Target *target)
{
    int64_t bytes = target->buffer ? (int64_t)target->buffer->element_bytes : 0;
    return incident->kind != INCIDENT_MISALIGNED && bytes >= (int64_t)incident->bytes ? bytes : 0;
}

static int64_t floor_divide(int64_t a, int64_t b)
{
    return a / b - (a % b < 0);
}

static void append_access(GString *text, const Incident *incident, const Target *target)
{
    int64_t element = element_bytes(incident, target);
    g_string_append(text, incident->writes ? "writes " : "reads ");
    if (element)
        g_string_append_printf(text, "%s[%" PRId64 "]", target->name, floor_divide(target->offset, element));
    else if (target->name)
        g_string_append_printf(text, "%s at byte %s of %s", counted((int64_t)incident->bytes, "byte").text,
                               grouped(target->offset).text, target->name);
    else
        g_string_append_printf(text, "address 0x%" PRIx64, incident->address);
}

static void append_global_cure(GString *text, const Incident *incident, const IncidentScene *scene,
                               const Target *target)
{
    int64_t element = element_bytes(incident, target), unit = element ? element : (int64_t)incident->bytes;
    int64_t index = target->offset / unit, count = target->bytes / unit;
    double threads = dim3_volume(scene->grid) * dim3_volume(scene->block);
    bool is_flat = threads == (double)scene->grid.x * (double)scene->block.x;
    bool is_own =
        is_flat ? index == incident->block.x * scene->block.x + incident->thread.x : (double)index < threads;
    if (index >= count && is_own && threads < (double)INT64_MAX)
        g_string_append_printf(text, " %s run for %s: guard with if (i < n).",
                               counted((int64_t)threads, "thread").text, counted(count, "element").text);
    else if (element)
        g_string_append_printf(text, " %s has %s: keep the index from 0 to %" PRId64 ".", target->name,
                               counted(count, "element").text, count - 1);
    else
        g_string_append(text, " Check the index, and that the size was given in bytes.");
}

static void append_out_of_bounds(GString *text, const Incident *incident, const IncidentScene *scene,
                                 const Target *target)
{
    int64_t element = element_bytes(incident, target);
    bool adjacent = target->offset - target->bytes < MAX(element, (int64_t)incident->bytes);
    if (target->offset < 0)
        g_string_append(text, ", before its start.");
    else if (element)
        g_string_append(text, adjacent ? ", just past its end." : ", past its end.");
    else if (incident->memory == INCIDENT_LOCAL && !incident->near_one_array)
        g_string_append(text, ", past their end.");
    else
        g_string_append_printf(text, ", which has only %s.", counted(target->bytes, "byte").text);

    if (incident->near_dynamic && target->offset >= 0)
        g_string_append_printf(text,
                               " The third value in <<<>>> is its size in bytes, and this launch gives %s.",
                               grouped((int64_t)scene->dynamic_shared).text);
    else if (incident->memory == INCIDENT_GLOBAL)
        append_global_cure(text, incident, scene, target);
    else
        g_string_append(text, " Check the index against the size of the array.");
}

// Gives the finding's kind.
static const char *explain_access(GString *text, const Incident *incident, const IncidentScene *scene,
                                  const Target *target)
{
    append_access(text, incident, target);
    if (incident->kind == INCIDENT_MISALIGNED) {
        g_string_append_printf(
            text,
            ", which is not at a multiple of %zu. Cast a pointer to a wider type only where it "
            "is aligned for that type, or copy the bytes with memcpy.",
            incident->bytes);
        return "misaligned";
    }
    if (incident->kind == INCIDENT_FREED) {
        g_string_append(text, ", which has been freed. Free it only after the last kernel that uses it.");
        return "use-after-free";
    }
    if (target->name) {
        append_out_of_bounds(text, incident, scene, target);
        return "out-of-bounds";
    }
    if (incident->address < NULL_REACH) {
        g_string_append(text, ", through a null pointer. Give the pointer device memory before the launch.");
        return "out-of-bounds";
    }
    if (!incident->on_host) {
        g_string_append(text,
                        ", which is in no buffer. The pointer was never set or has been freed, or the index "
                        "is far out.");
        return "out-of-bounds";
    }
    g_string_append(text,
                    ", which is the host's memory. Copy the data to device memory and pass that pointer, "
                    "also where it is a member of a struct.");
    return "host-pointer";
}

static const char *explain_event(GString *text, const Incident *incident)
{
    switch (incident->kind) {
    case INCIDENT_ASSERT:
        g_string_append_printf(text, "fails assert(%s).", incident->detail);
        return "assert";
    case INCIDENT_TRAP:
        g_string_append(
            text, "reaches a trap, which ends the kernel. Besides __trap(), a grid's sync() in a launch that "
                  "is not cooperative ends in one, and so does an atomic on a local variable.");
        return "fault";
    case INCIDENT_BAD_FREE:
        g_string_append(text, "frees a pointer that malloc in a kernel did not give, or frees it twice.");
        return "use-after-free";
    case INCIDENT_STACK_OVERFLOW:
        if (incident->near_bytes)
            g_string_append_printf(text,
                                   "needs more than the %s of local memory that a thread may have. Put its "
                                   "large arrays in a buffer.",
                                   byte_size((int64_t)incident->near_bytes).text);
        else
            g_string_append(text,
                            "runs out of stack. Check that the recursion ends, or turn it into a loop.");
        return "fault";
    case INCIDENT_BAD_CALL:
        g_string_append(text,
                        "calls through a pointer that is not a device function's. Take the address of a "
                        "function, and construct an object with virtual functions, in device code.");
        return "fault";
    case INCIDENT_DEADLOCK:
        g_string_append_printf(text, "waits for ever at a %s: threads that it needs wait elsewhere",
                               incident->detail);
        if (incident->other_line && incident->other_line != incident->line)
            g_string_append_printf(text, ", on line %d", incident->other_line);
        g_string_append(text, ". Every thread that a mask or a barrier counts on must reach it.");
        return "barrier";
    default: g_string_append(text, incident->detail); return "texture";
    }
}

void incident_explain(const Incident *incident, const IncidentScene *scene, GPtrArray *findings)
{
    if (incident->kind == INCIDENT_UNSUPPORTED) {
        finding_add(findings, SEVERITY_ERROR, "unsupported", incident->line,
                    "%s uses %s, which the CPU device does not have. Run it on a GPU.", scene->kernel,
                    incident->detail);
        return;
    }
    if (incident->kind == INCIDENT_CLOCK) {
        finding_add(
            findings, SEVERITY_NOTE, "cpu-clock", incident->line,
            "%s reads the clock. On the CPU device that counts nanoseconds of CPU time, not a GPU's cycles.",
            scene->kernel);
        return;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "thread %s of block %s ", dim3_position(incident->thread, scene->block).text,
                    dim3_position(incident->block, scene->grid).text);
    Target target = incident->bytes ? find_target(incident, scene) : (Target){};
    const char *kind =
        incident->bytes ? explain_access(text, incident, scene, &target) : explain_event(text, incident);
    Finding *finding = finding_add(findings, SEVERITY_ERROR, kind,
                                   incident->line ? incident->line : scene->line, "%s", text->str);
    finding->count = incident->count;
    finding_relate(finding, target.buffer ? target.buffer->line : incident->other_line);
    finding_relate(finding, scene->line);
    g_free(target.name);
}
