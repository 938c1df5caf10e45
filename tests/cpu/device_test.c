// The device interface around kernels: printing, memory, grids of every shape, and the order of streams.
#include <math.h>
#include <sys/resource.h>

#include "runtime/cpu/memory.h"
#include "runtime/cpu/schedule.h"
#include "tests/cpu/rig.h"
#include "tests/support/test.h"

#define KERNEL "extern \"C\" __global__ void "

TEST(printing, "/both/device/printf-formats-in-thread-order")
{
    if (!g_test_subprocess()) {
        g_test_trap_subprocess(NULL, 0, 0);
        g_test_trap_assert_passed();
        g_test_trap_assert_stdout("queued\n"
                                  "0|-0007|ff  |-5000000000|1.50|2.500000e+10|x|  ab|100%|65535|(nil)\n"
                                  "1|-0007|ff  |-5000000000|1.50|2.500000e+10|y|  ab|100%|65535|(nil)\n");
        return;
    }
    Rig *rig = rig_on_named(test_device());
    rig_load(rig,
             KERNEL
             "say() { printf(\"%u|%05d|%-4x|%lld|%.2f|%e|%c|%4.2s|100%%|%hu|%p\\n\", threadIdx.x, -7, 255,"
             " -5000000000ll, 1.5f, 2.5e10, 'x' + threadIdx.x, \"abc\", (short)-1, (void *)0); }",
             "");
    rig_launch(rig, "say", SHAPE(1, 2), NULL);
    g_print("queued\n");
    assert_success(rig->device->sync(rig->device));
}

TEST(shapes, "/both/device/every-thread-of-an-odd-grid-runs-once")
{
    Rig *rig = rig_on_named(test_device());
    rig_load(rig,
             "struct Step { char unused; short by[3]; };\n" KERNEL
             "count(char base, const __grid_constant__ Step step, int *seen) {\n"
             "  int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;\n"
             "  int thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;\n"
             "  seen[block * 105 + thread] += base + step.by[thread % 3];\n"
             "}",
             "");
    enum { THREADS = 105 * 17 * 11 * 3 };
    Address seen = rig_buffer(rig, "seen", THREADS, sizeof(int), NULL);
    short step[] = {0, 10, 20, 30};
    assert_success(
        RUN(rig, "count", ((Shape){.grid = {17, 11, 3}, .block = {7, 5, 3}}), &(char){-3}, step, &seen));
    g_autofree int *counts = rig_read(rig, seen, THREADS * sizeof(int));
    for (int i = 0; i < THREADS; i++)
        g_assert_cmpint(counts[i], ==, 7 + i % 3 * 10);
}

TEST(between_blocks, "/both/device/blocks-wait-for-each-other")
{
    Rig *rig = rig_on_named(test_device());
    rig_load(rig,
             KERNEL
             "relay(volatile int *turn) {\n"
             "  if (threadIdx.x == 0) { while (*turn != gridDim.x - 1 - blockIdx.x) {} *turn = *turn + 1; }\n"
             "}",
             "");
    Address turn = rig_buffer(rig, "turn", 1, sizeof(int), NULL);
    assert_success(RUN(rig, "relay", SHAPE(100, 64, .cooperative = true), &turn));
    g_assert_cmpuint(rig_word(rig, turn, 0), ==, 100);
}

TEST(many_flags, "/both/device/a-wait-may-scan-many-flags-or-pass-through-shared-memory")
{
    Rig *rig = rig_on_named(test_device());
    rig_load(
        rig,
        KERNEL
        "gather(volatile int *flags, int *done) {\n"
        "  __shared__ volatile int seen; seen = 0; __syncthreads();\n"
        "  flags[blockIdx.x] = 1;\n"
        "  if (threadIdx.x == 32) {\n"
        "    int sum;\n"
        "    do { sum = 0; for (int i = 0; i < gridDim.x; i++) sum += flags[i]; } while (sum < gridDim.x);\n"
        "    seen = sum;\n"
        "  }\n"
        "  if (threadIdx.x == 0) { while (!seen) {} atomicAdd(done, seen); }\n"
        "}",
        "");
    Address flags = rig_buffer(rig, "flags", 50, 4, NULL), done = rig_buffer(rig, "done", 1, 4, NULL);
    assert_success(RUN(rig, "gather", SHAPE(50, 64, .cooperative = true), &flags, &done));
    g_assert_cmpuint(rig_word(rig, done, 0), ==, 2500);
}

