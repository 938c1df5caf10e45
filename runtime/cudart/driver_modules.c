// Modules that a program loads for itself through the Driver API, and launches of their kernels.
#include <elf.h>

#include "runtime/compile/occupancy.h"
#include "runtime/compile/ptx_summary.h"
#include "runtime/compile/symbols.h"
#include "runtime/cudart/driver_api.h"
#include "runtime/report/wording.h"

typedef struct {
    DeviceModule *handle;
    PtxSummary *summary; // of no PTX, for a module that is machine code
} Module;

static bool is_machine_code(const void *image)
{
    return strncmp(image, ELFMAG, SELFMAG) == 0 || strncmp(image, "\x50\xED\x55\xBA", 4) == 0;
}

// The driver finds the end of an image for itself, and takes PTX in place of a cubin.
static cudaError_t module_load(CUmodule *handle, const void *image)
{
    if (!handle || !image)
        return cudaErrorInvalidValue;
    if (is_machine_code(image) && program.device->checks_accesses)
        return REFUSE(cudaErrorNotSupported, "unsupported",
                      "The CPU device runs PTX, and this module is machine code. Load its PTX instead.");
    g_autoptr(GBytes) ptx =
        is_machine_code(image) ? g_bytes_new("", 1) : g_bytes_new(image, strlen(image) + 1);
    g_autoptr(GBytes) whole = g_bytes_new_static(image, 1);
    Module module = {};
    cudaError_t status = program.device->load_module(program.device, whole, ptx, &module.handle);
    if (status != cudaSuccess)
        return status;
    module.summary = ptx_summarize(ptx, "", "");
    return GIVE(handle, g_memdup2(&module, sizeof module));
}

static cudaError_t module_load_file(CUmodule *handle, const char *path)
{
    g_autofree char *image = NULL;
    if (!path || !g_file_get_contents(path, &image, NULL, NULL))
        return REFUSE(cudaErrorFileNotFound, "file",
                      "There is no module %s. A program runs in its source's folder.", path ? path : "");
    return module_load(handle, image);
}

static cudaError_t module_function(CUfunction *function, const Module *module, const char *symbol)
{
    if (!module || !symbol)
        return module ? cudaErrorInvalidValue : cudaErrorInvalidResourceHandle;
    DeviceKernel *handle;
    KernelInfo *info = NULL;
    const KernelInfo *mangled = NULL;
    EACH (KernelInfo, kernel, module->summary->kernels) {
        info = g_str_equal(kernel->symbol, symbol) ? kernel : info;
        mangled = g_str_equal(kernel->name, symbol) ? kernel : mangled;
    }
    cudaError_t status = program.device->find_kernel(program.device, module->handle, symbol, &handle);
    if (status != cudaSuccess && mangled)
        return REFUSE(status, "api",
                      "The module knows %s as %s. Ask for that, or declare the kernel extern \"C\".", symbol,
                      mangled->symbol);
    if (status != cudaSuccess)
        return status;
    if (!info) {
        info = kernel_info_new();
        info->symbol = g_strdup(symbol);
        info->signature = symbol_signature(symbol);
        info->name = signature_name(info->signature);
    }
    info->line = 0; // it is not in the user's source
    if (!info->parameter_types)
        info->parameter_types = signature_parameter_types(info->signature);
    program.device->measure_kernel(program.device, handle, &info->registers, &info->static_shared);
    info->max_threads_per_block = occupancy_largest_block(program.device->architecture, info);
    kernel_register(info, info, module->handle)->handle = handle;
    return GIVE(function, (CUfunction)info);
}

static cudaError_t module_variable(CUdeviceptr *address, size_t *bytes, const Module *module,
                                   const char *symbol)
{
    Address found;
    size_t size;
    cudaError_t status = module && symbol ? program.device->find_variable(program.device, module->handle,
                                                                          symbol, &found, &size)
                                          : cudaErrorInvalidValue;
    if (status != cudaSuccess)
        return status;
    const Allocation *known = ops_pointer(program.ops, found).allocation;
    if (!known || known->address != found)
        ops_borrow(program.ops, program.line, found, size, symbol, 1);
    (void)GIVE(address, found);
    (void)GIVE(bytes, size);
    return cudaSuccess;
}

// Arguments come either as a pointer to each, or packed in one buffer that `extra` names.
static cudaError_t launch(CUfunction function, dim3 grid, dim3 block, unsigned shared, CUstream stream,
                          void **arguments, void **extra, bool cooperative)
{
    char *packed = NULL;
    for (; extra && extra[0] != CU_LAUNCH_PARAM_END; extra += 2)
        packed = extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER ? extra[1] : packed;
    const Kernel *kernel = g_hash_table_lookup(program.kernels, function);
    if (!packed || !kernel)
        return kernel_launch(function, grid, block, arguments, shared, stream, cooperative);
    const GArray *offsets = kernel->info->parameter_offsets;
    if (!offsets->len)
        return REFUSE(cudaErrorNotSupported, "unsupported",
                      "warpbox can take packed arguments only for a kernel that was loaded from PTX. Pass "
                      "kernelParams instead.");
    g_autofree void **unpacked = g_new(void *, offsets->len);
    for (guint i = 0; i < offsets->len; i++)
        unpacked[i] = packed + (size_t)g_array_index(offsets, double, i);
    return kernel_launch(function, grid, block, unpacked, shared, stream, cooperative);
}

