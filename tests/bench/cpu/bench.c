// Times the CPU device beside a plain C loop and Oclgrind, and checks its answers against the loop's.
// A time is the least of some runs, from the launch to its end. Oclgrind's is that of its process, less that
// of a process that runs one block. It uses all cores, and is set against the CPU device on all cores.
#include <math.h>
#include <stdio.h>

#include "runtime/cpu/schedule.h"
#include "tests/bench/cpu/loops.h"
#include "tests/bench/cpu/oclgrind.h"
#include "tests/cpu/rig.h"

enum { RUNS = 9, LEAST_MILLISECONDS = 400, BLOCK = 256 };

typedef struct {
    const char *kernel;
    Loop *loop;
    int n;
    int goal; // times faster than Oclgrind; 0 if it is not run there
    Shape shape;
} Workload;

// clang-format off
#define COVERING(threads) {.grid = {(threads) / BLOCK, 1, 1}, .block = {BLOCK, 1, 1}}
static const Workload workloads[] = {
    {"saxpy",            saxpy,            ELEMENTS, 50,  COVERING(ELEMENTS)},
    {"tiled_product",    tiled_product,    256,      100, {.grid = {16, 16, 1}, .block = {16, 16, 1}}},
    {"tiled_product",    tiled_product,    512,      0,   {.grid = {32, 32, 1}, .block = {16, 16, 1}}},
    {"collatz",          collatz,          1 << 16,  0,   COVERING(1 << 16)},
    {"insertion_sort",   insertion_sort,   1 << 16,  0,   COVERING(1 << 16)},
    {"global_histogram", histogram,        ELEMENTS, 0,   COVERING(ELEMENTS)},
    {"shared_histogram", histogram,        ELEMENTS, 0,   COVERING(1 << 15)},
    {"shuffle_scan",     shuffle_scan,     ELEMENTS, 0,   COVERING(ELEMENTS)},
    {"tree_sum",         tree_sum,         ELEMENTS, 0,   COVERING(ELEMENTS)},
    {"double_potential", double_potential, 1 << 13,  0,   COVERING(1 << 13)},
    {"library_calls",    library_calls,    ELEMENTS, 0,   COVERING(ELEMENTS)},
};
// clang-format on

static float in[ELEMENTS], wanted[ELEMENTS];

static double time_loop(const Workload *workload)
{
    double least = INFINITY;
    for (int run = 0; run < RUNS; run++) {
        memset(wanted, 0, sizeof wanted);
        double start = real_time();
        workload->loop(in, wanted, workload->n);
        least = fmin(least, real_time() - start);
    }
    return least;
}

static double time_device(Rig *rig, const Workload *workload)
{
    Address from = rig_buffer(rig, "in", ELEMENTS, sizeof(float), in);
    Address to = rig_buffer(rig, "out", ELEMENTS, sizeof(float), NULL);
    // A short kernel runs for long enough to outlast whatever else may briefly take a core.
    double least = INFINITY, until = real_time() + LEAST_MILLISECONDS;
    for (int run = 0; run < RUNS || real_time() < until; run++) {
        assert_success(rig->device->fill(rig->device, to, 0, 1, sizeof wanted, NULL));
        double start = real_time();
        assert_success(RUN(rig, workload->kernel, workload->shape, &from, &to, (void *)&workload->n));
        least = fmin(least, real_time() - start);
    }
    g_autofree float *got = rig_read(rig, to, sizeof wanted);
    for (int i = 0; i < ELEMENTS; i++)
        g_assert_cmpfloat_with_epsilon(got[i], wanted[i], 1e-4 * (wanted[i] + 1));
    return least;
}

static bool print_comparison(const Workload *workload, double ours)
{
    double theirs =
        time_oclgrind(workload->kernel, workload->n, workload->shape.grid, workload->shape.block, false) -
        time_oclgrind(workload->kernel, workload->n, (Dim3){1, 1, 1}, workload->shape.block, false);
    if (isnan(theirs)) {
        printf("  not compared: install oclgrind");
        return true;
    }
    bool met = theirs / ours >= workload->goal;
    printf(" %9.0f %6.0fx (goal %dx%s)", theirs, theirs / ours, workload->goal, met ? "" : ", missed");
    return met;
}

int main(int count, char **arguments)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < ELEMENTS; i++)
        in[i] = (float)g_rand_int_range(random, 0, 1 << 24) * 0x1p-24F;
    Rig *rigs[2] = {rig_on_cpu(NULL)};
    g_setenv("WARPBOX_CPU_THREADS", "1", TRUE);
    rigs[1] = rig_on_cpu(NULL);
    rig_load_file(rigs, 2, "tests/bench/cpu/kernels.cu", "");
    printf("%-17s %7s %8s %8s %7s %9s %7s %9s\n", "CPU time, ms", "n", "C loop", "one core", "to loop",
           "all cores", "gain", "Oclgrind");
    bool met = true;
    for (const Workload *workload = workloads; workload < workloads + G_N_ELEMENTS(workloads); workload++) {
        if (count > 1 && !g_regex_match_simple(arguments[1], workload->kernel, 0, 0))
            continue;
        double loop = time_loop(workload), alone = time_device(rigs[1], workload),
               together = time_device(rigs[0], workload);
        printf("%-17s %7d %8.2f %8.2f %6.1fx %9.2f %6.1fx", workload->kernel, workload->n, loop, alone,
               alone / loop, together, alone / together);
        if (workload->goal)
            met &= print_comparison(workload, together);
        printf("\n");
    }
    return !met;
}