TEST(atomics_across_cores, "/both/device/atomics-lose-nothing-between-cores")
{
    g_setenv("WARPBOX_CPU_THREADS", "4", TRUE);
    Rig *rig = rig_on_named(test_device());
    rig_load(
        rig,
        KERNEL
        "tally(unsigned *bins, float *sum, unsigned *last) {\n"
        "  atomicAdd(&bins[threadIdx.x % 4], 1); atomicAdd(sum, 1.0f); atomicMax(&bins[4], blockIdx.x);\n"
        "  __threadfence(); __syncthreads();\n"
        "  if (threadIdx.x == 0 && atomicInc(&last[0], ~0u) == gridDim.x - 1) last[1] = ((volatile unsigned "
        "*)bins)[3];\n"
        "}",
        "");
    Address bins = rig_buffer(rig, "bins", 5, 4, NULL), sum = rig_buffer(rig, "sum", 1, 4, NULL);
    Address last = rig_buffer(rig, "last", 2, 4, NULL);
    assert_success(RUN(rig, "tally", SHAPE(4096, 128), &bins, &sum, &last));
    g_assert_cmpuint(rig_word(rig, bins, 0), ==, 4096U << 5);
    g_assert_cmpuint(rig_word(rig, bins, 4), ==, 4095);
    g_assert_cmpuint(rig_word(rig, last, 1), ==, 4096U << 5);
    g_autofree float *total = rig_read(rig, sum, sizeof(float));
    g_assert_cmpfloat(*total, ==, 4096 << 7);
}

TEST(sums_across_cores, "/both/device/atomic-sums-round-flush-and-wrap-term-by-term")
{
    g_setenv("WARPBOX_CPU_THREADS", "4", TRUE);
    Rig *rig = rig_on_named(test_device());
    rig_load(rig,
             KERNEL
             "sums(float *reals, int *wholes, long long *wide) {\n"
             "  int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
             "  atomicAdd(&reals[0], 1.0f); atomicAdd(&reals[1], 1e-40f); atomicAdd(&reals[2], 0x1p-120f);\n"
             "  atomicMin(&wholes[0], -i); atomicXor(&wholes[1], i + 1); atomicAdd(&wholes[2], -8193);\n"
             "  atomicAdd((unsigned long long *)wide, 1ll << 31);\n"
             "}",
             "");
    enum { THREADS = 1 << 19 };
    Address reals = rig_buffer(rig, "reals", 3, 4, (float[]){0x1p24F - 1000, 0, 0});
    Address wholes = rig_buffer(rig, "wholes", 3, 4, NULL), wide = rig_buffer(rig, "wide", 1, 8, NULL);
    assert_success(RUN(rig, "sums", SHAPE(THREADS / 128, 128), &reals, &wholes, &wide));
    g_autofree float *sums = rig_read(rig, reals, 3 * sizeof(float));
    g_assert_cmpfloat(sums[0], ==, 0x1p24F);
    g_assert_cmpfloat(sums[1], ==, 0);
    g_assert_cmpfloat(sums[2], ==, 0x1p-101F);
    g_assert_cmpint((int)rig_word(rig, wholes, 0), ==, 1 - THREADS);
    g_assert_cmpint((int)rig_word(rig, wholes, 1), ==, THREADS);
    g_assert_cmpint((int)rig_word(rig, wholes, 2), ==, -THREADS);
    g_assert_cmpuint(rig_word(rig, wide, 1), ==, THREADS / 2);
}

TEST(own_atomics, "/both/device/a-thread-sees-its-own-atomics-in-order")
{
    g_setenv("WARPBOX_CPU_THREADS", "4", TRUE);
    Rig *rig = rig_on_named(test_device());
    rig_load(rig,
             KERNEL "own(int *cells, int *same_cells, int *wrong) {\n"
                    "  int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
                    "  atomicAdd(&cells[i], 5); atomicMax(&cells[i], 7); atomicAdd(&cells[i], 1);\n"
                    "  if (same_cells[i] != 8) *wrong = 1;\n"
                    "  atomicAdd(&cells[i], 1); same_cells[i] = 3;\n"
                    "}",
             "");
    enum { THREADS = 1 << 19 };
    Address cells = rig_buffer(rig, "cells", THREADS, 4, NULL), wrong = rig_buffer(rig, "wrong", 1, 4, NULL);
    assert_success(RUN(rig, "own", SHAPE(THREADS / 128, 128), &cells, &cells, &wrong));
    g_assert_cmpuint(rig_word(rig, wrong, 0), ==, 0);
    g_autofree int *values = rig_read(rig, cells, THREADS * sizeof(int));
    for (int i = 0; i < THREADS; i++)
        g_assert_cmpint(values[i], ==, 3);
}

TEST(local_atomic, "/both/device/an-atomic-works-on-local-memory")
{
    Rig *rig = rig_on_named(test_device());
    rig_load(rig,
             KERNEL "own(unsigned long long *x) { unsigned long long cell = ~0u, *p = &cell; asm "
                    "volatile(\"mov.b64 %0, %0;\" : \"+l\"(p));"
                    " atomicAdd(p, threadIdx.x); x[threadIdx.x] = *p; }",
             "");
    Address x = rig_buffer(rig, "x", 4, 8, NULL);
    assert_success(RUN(rig, "own", SHAPE(1, 4), &x));
    g_autofree uint64_t *sums = rig_read(rig, x, 4 * sizeof *sums);
    g_assert_cmphex(sums[3], ==, 0x100000002);
}

