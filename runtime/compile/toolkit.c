#include "runtime/compile/toolkit.h"

#include <glib/gstdio.h>

const Toolkit *toolkit_find(GError **error)
{
    static Toolkit toolkit;
    if (toolkit.nvrtc)
        return &toolkit;
    const char *home = g_getenv("CUDA_HOME") ? g_getenv("CUDA_HOME") : "/usr/local/cuda";
    g_autofree char *library = g_build_filename(home, "lib64", "libnvrtc.so", NULL);
    if (!g_file_test(library, G_FILE_TEST_EXISTS)) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOENT, "There is no NVRTC in %s.", home);
        return NULL;
    }
    toolkit.nvrtc = g_steal_pointer(&library);
    toolkit.include_folders = g_new0(char *, 3);
    toolkit.include_folders[0] = g_build_filename(home, "include", NULL);
    toolkit.include_folders[1] = g_build_filename(home, "include", "cccl", NULL);
    toolkit.found_by = "CUDA_HOME";
    return &toolkit;
}

char *toolkit_identity(const Toolkit *toolkit)
{
    GStatBuf status = {0};
    g_stat(toolkit->nvrtc, &status);
    return g_strdup_printf("%s %ld %ld", toolkit->nvrtc, (long)status.st_size, (long)status.st_mtime);
}
