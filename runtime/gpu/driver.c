#include "runtime/gpu/driver.h"

#include <dlfcn.h>

Driver driver;

bool driver_succeeded(CUresult status, const char *what, GError **error)
{
    if (status == CUDA_SUCCESS)
        return true;
    const char *words = NULL;
    driver.cuGetErrorString(status, &words);
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, "%s: %s", what, words ? words : "unknown error");
    return false;
}

bool driver_open(GError **error)
{
    void *library = dlopen("libcuda.so.1", RTLD_LAZY);
    if (!library) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOENT, "no NVIDIA driver");
        return false;
    }
    bool complete = true;
#define X(symbol) complete = complete && (driver.symbol = dlsym(library, G_STRINGIFY(symbol)));
    DRIVER_SYMBOLS(X)
#undef X
    if (!complete) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, "the NVIDIA driver is too old: %s", dlerror());
        return false;
    }
    return driver_succeeded(driver.cuInit(0), "no usable GPU", error);
}
