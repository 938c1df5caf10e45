// What a kernel asks of the system: printf, assert, the heap, the time and its own whereabouts.
#include <time.h>

#include "runtime/cpu/execute/state.h"

enum { MAX_TEXT = 1 << 16, MAX_PRINTED = 1 << 20 };

static u64 reading(Warp *warp, Reading what)
{
    const Launch *launch = warp->worker->launch;
    struct timespec now;
    switch (what) {
    case READ_ACTIVE_LANES: return warp->active;
    case READ_WARP: return warp->index;
    case READ_SM: return warp->block->index % launch->machine->device->architecture->sm_count;
    default: clock_gettime(CLOCK_MONOTONIC, &now); return now.tv_sec * UINT64_C(1000000000) + now.tv_nsec;
    }
}

bool effect_read(Warp *warp, const Step *step)
{
    Row values;
    row_fill(&values, step->wide, reading(warp, step->mode));
    row_blend(result_row(warp, step, 0), &values, step->wide, warp->active);
    if (step->mode == READ_CLOCK || step->mode == READ_TIME)
        warp_poll(warp); // warps that wait for a time should wait together
    if (step->mode != READ_CLOCK)
        return true;
    return report_incident(warp, step, first_lane(warp->active), (Incident){.kind = INCIDENT_CLOCK});
}

// PTX allows a sleep of no time at all.
bool effect_sleep(Warp *warp, const Step *)
{
    warp_poll(warp);
    return true;
}

bool effect_trap(Warp *warp, const Step *step)
{
    return report_incident(warp, step, first_lane(warp->active), (Incident){.kind = INCIDENT_TRAP});
}

bool effect_unsupported(Warp *warp, const Step *step)
{
    return report_incident(warp, step, first_lane(warp->active),
                           (Incident){.kind = INCIDENT_UNSUPPORTED, .detail = step->text});
}

bool effect_malloc(Warp *warp, const Step *step)
{
    Heap *heap = &warp->worker->launch->machine->heap;
    EACH_LANE (warp->active)
        result_row(warp, step, 0)->wide[lane] = heap_allocate(heap, source_row(warp, step, 0)->wide[lane]);
    return true;
}

bool effect_free(Warp *warp, const Step *step)
{
    EACH_LANE (warp->active) {
        u64 address = source_row(warp, step, 0)->wide[lane];
        if (address && !heap_release(&warp->worker->launch->machine->heap, address))
            return report_incident(warp, step, lane,
                                   (Incident){.kind = INCIDENT_BAD_FREE, .address = address});
    }
    return true;
}

// One lane's view of the arguments of a printf.
typedef struct {
    Warp *warp;
    const Step *step;
    u32 lane;
    u64 next;
    int taken;
} Reader;

static char *read_text(Reader *reader, u64 address)
{
    GString *text = g_string_new(address ? NULL : "(null)");
    for (char c = 1; address && c && text->len < MAX_TEXT; address++) {
        lane_access(reader->warp, reader->step, reader->lane, (Touch){SPACE_GENERIC, address, 1, false}, &c);
        g_string_append_len(text, &c, c != 0);
    }
    return g_string_free(text, FALSE);
}

// A format that asks for more than was passed gets zeros, where a GPU would print whatever lies there.
static u64 take_argument(Reader *reader, u32 bytes)
{
    u64 value = 0, address = round_up(reader->next, bytes);
    reader->next = address + bytes;
    reader->taken++;
    Region region = region_at(reader->warp, reader->step, SPACE_GENERIC, address);
    if (address >= region.start && reader->next - region.start <= region.bytes)
        lane_access(reader->warp, reader->step, reader->lane, (Touch){SPACE_GENERIC, address, bytes, false},
                    &value);
    return value;
}

static const char *copy_number(Reader *reader, const char *at, GString *specification)
{
    char *end = (char *)at + 1;
    s64 number = *at == '*' ? (s32)take_argument(reader, sizeof(s32)) : g_ascii_strtoll(at, &end, 10);
    if (*at != '*' && !g_ascii_isdigit(*at))
        return at;
    g_string_append_printf(specification, "%d", (int)CLAMP(number, -MAX_TEXT, MAX_TEXT));
    return end;
}

