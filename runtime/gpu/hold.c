// A held stream waits until a word of pinned memory reaches the hold's ticket. Any driver call may turn out
// to wait for that stream, so a thread that never calls the driver lets go of a hold that has lasted too
// long.
#include "runtime/gpu/hold.h"

#include "runtime/gpu/driver.h"

enum { PATIENCE_MICROSECONDS = 10000, WATCH_MICROSECONDS = 100000 };

static struct {
    GMutex lock;
    GCond wake;
    int *gate;
    guint ticket;
    gint64 since;
    bool is_held, was_forced, is_watched;
} holds;

static void *watch(void *)
{
    for (;;) {
        g_mutex_lock(&holds.lock);
        gint64 age = g_get_monotonic_time() - holds.since;
        if (holds.is_held && age > PATIENCE_MICROSECONDS) {
            g_atomic_int_set(holds.gate, (int)holds.ticket);
            holds.was_forced = true;
        }
        // It stays awake between holds that come close together, as waking it would slow each of them.
        holds.is_watched = age < WATCH_MICROSECONDS;
        while (!holds.is_watched)
            g_cond_wait(&holds.wake, &holds.lock);
        g_mutex_unlock(&holds.lock);
        g_usleep(PATIENCE_MICROSECONDS);
    }
    return NULL;
}

static bool hold(SELF, DeviceStream *stream)
{
    g_mutex_lock(&holds.lock);
    if (!holds.is_held) {
        holds.ticket++;
        holds.since = g_get_monotonic_time();
        holds.is_held = true;
        holds.was_forced = false;
    }
    if (!holds.is_watched)
        g_cond_signal(&holds.wake);
    holds.is_watched = true;
    g_mutex_unlock(&holds.lock);
    return driver.cuStreamWaitValue32((CUstream)stream, (CUdeviceptr)holds.gate, holds.ticket,
                                      CU_STREAM_WAIT_VALUE_GEQ) == CUDA_SUCCESS;
}

static bool let_go(SELF)
{
    g_mutex_lock(&holds.lock);
    g_atomic_int_set(holds.gate, (int)holds.ticket);
    bool lasted = holds.is_held && !holds.was_forced;
    holds.is_held = false;
    g_mutex_unlock(&holds.lock);
    return lasted;
}

void gpu_add_holds(Device *device)
{
    Address gate;
    if (device->allocate(device, MEMORY_PINNED, sizeof *holds.gate, &gate) != cudaSuccess)
        return;
    holds.gate = (int *)gate;
    *holds.gate = 0;
    g_thread_unref(g_thread_new("holds", watch, NULL));
    device->hold = hold;
    device->let_go = let_go;
}
