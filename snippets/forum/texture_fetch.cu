// texture_fetch: "tex1D does not give me my values".
// A texture over plain device memory is read with tex1Dfetch and a
// whole index. tex1D, with its float coordinate, is for a cudaArray.
// This is a whole program, so ^R runs it.
// Cure: tex1Dfetch<float>(table, i).
#include <stdio.h>

__global__ void look_up(cudaTextureObject_t table, float *out)
{
    int i = threadIdx.x;
    out[i] = tex1D<float>(table, i);
}

int main()
{
    float host[4] = {10, 20, 30, 40}, *in, *out;
    cudaMalloc(&in, sizeof host);
    cudaMalloc(&out, sizeof host);
    cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice);
    cudaResourceDesc resource = {cudaResourceTypeLinear};
    resource.res.linear.devPtr = in;
    resource.res.linear.desc = cudaCreateChannelDesc<float>();
    resource.res.linear.sizeInBytes = sizeof host;
    cudaTextureDesc reading = {};
    cudaTextureObject_t table;
    cudaCreateTextureObject(&table, &resource, &reading, NULL);
    look_up<<<1, 4>>>(table, out);
    cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
    printf("%g %g %g %g\n", host[0], host[1], host[2], host[3]);
    cudaDestroyTextureObject(table);
    cudaFree(in);
    cudaFree(out);
}
