#include "runtime/timing/snapshot.h"

#include <unistd.h>

// Few sizes, so that the device's pool has the next one's.
enum { ALIGNMENT = 256, SIZE_STEP = 2 << 20 };

typedef struct {
    Region region;
    size_t offset;
    bool is_left_out;
} Saved;

struct Snapshot {
    Instruments *instruments;
    GArray *saved;
    Address memory;
    bool is_on_host;
};

static size_t round_up(size_t bytes, size_t step)
{
    return (bytes + step - 1) / step * step;
}

static cudaError_t copy_all(const Snapshot *snapshot, bool back)
{
    Device *device = snapshot->instruments->device;
    cudaError_t status = cudaSuccess;
    for (guint i = 0; i < snapshot->saved->len && status == cudaSuccess; i++) {
        const Saved *saved = &g_array_index(snapshot->saved, Saved, i);
        Address copy = snapshot->memory + saved->offset, original = saved->region.address;
        if (!saved->is_left_out)
            status = device->copy(device, back ? original : copy, back ? copy : original, saved->region.bytes,
                                  snapshot->instruments->stream, true);
    }
    return status;
}

Snapshot *snapshot_take(Instruments *instruments, const GArray *regions)
{
    Device *device = instruments->device;
    g_autoptr(Snapshot) snapshot = g_new(Snapshot, 1);
    *snapshot = (Snapshot){instruments, .saved = g_array_new(FALSE, FALSE, sizeof(Saved))};
    size_t bytes = 0;
    for (guint i = 0; i < regions->len; i++) {
        Saved saved = {g_array_index(regions, Region, i), .offset = bytes};
        g_array_append_val(snapshot->saved, saved);
        bytes += round_up(saved.region.bytes, ALIGNMENT);
    }
    bytes = round_up(bytes + 1, SIZE_STEP);
    snapshot->is_on_host = device->allocate(device, MEMORY_DEVICE, bytes, &snapshot->memory) != cudaSuccess;
    // Linux grants more than it has, and up to three of these are alive at once.
    size_t host_room = (size_t)(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 8);
    if (snapshot->is_on_host)
        snapshot->memory = bytes <= host_room ? (Address)g_try_malloc(bytes) : 0;
    bool taken = snapshot->memory && copy_all(snapshot, false) == cudaSuccess &&
                 device->sync_stream(device, instruments->stream) == cudaSuccess;
    return taken ? g_steal_pointer(&snapshot) : NULL;
}

void snapshot_free(Snapshot *snapshot)
{
    if (snapshot->is_on_host)
        g_free((void *)snapshot->memory);
    else
        snapshot->instruments->device->release(snapshot->instruments->device, MEMORY_DEVICE,
                                               snapshot->memory);
    g_array_unref(snapshot->saved);
    g_free(snapshot);
}

cudaError_t snapshot_narrow(Snapshot *snapshot, const Snapshot *after)
{
    typedef struct {
        uint32_t differs, was_written;
    } Verdict;
    Device *device = snapshot->instruments->device;
    DeviceStream *stream = snapshot->instruments->stream;
    guint count = snapshot->saved->len;
    for (guint i = 0; i < count; i++)
        g_array_index(snapshot->saved, Saved, i).is_left_out = false;
    Address on_device;
    if (!count || snapshot->is_on_host || after->is_on_host ||
        device->allocate(device, MEMORY_DEVICE, count * sizeof(Verdict), &on_device) != cudaSuccess)
        return cudaSuccess;
    cudaError_t status = device->fill(device, on_device, 0, 1, count * sizeof(Verdict), stream);
    // Both list their regions in one order, and the later may have more.
    for (guint i = 0, k = 0; i < count && k < after->saved->len && status == cudaSuccess; k++) {
        const Saved *old = &g_array_index(snapshot->saved, Saved, i);
        const Saved *new = &g_array_index(after->saved, Saved, k);
        if (old->region.address == new->region.address)
            status = instruments_compare(snapshot->instruments, snapshot->memory + old->offset,
                                         after->memory + new->offset, old->region.bytes,
                                         on_device + i++ * sizeof(Verdict));
    }
    g_autofree Verdict *verdicts = g_new0(Verdict, count);
    if (!status &&
        !(status = device->copy(device, (Address)verdicts, on_device, count * sizeof(Verdict), stream, true)))
        status = device->sync_stream(device, stream);
    for (guint i = 0; i < count; i++)
        g_array_index(snapshot->saved, Saved, i).is_left_out =
            !verdicts[i].differs || !verdicts[i].was_written;
    device->release(device, MEMORY_DEVICE, on_device);
    return status;
}

cudaError_t snapshot_restore(const Snapshot *snapshot)
{
    return copy_all(snapshot, true);
}