// conversion = "%" flags [width] ["." precision] [size] letter
// The host's printf gets only a specification that is rebuilt here to suit the value. Gives what follows.
static const char *print_conversion(Reader *reader, const char *start, GString *out)
{
    const char *at = start + 1 + strspn(start + 1, "-+ #0");
    g_autoptr(GString) specification = g_string_new_len(start, at - start);
    at = copy_number(reader, at, specification);
    if (*at == '.')
        at = copy_number(reader, at + 1, g_string_append_c(specification, '.'));
    size_t shorts = strspn(at, "h"), longs = strspn(at + shorts, "lzjt");
    at += shorts + longs;
    char letter = *at;
    bool integer = letter && strchr("diouxX", letter);
    if (integer)
        g_string_append(specification, longs ? "ll" : &"hh"[2 - MIN(shorts, 2)]);
    const char *format = g_string_append_c(specification, letter)->str;
    if (integer && longs) {
        g_string_append_printf(out, format, (long long)take_argument(reader, sizeof(u64)));
    } else if (integer || letter == 'c') {
        g_string_append_printf(out, format, (int)take_argument(reader, sizeof(u32)));
    } else if (letter && strchr("eEfFgGaA", letter)) {
        g_string_append_printf(out, format, f64_of(take_argument(reader, sizeof(f64))));
    } else if (letter == 'p') {
        g_string_append_printf(out, format, (void *)take_argument(reader, sizeof(u64)));
    } else if (letter == 's') {
        g_autofree char *text = read_text(reader, take_argument(reader, sizeof(u64)));
        g_string_append_printf(out, format, text);
    } else {
        g_string_append_len(out, start, letter == '%' ? 1 : at - start + (letter != 0));
    }
    return at + (letter != 0);
}

static void flush_text(GString *text, FILE *file)
{
    if (!text->len)
        return;
    fwrite(text->str, 1, text->len, file);
    fflush(file);
    g_string_truncate(text, 0);
}

void machine_flush_output(Machine *machine)
{
    flush_text(machine->printed, stdout);
    flush_text(machine->failed_asserts, stderr);
}

// Text waits for the host's next wait, as on a GPU, unless there is too much of it to hold.
static void append_output(Machine *machine, GString *buffer, const GString *text)
{
    g_mutex_lock(&machine->print_lock);
    g_string_append_len(buffer, text->str, (gssize)text->len);
    if (buffer->len > MAX_PRINTED)
        machine_flush_output(machine);
    g_mutex_unlock(&machine->print_lock);
}

bool effect_printf(Warp *warp, const Step *step)
{
    Machine *machine = warp->worker->launch->machine;
    g_autoptr(GString) out = g_string_new(NULL);
    EACH_LANE (warp->active) {
        Reader reader = {warp, step, lane, source_row(warp, step, 1)->wide[lane], 0};
        g_autofree char *format = read_text(&reader, source_row(warp, step, 0)->wide[lane]);
        for (const char *at = format; *at;) {
            if (*at == '%')
                at = print_conversion(&reader, at, out);
            else
                g_string_append_c(out, *at++);
        }
        if (warp->block->failed)
            return false;
        result_row(warp, step, 0)->narrow[lane] = reader.taken;
    }
    append_output(machine, machine->printed, out);
    return true;
}

// sources: the condition, the file, the line, the function
bool effect_assert(Warp *warp, const Step *step)
{
    const Launch *launch = warp->worker->launch;
    g_autoptr(GString) out = g_string_new(NULL);
    EACH_LANE (warp->active) {
        Reader reader = {warp, step, lane, 0, 0};
        g_autofree char *condition = read_text(&reader, source_row(warp, step, 0)->wide[lane]);
        g_autofree char *file = read_text(&reader, source_row(warp, step, 1)->wide[lane]);
        g_autofree char *function = read_text(&reader, source_row(warp, step, 3)->wide[lane]);
        Dim3 block = position_in(warp->block->index, launch->grid);
        Dim3 thread = position_in(warp->index * WARP_SIZE + lane, launch->block);
        g_string_append_printf(
            out, "%s:%u: %s: block: [%d,%d,%d], thread: [%d,%d,%d] Assertion `%s` failed.\n", file,
            source_row(warp, step, 2)->narrow[lane], function, (int)block.x, (int)block.y, (int)block.z,
            (int)thread.x, (int)thread.y, (int)thread.z, condition);
        report_incident(warp, step, lane,
                        (Incident){.kind = INCIDENT_ASSERT, .detail = g_intern_string(condition)});
    }
    append_output(launch->machine, launch->machine->failed_asserts, out);
    return false;
}
