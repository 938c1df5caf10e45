#include "runtime/timing/tape.h"

#include "runtime/timing/statistics.h"

// The driver's queue takes about a thousand, and then the host waits.
enum { MOST_HELD_COMMANDS = 256, EMPTY_PAIRS = 15 };

typedef enum { DO_LAUNCH, DO_COPY, DO_FILL, DO_RECORD, DO_WAIT, DO_SYNC } CommandKind;

typedef struct {
    CommandKind kind;
    DeviceStream *stream;
    bool may_wait, for_all;
    const void *name;   // of a record
    DeviceEvent *event; // a record's own, or the one waited for
    DeviceLaunch launch;
    RowsCopy copy; // a fill has `to` and `bytes`
    uint32_t value;
    int width;
} Command;

struct Tape {
    Device *device;
    GArray *commands;
    GPtrArray *owned; // arguments, and stand-ins for host memory
};

static Command *command_at(const Tape *tape, int place)
{
    return &g_array_index(tape->commands, Command, place);
}

static void add(Tape *tape, Command command)
{
    g_array_append_val(tape->commands, command);
}

static void *own(Tape *tape, void *memory)
{
    g_ptr_array_add(tape->owned, memory);
    return memory;
}

Tape *tape_new(Device *device)
{
    Tape tape = {device, g_array_new(FALSE, FALSE, sizeof(Command)), g_ptr_array_new_with_free_func(g_free)};
    return g_memdup2(&tape, sizeof tape);
}

void tape_free(Tape *tape)
{
    for (int place = 0; place < (int)tape_length(tape); place++)
        if (command_at(tape, place)->kind == DO_RECORD && command_at(tape, place)->event)
            tape->device->destroy_event(tape->device, command_at(tape, place)->event);
    g_array_unref(tape->commands);
    g_ptr_array_unref(tape->owned);
    g_free(tape);
}

guint tape_length(const Tape *tape)
{
    return tape->commands->len;
}

void tape_add_launch(Tape *tape, const DeviceLaunch *launch, const GArray *sizes)
{
    Command command = {DO_LAUNCH, launch->stream, .launch = *launch};
    if (sizes)
        command.launch.arguments = own(tape, g_new0(void *, sizes->len + 1));
    for (guint i = 0; sizes && i < sizes->len; i++)
        command.launch.arguments[i] =
            own(tape, g_memdup2(launch->arguments[i], (size_t)g_array_index(sizes, double, i)));
    add(tape, command);
}

bool tape_add_copy(Tape *tape, RowsCopy copy, bool to_is_foreign, bool from_is_foreign, bool may_wait)
{
    size_t to_span = (copy.rows - 1) * copy.to_pitch + copy.bytes;
    size_t from_span = (copy.rows - 1) * copy.from_pitch + copy.bytes;
    if (to_is_foreign && !(copy.to = (Address)own(tape, g_try_malloc(to_span))))
        return false;
    if (from_is_foreign) {
        void *stand_in = own(tape, g_try_malloc(from_span));
        if (!stand_in)
            return false;
        copy.from = (Address)memcpy(stand_in, (void *)copy.from, from_span);
    }
    add(tape, (Command){DO_COPY, copy.stream, may_wait, .copy = copy});
    return true;
}

void tape_add_fill(Tape *tape, Address to, uint32_t value, int width, size_t count, DeviceStream *stream)
{
    add(tape, (Command){DO_FILL, stream, .copy = {.to = to, .bytes = count}, .value = value, .width = width});
}

void tape_add_record(Tape *tape, const void *event, DeviceStream *stream)
{
    Command command = {DO_RECORD, stream, .name = event};
    tape->device->create_event(tape->device, &command.event);
    add(tape, command);
}

int tape_find(const Tape *tape, const void *event)
{
    int place = (int)tape_length(tape) - 1;
    while (place >= 0 && command_at(tape, place)->name != event)
        place--;
    return place;
}

