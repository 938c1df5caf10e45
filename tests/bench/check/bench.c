// Times `warpbox check` beside Oclgrind with its checkers, each as a whole process with its compiles, and
// measures the memory that a check takes. Ours is the median of some runs, each on a text that no cache has.
#include <glib/gstdio.h>
#include <math.h>
#include <stdio.h>
#include <sys/resource.h>

#include "runtime/cpu/schedule.h"
#include "tests/bench/cpu/oclgrind.h"

enum { RUNS = 5, LARGE = 1 << 25, MEMORY_GOAL = 8 };

typedef struct {
    const char *kernel;
    int n, goal; // times faster
    Dim3 grid, block;
} Workload;

static const Workload workloads[] = {
    {"saxpy", ELEMENTS, 10, {ELEMENTS / 256, 1, 1}, {256, 1, 1}},
    {"tiled_product", 256, 30, {16, 16, 1}, {16, 16, 1}},
};

// The one kernel, from the file that the CPU device is timed on.
static char *source_of(const Workload *workload, int elements)
{
    g_autofree char *all = NULL;
    g_assert_true(g_file_get_contents("tests/bench/cpu/kernels.cu", &all, NULL, NULL));
    g_autofree char *head = g_strdup_printf("\nKERNEL(%s)", workload->kernel);
    const char *body = strstr(all, head) + strlen(head), *end = strstr(body, "\n}\n");
    return g_strdup_printf("//@ buffer float in[%d] = 1\n//@ buffer float out[%d] = 0\n"
                           "//@ launch k<<<dim3(%d, %d), dim3(%d, %d)>>>(in, out, %d)\n"
                           "#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)\n"
                           "__global__ void k(const float *in, float *out, int n)%.*s\n}\n",
                           elements, elements, (int)workload->grid.x, (int)workload->grid.y,
                           (int)workload->block.x, (int)workload->block.y, workload->n, (int)(end - body),
                           body);
}

static double time_check(const Workload *workload, int elements)
{
    g_autofree char *source = source_of(workload, elements), *path = NULL, *output = NULL;
    g_autofree char *unseen = g_strdup_printf("-DRUN=%" G_GINT64_FORMAT, g_get_real_time());
    g_close(g_file_open_tmp("warpbox-XXXXXX.cu", &path, NULL), NULL);
    g_file_set_contents(path, source, -1, NULL);
    int status = 0;
    double start = real_time();
    g_assert_true(g_spawn_sync(NULL, (char *[]){"build/warpbox", "check", unseen, path, NULL}, NULL, 0, NULL,
                               NULL, &output, NULL, &status, NULL));
    double time = real_time() - start;
    g_unlink(path);
    if (status != 0 || !strstr(output, "found no errors"))
        g_error("the check is not clean:\n%s", output);
    return time;
}

static int by_time(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static bool compare_time(const Workload *workload)
{
    double times[RUNS];
    for (int run = 0; run < RUNS; run++)
        times[run] = time_check(workload, ELEMENTS);
    qsort(times, RUNS, sizeof *times, by_time);
    double ours = times[RUNS / 2];
    double theirs = time_oclgrind(workload->kernel, workload->n, workload->grid, workload->block, true);
    bool missed = theirs / ours < workload->goal;
    printf("%-17s %7d %8.0f", workload->kernel, workload->n, ours);
    if (isnan(theirs))
        printf("  not compared: install oclgrind\n");
    else
        printf(" %9.0f %6.1fx (goal %dx%s)\n", theirs, theirs / ours, workload->goal,
               missed ? ", missed" : "");
    return !missed;
}

// The peak is that of the largest process, which with buffers this large is the worker.
static bool measure_memory(void)
{
    time_check(&(Workload){"saxpy", LARGE, 0, {LARGE / 256, 1, 1}, {256, 1, 1}}, LARGE);
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    double buffers = 2.0 * LARGE * sizeof(float), ratio = (double)usage.ru_maxrss * 1024 / buffers;
    printf("saxpy on %.0f MiB of buffers: %.0f MiB at the peak, %.1fx (goal %dx at most%s)\n",
           buffers / (1 << 20), (double)usage.ru_maxrss / 1024, ratio, MEMORY_GOAL,
           ratio > MEMORY_GOAL ? ", missed" : "");
    return ratio <= MEMORY_GOAL;
}

int main(void)
{
    bool met = measure_memory();
    printf("%-17s %7s %8s %9s\n", "Whole check, ms", "n", "warpbox", "Oclgrind");
    for (size_t i = 0; i < G_N_ELEMENTS(workloads); i++)
        met &= compare_time(&workloads[i]);
    return !met;
}
