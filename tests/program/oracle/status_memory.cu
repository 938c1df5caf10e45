#include "show.h"

__device__ int table[4];
__constant__ float weights[2];

int main()
{
    static char host[4096], other[4096];
    char *d, *e, *pinned, *managed, *nothing = host, *freed, *pitched;
    size_t pitch, size;
    SHOW(cudaMalloc(&d, 1000));
    SHOW(cudaMalloc(&e, 1000));
    SHOW(cudaMallocHost(&pinned, 1000));
    SHOW(cudaMallocManaged(&managed, 1000));
    SHOW(cudaMalloc(&nothing, 0));
    printf("%d\n", nothing == NULL);
    SHOW(cudaMallocHost(&nothing, 0));
    SHOW(cudaMallocManaged(&nothing, 0));
    SHOW(cudaMalloc((void **)NULL, 10));
    SHOW(cudaMalloc(&nothing, 1ull << 50));
    SHOW(cudaMalloc(&nothing, -1));
    SHOW(cudaMallocManaged(&nothing, 10, 77));
    SHOW(cudaMemset(d, 0, 1000));
    SHOW(cudaMemset(e, 0, 1001));
    SHOW(cudaMemset(e, 0x1FF, 1000));
    SHOW(cudaMemset(host, 0, 10));
    SHOW(cudaMemset(pinned, 0, 1000));
    SHOW(cudaMemset(managed, 0, 1000));
    SHOW(cudaMemset(NULL, 0, 10));
    SHOW(cudaMemset(NULL, 0, 0));

    const char *names[] = {"pageable", "device", "pinned", "managed"};
    char *to[] = {host, d, pinned, managed}, *from[] = {other, e, pinned + 500, managed + 500};
    for (int t = 0; t < 4; t++) {
        for (int f = 0; f < 4; f++) {
            printf("%s <- %s:", names[t], names[f]);
            for (int kind = 0; kind <= 4; kind++)
                printf(" %d", cudaMemcpy(to[t], from[f], 100, (cudaMemcpyKind)kind));
            printf("\n");
        }
    }
    cudaGetLastError();
    SHOW(cudaMemcpy(d, host, 10, (cudaMemcpyKind)9));
    SHOW(cudaMemcpy(d, host, 1001, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(host, d + 990, 11, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(pinned, host, 1001, cudaMemcpyHostToHost));
    SHOW(cudaMemcpy(NULL, host, 10, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(d, NULL, 10, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(NULL, NULL, 0, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(&d, host, 0, cudaMemcpyHostToDevice));

    SHOW(cudaMallocPitch(&pitched, &pitch, 100, 4));
    printf("%zu\n", pitch);
    SHOW(cudaMemset2D(pitched, pitch, 1, 100, 4));
    SHOW(cudaMemset2D(pitched, 50, 1, 100, 4));
    SHOW(cudaMemcpy2D(host, 100, pitched, pitch, 100, 4, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy2D(host, 50, pitched, pitch, 100, 4, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy2D(host, 100, pitched, pitch, 100, 5, cudaMemcpyDeviceToHost));

    SHOW(cudaMemcpyToSymbol(table, host, 16));
    SHOW(cudaMemcpyToSymbol(table, host, 17));
    SHOW(cudaMemcpyToSymbol(table, host, 8, 12));
    SHOW(cudaMemcpyToSymbol((const char *)"table", host, 4));
    SHOW(cudaMemcpyToSymbol(d, host, 4));
    SHOW(cudaMemcpyToSymbol(table[1], host, 4));
    SHOW(cudaMemcpyToSymbol(weights, host, 4, 0, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpyFromSymbol(host, weights, 8));
    SHOW(cudaMemcpyFromSymbol(d, weights, 8, 0, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpy(table, host, 4, cudaMemcpyHostToDevice));
    SHOW(cudaGetSymbolSize(&size, table));
    SHOW(cudaGetSymbolAddress((void **)&nothing, size));

    cudaPointerAttributes where;
    for (char *pointer : to) {
        SHOW(cudaPointerGetAttributes(&where, pointer + 1));
        printf("%d %d %d\n", where.type, where.hostPointer != NULL, where.devicePointer != NULL);
    }
    SHOW(cudaHostGetDevicePointer(&nothing, pinned, 0));
    SHOW(cudaHostGetDevicePointer(&nothing, host, 0));
    SHOW(cudaHostRegister(other, sizeof other, 0));
    SHOW(cudaHostRegister(other, sizeof other, 0));
    SHOW(cudaHostUnregister(other));
    SHOW(cudaHostUnregister(other));

    SHOW(cudaMalloc(&freed, 1 << 24));
    SHOW(cudaFree(freed));
    SHOW(cudaMemcpy(freed, host, 10, cudaMemcpyHostToDevice));
    SHOW(cudaMemset(freed, 0, 10));
    SHOW(cudaFree(freed));
    SHOW(cudaFree(NULL));
    SHOW(cudaFree(host));
    SHOW(cudaFree(d + 4));
    SHOW(cudaFreeHost(d));
    SHOW(cudaFreeHost(host));
    SHOW(cudaFreeHost(NULL));
    SHOW(cudaFree(pinned));
    SHOW(cudaFreeHost(managed));
}
