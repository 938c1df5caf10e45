#include "runtime/cpu/schedule.h"

#include <time.h>

double real_time(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

gint64 coarse_time(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    return now.tv_sec * G_USEC_PER_SEC + now.tv_nsec / 1000;
}

// The legacy default stream waits for all blocking streams, and they for it.
double schedule_stream_end(Schedule *schedule, DeviceStream *stream)
{
    if (!stream)
        return schedule->blocking_free_at;
    return stream->nonblocking ? stream->free_at : MAX(stream->free_at, schedule->legacy.free_at);
}

static double occupy(Schedule *schedule, DeviceStream *stream, double earliest, double duration)
{
    double queued_until = schedule_stream_end(schedule, stream), end = MAX(earliest, queued_until) + duration;
    stream = stream ? stream : &schedule->legacy;
    stream->free_at = end;
    if (!stream->nonblocking)
        schedule->blocking_free_at = MAX(schedule->blocking_free_at, end);
    schedule->all_free_at = MAX(schedule->all_free_at, end);
    return end;
}

double schedule_work(Schedule *schedule, DeviceStream *stream, Engine engine, double began)
{
    double issued = began + schedule->host_offset, duration = real_time() - began;
    schedule->host_offset -= duration;
    double end = occupy(schedule, stream, MAX(issued, schedule->engine_free_at[engine]), duration);
    if (engine != ENGINE_NONE)
        schedule->engine_free_at[engine] = end;
    return end;
}

double schedule_mark(Schedule *schedule, DeviceStream *stream, double time)
{
    double now = real_time() + schedule->host_offset;
    return occupy(schedule, stream, MAX(now, time), 0);
}

void schedule_host_wait(Schedule *schedule, double time)
{
    double needed = time - real_time();
    schedule->host_offset = MAX(schedule->host_offset, needed);
}
