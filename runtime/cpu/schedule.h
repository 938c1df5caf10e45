// When each operation would have run, had the host not done it on the spot. Work is done in the order that it
// is issued, with the host's clock stopped; its measured duration is then laid out by CUDA's rules for
// streams, and a call that waits moves the host's clock on to the end of what it waits for.
#pragma once

#include "runtime/ops/device.h"

// A kernel with fewer blocks than there are SMs needs no engine, and runs beside anything.
typedef enum { ENGINE_NONE, ENGINE_COMPUTE, ENGINE_TO_DEVICE, ENGINE_TO_HOST, ENGINE_COUNT } Engine;

// All times are milliseconds.
struct DeviceStream {
    bool nonblocking;
    double free_at;
};

typedef struct {
    double host_offset; // the host's clock less the real one
    DeviceStream legacy;
    double blocking_free_at, all_free_at; // the latest of such streams
    double engine_free_at[ENGINE_COUNT];
} Schedule;

double real_time(void);
// As g_get_monotonic_time, some milliseconds behind, but cheap enough to read for each block.
gint64 coarse_time(void);
// Lays out work that was done from `began` until now, and gives its end.
double schedule_work(Schedule *schedule, DeviceStream *stream, Engine engine, double began);
// Holds the stream until `time` at least, and gives when it goes on.
double schedule_mark(Schedule *schedule, DeviceStream *stream, double time);
void schedule_host_wait(Schedule *schedule, double time);
double schedule_stream_end(Schedule *schedule, DeviceStream *stream);
