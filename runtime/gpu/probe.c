#include "runtime/gpu/driver.h"
#include "runtime/gpu/gpu.h"

// clang-format off
DEFINE_RECORD(GpuInfo, gpu_info,
    FIELD(GpuInfo, count, INT),
    FIELD(GpuInfo, driver_version, INT),
    FIELD(GpuInfo, exclusive, BOOL),
    FIELD(GpuInfo, architecture, RECORD, .record = &architecture_type))
// clang-format on

static int attribute(CUdevice gpu, CUdevice_attribute which)
{
    int value = 0;
    driver.cuDeviceGetAttribute(&value, which, gpu);
    return value;
}

GpuInfo *gpu_probe(int number, GError **error)
{
    if (!driver_open(error))
        return NULL;
    g_autoptr(GpuInfo) info = gpu_info_new();
    driver.cuDeviceGetCount(&info->count);
    driver.cuDriverGetVersion(&info->driver_version);
    CUdevice gpu;
    if (driver.cuDeviceGet(&gpu, number) != CUDA_SUCCESS) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOENT,
                    "no GPU %d: the driver shows %d, numbered from 0", number, info->count);
        return NULL;
    }
    char name[256] = "";
    size_t memory = 0;
    driver.cuDeviceGetName(name, sizeof name, gpu);
    driver.cuDeviceTotalMem(&memory, gpu);
    info->exclusive = attribute(gpu, CU_DEVICE_ATTRIBUTE_COMPUTE_MODE) != CU_COMPUTEMODE_DEFAULT;
    info->architecture = (Architecture){
        .number = attribute(gpu, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) * 10 +
                  attribute(gpu, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
        .model = g_strdup(name),
        .sm_count = attribute(gpu, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
        .memory = (int64_t)memory,
        .max_threads_per_sm = attribute(gpu, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR),
        .registers_per_block = attribute(gpu, CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK),
        .shared_per_sm = attribute(gpu, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR),
        .shared_per_block_optin = attribute(gpu, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
        .shared_reserved = attribute(gpu, CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK),
    };
    return g_steal_pointer(&info);
}

int64_t gpu_free_memory(void)
{
    size_t available = 0, total = 0;
    driver.cuMemGetInfo(&available, &total);
    return (int64_t)available;
}
