#include "runtime/timing/instruments.h"

#include "runtime/results/poison.h"
#include "runtime/timing/statistics.h"
#include "runtime/timing/tape.h"

enum { THREADS = 256, SMALLEST_EXPANSE = 64 << 20, EXPANSE_IN_CACHES = 4, TRIES = 5 };

cudaError_t instruments_open(Instruments *instruments, Device *device, DeviceStream *stream, GBytes *cubin)
{
    static DeviceModule *module;
    *instruments = (Instruments){device, stream, .pair_ms = device->empty_pair_ms};
    cudaError_t status = module ? cudaSuccess : device->load_module(device, cubin, NULL, &module);
    if (status || (status = device->find_kernel(device, module, "read_all", &instruments->read_all)) ||
        (status = device->find_kernel(device, module, "multiply_add", &instruments->multiply_add)) ||
        (status = device->find_kernel(device, module, "spin", &instruments->spin)))
        return status;
    return device->find_kernel(device, module, "compare", &instruments->compare);
}

void instruments_close(Instruments *instruments)
{
    if (instruments->expanse)
        instruments->device->release(instruments->device, MEMORY_DEVICE, instruments->expanse);
    instruments->expanse = 0;
}

static int attribute(const Instruments *instruments, enum cudaDeviceAttr which)
{
    int value = 0;
    instruments->device->attribute(instruments->device, (int)which, &value);
    return value;
}

static DeviceLaunch filling_the_gpu(const Instruments *instruments, DeviceKernel *kernel, void **arguments)
{
    const Architecture *architecture = instruments->device->architecture;
    int64_t blocks = (int64_t)architecture->sm_count * (architecture->max_threads_per_sm / THREADS);
    return (DeviceLaunch){
        kernel, {blocks, 1, 1}, {THREADS, 1, 1}, .stream = instruments->stream, .arguments = arguments};
}

// 0 if it fails. `waited_ms` gets the median of what each try took beyond its own time.
static double shortest_ms(const Instruments *instruments, const DeviceLaunch *launch, double *waited_ms)
{
    g_autoptr(Tape) tape = tape_around(instruments->device, instruments->stream, launch, NULL);
    g_autoptr(GArray) waits = samples_new();
    double shortest = G_MAXDOUBLE;
    while (waits->len < TRIES) {
        gint64 began = g_get_monotonic_time();
        Take take;
        if (tape_play(tape, 0, 2, &take) != cudaSuccess)
            return 0;
        shortest = MIN(shortest, less_empty_pair(take.ms, instruments->pair_ms));
        g_array_append_vals(waits, &(double){(double)(g_get_monotonic_time() - began) / 1000 - take.ms}, 1);
    }
    if (waited_ms)
        *waited_ms = samples_median(waits, 0, waits->len);
    return shortest;
}

bool instruments_can_flush(Instruments *instruments)
{
    Device *device = instruments->device;
    if (instruments->expanse)
        return true;
    size_t bytes = (size_t)attribute(instruments, cudaDevAttrL2CacheSize) * EXPANSE_IN_CACHES;
    instruments->expanse_bytes = MAX(bytes, SMALLEST_EXPANSE);
    if (device->allocate(device, MEMORY_DEVICE, instruments->expanse_bytes, &instruments->expanse))
        instruments->expanse = 0;
    return instruments->expanse;
}

cudaError_t instruments_flush(Instruments *instruments)
{
    uint64_t count = instruments->expanse_bytes / 16;
    void *arguments[] = {&instruments->expanse, &count, &instruments->expanse};
    DeviceLaunch launch = filling_the_gpu(instruments, instruments->read_all, arguments);
    return instruments->device->launch(instruments->device, &launch);
}

Pulse instruments_pulse(Instruments *instruments)
{
    enum { CYCLES = 50000 };
    Pulse pulse = {.peak_mhz = attribute(instruments, cudaDevAttrClockRate) / 1000.0};
    instruments->pair_ms = empty_pair_ms(instruments->device, instruments->stream);
    // Two lengths, so that the launch's own time drops out.
    int64_t cycles = 0;
    DeviceLaunch launch = {instruments->spin, {1, 1, 1}, {1, 1, 1}, .arguments = (void *[]){&cycles}};
    double short_ms = shortest_ms(instruments, &launch, &pulse.waited_ms);
    cycles = CYCLES;
    double long_ms = shortest_ms(instruments, &launch, NULL);
    pulse.sm_mhz = long_ms > short_ms ? CYCLES / (long_ms - short_ms) / 1000 : 0;
    return pulse;
}

static double gflop_per_s(const Instruments *instruments, int rounds)
{
    enum { FLOPS_A_ROUND = 512 };
    void *arguments[] = {&rounds, &(float){0.5F}, &(Address){}};
    DeviceLaunch launch = filling_the_gpu(instruments, instruments->multiply_add, arguments);
    double ms = shortest_ms(instruments, &launch, NULL);
    return ms > 0 ? dim3_volume(launch.grid) * THREADS * rounds * FLOPS_A_ROUND / ms / 1e6 : 0;
}

void instruments_wake(Instruments *instruments)
{
    enum { MOST_PUSHES = 20, ROUNDS = 1000 };
    const double awake_share = 0.9, rise = 1.02;
    Pulse pulse = instruments_pulse(instruments);
    double before = 0;
    for (int push = 0;
         push < MOST_PUSHES && pulse.sm_mhz < pulse.peak_mhz * awake_share && pulse.sm_mhz > before * rise;
         push++) {
        before = pulse.sm_mhz;
        gflop_per_s(instruments, ROUNDS);
        pulse = instruments_pulse(instruments);
    }
}

Ceiling instruments_ceiling(Instruments *instruments)
{
    enum { ROUNDS = 128 };
    Ceiling ceiling = {.gflop_per_s = gflop_per_s(instruments, ROUNDS)};
    if (!instruments_can_flush(instruments))
        return ceiling;
    uint64_t count = instruments->expanse_bytes / 16;
    void *arguments[] = {&instruments->expanse, &count, &instruments->expanse};
    DeviceLaunch launch = filling_the_gpu(instruments, instruments->read_all, arguments);
    double ms = shortest_ms(instruments, &launch, NULL);
    ceiling.gb_per_s = ms > 0 ? (double)instruments->expanse_bytes / ms / 1e6 : 0;
    return ceiling;
}

cudaError_t instruments_compare(Instruments *instruments, Address before, Address after, size_t bytes,
                                Address verdict)
{
    void *arguments[] = {&before, &after, &bytes, &(uint32_t){POISON}, &verdict};
    DeviceLaunch launch = filling_the_gpu(instruments, instruments->compare, arguments);
    launch.grid.x = MIN(launch.grid.x, (int64_t)bytes / 4 / THREADS + 1);
    return instruments->device->launch(instruments->device, &launch);
}
