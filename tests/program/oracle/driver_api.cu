#include <cuda.h>
#include <stdio.h>

static const char *ptx = ".version 7.0\n.target sm_75\n.address_size 64\n"
                         ".visible .global .align 4 .u32 base = 40;\n"
                         ".visible .entry add(\n\t.param .u64 x,\n\t.param .u32 by\n)\n{\n"
                         "\t.reg .b32 %r<4>;\n\t.reg .b64 %rd<2>;\n"
                         "\tld.param.u64 %rd1, [x];\n\tld.param.u32 %r1, [by];\n\tld.global.u32 %r2, [base];\n"
                         "\tadd.s32 %r3, %r1, %r2;\n\tst.u32 [%rd1], %r3;\n\tret;\n}\n";

static void show(const char *what, CUresult result)
{
    const char *name;
    cuGetErrorName(result, &name);
    printf("%s %s\n", what, name);
}

int main()
{
    CUdevice device;
    CUcontext context;
    CUdeviceptr x, base;
    show("early", cuDeviceGet(&device, 0));
    cuInit(0);
    cuDeviceGet(&device, 0);
    show("no context", cuMemAlloc(&x, 4));
    cuDevicePrimaryCtxRetain(&context, device);
    cuCtxSetCurrent(context);

    CUmodule module;
    CUfunction add;
    CUstream stream;
    CUevent done;
    cuMemAlloc(&x, 4);
    cuMemsetD32(x, 7, 1);
    cuStreamCreate(&stream, 0);
    cuEventCreate(&done, 0);
    show("load", cuModuleLoadData(&module, ptx));
    show("misspelt", cuModuleGetFunction(&add, module, "ad"));
    cuModuleGetFunction(&add, module, "add");
    int by = 2, host = 0;
    void *arguments[] = {&x, &by};
    show("too large", cuLaunchKernel(add, 1, 1, 1, 2048, 1, 1, 0, stream, arguments, NULL));
    show("launch", cuLaunchKernel(add, 1, 1, 1, 1, 1, 1, 0, stream, arguments, NULL));
    cuEventRecord(done, stream);
    cuEventSynchronize(done);
    show("too long", cuMemcpyDtoH(&host, x, 8));
    cuMemcpyDtoH(&host, x, 4);
    printf("%d\n", host);
    cuModuleGetGlobal(&base, NULL, module, "base");
    cuMemcpyDtoH(&host, base, 4);
    printf("%d\n", host);
    cuMemFree(x);
    show("twice", cuMemFree(x));
}