TEST(kinds_of_memory, "/both/device/kernels-use-pinned-managed-and-constant-memory")
{
    Rig *rig = rig_on_named(test_device());
    Device *device = rig->device;
    rig_load(rig,
             "__constant__ int scale; __managed__ int offset = 5;\n" KERNEL
             "set(int *to) { *to = 3; }\n" KERNEL
             "use(int *from, int *to) { *to = *from * scale + offset++; }",
             "");
    Address pinned, managed, scale, offset;
    size_t bytes;
    assert_success(device->allocate(device, MEMORY_PINNED, sizeof(int), &pinned));
    assert_success(device->allocate(device, MEMORY_MANAGED, sizeof(int), &managed));
    assert_success(device->find_variable(device, rig->module, "scale", &scale, &bytes));
    assert_success(device->find_variable(device, rig->module, "offset", &offset, &bytes));
    g_assert_cmpint(device->find_variable(device, rig->module, "none", &(Address){}, &bytes), ==,
                    cudaErrorSymbolNotFound);
    *(int *)pinned = 7;
    assert_success(RUN(rig, "set", SHAPE(1, 1), &scale));
    assert_success(RUN(rig, "use", SHAPE(1, 1), &pinned, &managed));
    g_assert_cmpint(*(int *)managed, ==, 26);
    g_assert_cmpint(*(int *)offset, ==, 6);
}

TEST(stale_memory, "/both/device/memory-allocated-again-keeps-its-contents")
{
    Rig *rig = rig_on_named(test_device());
    Device *device = rig->device;
    Address again;
    device->release(device, MEMORY_DEVICE, rig_buffer(rig, "old", 1, sizeof(int), &(int){42}));
    assert_success(device->allocate(device, MEMORY_DEVICE, sizeof(int), &again));
    g_assert_cmpuint(rig_word(rig, again, 0), ==, 42);
    g_assert_cmpint(device->allocate(device, MEMORY_DEVICE, (size_t)1 << 45, &again), ==,
                    cudaErrorMemoryAllocation);
}

TEST(addresses_go_round, "/cpu/device/addresses-go-round-past-what-still-lives")
{
    Memory memory = memory_open(SIZE_MAX);
    memory.quarantines = true;
    const Allocation *kept = memory_allocate(&memory, MEMORY_DEVICE, 1);
    int laps = 0;
    for (Address last = kept->address; laps < 2;) {
        const Allocation *next = memory_allocate(&memory, MEMORY_DEVICE, 4 << 20);
        g_assert_cmphex(next->address, >, kept->address + OVERRUN_REACH);
        g_assert_cmphex(next->address, !=, last);
        g_assert_true(memory_on_host(&memory, next->address, next->bytes) == next->host);
        laps += next->address < last;
        last = next->address;
        memory_release(&memory, last);
        memory.device_end += UINT64_C(1) << 36; // as if many more had come and gone
    }
}

TEST(full_heap, "/cpu/device/a-full-heap-refuses-until-something-is-freed")
{
    Rig *rig = rig_on_cpu(NULL);
    rig_load(
        rig,
        KERNEL
        "take(void **last, int *got) { if (void *p = malloc(16)) *last = p, atomicAdd(got, 1); }\n" KERNEL
        "give(void **last) { free(*last); }",
        "");
    Address last = rig_buffer(rig, "last", 1, 8, NULL), got = rig_buffer(rig, "got", 1, 4, NULL);
    for (uint32_t round = 0; round < 2; round++) {
        assert_success(RUN(rig, "take", SHAPE(4096, 256), &last, &got));
        g_assert_cmpuint(rig_word(rig, got, 0), ==, (8 << 20) / 16 + round);
        assert_success(RUN(rig, "give", SHAPE(1, 1), &last));
    }
}

TEST(array_round_trip, "/both/device/part-of-an-array-is-copied-in-and-out")
{
    Device *device = rig_on_named(test_device())->device;
    struct cudaChannelFormatDesc bytes = {8, 0, 0, 0, cudaChannelFormatKindUnsigned},
                                 three = {8, 8, 8, 0, bytes.f};
    cudaArray_t array;
    g_assert_cmpint(device->create_array(device, &three, 4, 3, &array), ==,
                    cudaErrorInvalidChannelDescriptor);
    assert_success(device->create_array(device, &bytes, 4, 3, &array));
    char part[] = "......";
    ArrayCopy in = {array,      true, .memory = (Address) "abcdefghijkl", .pitch = 4, .width_bytes = 4,
                    .height = 3};
    ArrayCopy out = {array, false, 1, 1, (Address)part, .pitch = 3, .width_bytes = 2, .height = 2};
    assert_success(device->copy_array(device, &in));
    assert_success(device->copy_array(device, &out));
    g_assert_cmpstr(part, ==, "fg.jk.");
    out.y = 2;
    g_assert_cmpint(device->copy_array(device, &out), ==, cudaErrorInvalidValue);
    device->destroy_array(device, array);
}