static cudaError_t function_attribute(int *value, CUfunction_attribute attribute, CUfunction function)
{
    struct cudaFuncAttributes all;
    cudaError_t status = kernel_attributes(&all, function);
    if (status != cudaSuccess)
        return status;
    // In the order of CUfunction_attribute.
    const int values[] = {all.maxThreadsPerBlock,
                          (int)all.sharedSizeBytes,
                          (int)all.constSizeBytes,
                          (int)all.localSizeBytes,
                          all.numRegs,
                          all.ptxVersion,
                          all.binaryVersion,
                          all.cacheModeCA,
                          all.maxDynamicSharedSizeBytes,
                          all.preferredShmemCarveout};
    return (size_t)attribute < G_N_ELEMENTS(values) ? GIVE(value, values[attribute]) : cudaErrorInvalidValue;
}

CUresult cuModuleLoad(CUmodule *module, const char *fname)
{
    DRIVER(module_load_file(module, fname), "t", fname);
}
CUresult cuModuleLoadData(CUmodule *module, const void *image)
{
    DRIVER(module_load(module, image), "");
}
CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned numOptions, CUjit_option *, void **)
{
    DRIVER(module_load(module, image), "i", numOptions);
}
// It stays loaded, so that its variables can still be shown.
CUresult cuModuleUnload(CUmodule hmod)
{
    DRIVER(hmod ? ops_sync(program.ops, program.line, NULL) : cudaErrorInvalidResourceHandle, "");
}
CUresult cuModuleGetFunction(CUfunction *hfunc, CUmodule hmod, const char *name)
{
    DRIVER(module_function(hfunc, (Module *)hmod, name), "t", name);
}
CUresult cuModuleGetGlobal_v2(CUdeviceptr *dptr, size_t *bytes, CUmodule hmod, const char *name)
{
    DRIVER(module_variable(dptr, bytes, (Module *)hmod, name), "t", name);
}
CUresult cuFuncGetAttribute(int *pi, CUfunction_attribute attrib, CUfunction hfunc)
{
    DRIVER(function_attribute(pi, attrib, hfunc), "ik", attrib, hfunc);
}
CUresult cuFuncSetAttribute(CUfunction hfunc, CUfunction_attribute attrib, int value)
{
    DRIVER(kernel_set_attribute(hfunc, attrib, value), "kii", hfunc, attrib, value);
}
CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *numBlocks, CUfunction func, int blockSize,
                                                     size_t dynamicSMemSize)
{
    DRIVER(kernel_blocks_per_sm(numBlocks, func, blockSize, dynamicSMemSize), "kiz", func, blockSize,
           dynamicSMemSize);
}

static CUresult launch_call(const char *name, CUfunction function, dim3 grid, dim3 block, unsigned shared,
                            CUstream stream, void **arguments, void **extra, bool cooperative)
{
    CALL_AS(DRIVER_CALL, name, launch(function, grid, block, shared, stream, arguments, extra, cooperative),
            "kttis", function, dim3_shape((Dim3){grid.x, grid.y, grid.z}).text,
            dim3_shape((Dim3){block.x, block.y, block.z}).text, shared, stream);
}

CUresult cuLaunchKernel(CUfunction f, unsigned gridDimX, unsigned gridDimY, unsigned gridDimZ,
                        unsigned blockDimX, unsigned blockDimY, unsigned blockDimZ, unsigned sharedMemBytes,
                        CUstream hStream, void **kernelParams, void **extra)
{
    return launch_call(__func__, f, (dim3){gridDimX, gridDimY, gridDimZ},
                       (dim3){blockDimX, blockDimY, blockDimZ}, sharedMemBytes, hStream, kernelParams, extra,
                       false);
}

CUresult cuLaunchCooperativeKernel(CUfunction f, unsigned gridDimX, unsigned gridDimY, unsigned gridDimZ,
                                   unsigned blockDimX, unsigned blockDimY, unsigned blockDimZ,
                                   unsigned sharedMemBytes, CUstream hStream, void **kernelParams)
{
    return launch_call(__func__, f, (dim3){gridDimX, gridDimY, gridDimZ},
                       (dim3){blockDimX, blockDimY, blockDimZ}, sharedMemBytes, hStream, kernelParams, NULL,
                       true);
}

// A runtime kernel's key serves as its function too.
cudaError_t cudaGetFuncBySymbol(cudaFunction_t *functionPtr, const void *symbolPtr)
{
    CALL(g_hash_table_contains(program.kernels, symbolPtr) ? GIVE(functionPtr, (cudaFunction_t)symbolPtr)
                                                           : cudaErrorInvalidDeviceFunction,
         "k", symbolPtr);
}
