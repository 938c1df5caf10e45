// Work as it was given to a device, kept so that it can be done again and timed.
#pragma once

#include "runtime/ops/device.h"

typedef struct Tape Tape;

Tape *tape_new(Device *device);
void tape_free(Tape *tape);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tape, tape_free)

guint tape_length(const Tape *tape);
// `sizes` are the arguments', as doubles.
void tape_add_launch(Tape *tape, const DeviceLaunch *launch, const GArray *sizes);
// A side that is foreign is host memory that may be gone by the replay, so the tape uses its own in its
// place. Returns false if there is no room for that.
bool tape_add_copy(Tape *tape, RowsCopy copy, bool to_is_foreign, bool from_is_foreign, bool may_wait);
void tape_add_fill(Tape *tape, Address to, uint32_t value, int width, size_t count, DeviceStream *stream);
// `event` only names the record: the tape has events of its own.
void tape_add_record(Tape *tape, const void *event, DeviceStream *stream);
void tape_add_wait(Tape *tape, const void *event, DeviceStream *stream);
// The host waits: for the event if there is one, else for the stream, or with `for_all` for the device.
void tape_add_sync(Tape *tape, const void *event, DeviceStream *stream, bool for_all);
// The place of the event's last record, or -1.
int tape_find(const Tape *tape, const void *event);

// Two records, at 0 and at the end, with the launch between them if there is one.
Tape *tape_around(Device *device, DeviceStream *stream, const DeviceLaunch *launch, const GArray *sizes);

typedef struct {
    double ms;     // between the two records, as the events give it
    bool was_held; // the host's pace is not in it, up to the first call that waits
} Take;

// Plays the tape from its start to the record at `to`. The device is idle afterwards.
cudaError_t tape_play(Tape *tape, int from, int to, Take *take);

// What two events take with nothing between them; 0 if streams cannot be held.
double empty_pair_ms(Device *device, DeviceStream *stream);
double less_empty_pair(double ms, double pair_ms);