static long peak_kib(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

TEST(large_grid, "/cpu/device/memory-does-not-grow-with-the-grid")
{
    g_setenv("WARPBOX_CPU_THREADS", "2", TRUE);
    Rig *rig = rig_on_cpu(NULL);
    rig_load(rig,
             KERNEL
             "last(unsigned *x) { extern __shared__ int s[]; s[threadIdx.x] = blockIdx.x; __syncthreads();"
             " if (blockIdx.x == gridDim.x - 1) *x = s[0]; }",
             "");
    Address x = rig_buffer(rig, "x", 1, sizeof(int), NULL);
    long before = peak_kib();
    assert_success(RUN(rig, "last", SHAPE(300000, 64, .shared = 40000), &x));
    g_assert_cmpuint(rig_word(rig, x, 0), ==, 299999);
    g_assert_cmpint(peak_kib() - before, <, 16 << 10);
}

TEST(progress, "/cpu/device/a-long-launch-reports-progress")
{
    Rig *rig = rig_on_cpu(NULL);
    rig_load(rig, KERNEL "wait(volatile int *reports) { while (!*reports) {} }", "");
    Address reports;
    assert_success(rig->device->allocate(rig->device, MEMORY_PINNED, sizeof(int), &reports));
    rig->progress_reports = (int *)reports;
    assert_success(RUN(rig, "wait", SHAPE(3, 32), &reports));
    g_assert_cmpint(*rig->progress_reports, >, 0);
}

TEST(not_ptx, "/cpu/device/text-that-is-cut-short-does-no-harm")
{
    static const char whole[] = ".version 8.0\n.target sm_90\n.global .u64 p = generic(p)+8;\n"
                                ".entry k(.param .u64 a) { .reg .b64 %rd<2>; ld.param.u64 %rd1, [a]; bra L;\n"
                                "L: st.u64 [%rd1], 7; ret; }";
    Rig *rig = rig_on_cpu(NULL);
    Address x = rig_buffer(rig, "x", 1, sizeof(uint64_t), NULL);
    for (size_t length = 0; length < sizeof whole; length++) {
        g_autoptr(GBytes) text = g_bytes_new_take(g_strndup(whole, length), length + 1);
        DeviceKernel *kernel;
        if (rig->device->load_module(rig->device, NULL, text, &rig->module) == cudaSuccess)
            rig->device->find_kernel(rig->device, rig->module, "k", &kernel);
    }
    assert_success(RUN(rig, "k", SHAPE(1, 1), &x));
    g_assert_cmpuint(rig_word(rig, x, 0), ==, 7);
}

// Work that takes hours by the schedule's count, so that the test's own time rounds to nothing.
#define HOUR 3.6e6

static long ends_at(Schedule *schedule, double start, DeviceStream *stream, Engine engine)
{
    schedule->host_offset += HOUR; // the hour that passes while the work is done
    return lround((schedule_work(schedule, stream, engine, real_time() - HOUR) - start) / HOUR);
}

TEST(stream_rules, "/cpu/device/work-is-laid-out-by-the-rules-for-streams")
{
    Schedule schedule = {};
    DeviceStream a = {}, b = {}, apart = {.nonblocking = true};
    double start = real_time();
    g_assert_cmpint(ends_at(&schedule, start, &a, ENGINE_TO_DEVICE), ==, 1);
    g_assert_cmpint(ends_at(&schedule, start, &b, ENGINE_TO_DEVICE), ==, 2); // one engine each way
    g_assert_cmpint(ends_at(&schedule, start, &a, ENGINE_COMPUTE), ==, 2);   // beside b's copy
    g_assert_cmpint(ends_at(&schedule, start, NULL, ENGINE_NONE), ==, 3);    // after both
    g_assert_cmpint(ends_at(&schedule, start, &b, ENGINE_NONE), ==, 4);      // after the default stream
    g_assert_cmpint(ends_at(&schedule, start, &apart, ENGINE_TO_HOST), ==, 1);
    schedule_mark(&schedule, &apart, schedule_mark(&schedule, &b, 0));
    g_assert_cmpint(ends_at(&schedule, start, &apart, ENGINE_NONE), ==, 5); // after b's event
    schedule_host_wait(&schedule, schedule.all_free_at + HOUR);
    g_assert_cmpint(ends_at(&schedule, start, &a, ENGINE_NONE), ==, 7); // not before the host issues it
}
