#include "tests/bench/cpu/oclgrind.h"

#include <glib/gstdio.h>
#include <math.h>

#include "runtime/cpu/schedule.h"

double time_oclgrind(const char *kernel, int n, Dim3 grid, Dim3 block, bool with_checkers)
{
    size_t bytes = ELEMENTS * sizeof(float);
    g_autofree char *script = g_strdup_printf("tests/bench/cpu/kernels.cl\n%s\n%d %d 1\n%d %d 1\n<size=%zu "
                                              "fill=1>\n<size=%zu fill=0>\n<size=4> %d\n",
                                              kernel, (int)(grid.x * block.x), (int)(grid.y * block.y),
                                              (int)block.x, (int)block.y, bytes, bytes, n);
    g_autofree char *path = NULL;
    g_close(g_file_open_tmp("warpbox-XXXXXX.sim", &path, NULL), NULL);
    g_file_set_contents(path, script, -1, NULL);
    char *plain[] = {"oclgrind-kernel", path, NULL};
    char *checked[] = {"oclgrind-kernel", "--data-races", "--uninitialized", path, NULL};
    int status = 0;
    double start = real_time();
    bool ran = g_spawn_sync(NULL, with_checkers ? checked : plain, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL,
                            NULL, NULL, &status, NULL);
    double time = real_time() - start;
    g_unlink(path);
    return ran && status == 0 ? time : NAN;
}