// What was recorded before the tape began has long been reached when it is played.
void tape_add_wait(Tape *tape, const void *event, DeviceStream *stream)
{
    int place = tape_find(tape, event);
    if (place >= 0)
        add(tape, (Command){DO_WAIT, stream, .event = command_at(tape, place)->event});
}

void tape_add_sync(Tape *tape, const void *event, DeviceStream *stream, bool for_all)
{
    int place = event ? tape_find(tape, event) : -1;
    if (!event || place >= 0)
        add(tape, (Command){DO_SYNC, stream, true, for_all,
                            .event = event ? command_at(tape, place)->event : NULL});
}

Tape *tape_around(Device *device, DeviceStream *stream, const DeviceLaunch *launch, const GArray *sizes)
{
    Tape *tape = tape_new(device);
    tape_add_record(tape, tape, stream);
    if (launch) {
        DeviceLaunch moved = *launch;
        moved.stream = stream;
        tape_add_launch(tape, &moved, sizes);
    }
    tape_add_record(tape, tape, stream);
    return tape;
}

static cudaError_t perform(Device *device, const Command *command)
{
    const RowsCopy *copy = &command->copy;
    switch (command->kind) {
    case DO_LAUNCH: return device->launch(device, &command->launch);
    case DO_COPY:
        return copy->rows == 1
                   ? device->copy(device, copy->to, copy->from, copy->bytes, copy->stream, copy->async)
                   : device->copy_rows(device, copy);
    case DO_FILL:
        return device->fill(device, copy->to, command->value, command->width, copy->bytes, command->stream);
    case DO_RECORD: return device->record(device, command->event, command->stream);
    case DO_WAIT: return device->wait(device, command->stream, command->event);
    default:
        return command->event     ? device->sync_event(device, command->event)
               : command->for_all ? device->sync(device)
                                  : device->sync_stream(device, command->stream);
    }
}

static cudaError_t perform_all(const Tape *tape, int first, int end)
{
    cudaError_t status = cudaSuccess;
    for (int place = first; place < end && status == cudaSuccess; place++)
        status = perform(tape->device, command_at(tape, place));
    return status;
}

// All wait for the host and none for another, so their order among themselves stays as it was.
static bool hold_streams(const Tape *tape, int first, int end)
{
    bool held = tape->device->hold != NULL;
    for (int place = first; held && place < end; place++) {
        int earliest = first;
        while (command_at(tape, earliest)->stream != command_at(tape, place)->stream)
            earliest++;
        held = earliest < place || tape->device->hold(tape->device, command_at(tape, place)->stream);
    }
    return held;
}

cudaError_t tape_play(Tape *tape, int from, int to, Take *take)
{
    Device *device = tape->device;
    cudaError_t status = perform_all(tape, 0, from);
    if (status || (status = device->sync(device)))
        return status;
    int held_end = from;
    while (held_end <= to && held_end - from < MOST_HELD_COMMANDS && !command_at(tape, held_end)->may_wait)
        held_end++;
    bool held = hold_streams(tape, from, held_end);
    status = perform_all(tape, from, held_end);
    take->was_held = device->hold && device->let_go(device) && held;
    if (status || (status = perform_all(tape, held_end, to + 1)) || (status = device->sync(device)))
        return status;
    return device->elapsed(device, command_at(tape, from)->event, command_at(tape, to)->event, &take->ms);
}

double empty_pair_ms(Device *device, DeviceStream *stream)
{
    g_autoptr(Tape) tape = tape_around(device, stream, NULL, NULL);
    g_autoptr(GArray) samples = samples_new();
    Take take;
    while (samples->len < EMPTY_PAIRS && tape_play(tape, 0, 1, &take) == cudaSuccess && take.was_held)
        g_array_append_val(samples, take.ms);
    return samples->len ? samples_median(samples, 0, samples->len) : 0;
}

// At other clocks the pair takes another time, and no work takes none.
double less_empty_pair(double ms, double pair_ms)
{
    return MAX(ms - pair_ms, ms / 4);
}
