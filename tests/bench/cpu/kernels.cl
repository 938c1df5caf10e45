// The first two kernels of kernels.cu, in OpenCL C.
kernel void saxpy(global const float *in, global float *out, int n)
{
    int i = get_global_id(0);
    if (i < n) out[i] = 2 * in[i] + out[i];
}

kernel void tiled_product(global const float *in, global float *out, int n)
{
    local float a[16][16], b[16][16];
    int x = get_local_id(0), y = get_local_id(1), column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int start = 0; start < n; start += 16) {
        a[y][x] = in[row * n + start + x];
        b[y][x] = in[(n + start + y) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 16; k++) sum += a[y][k] * b[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[row * n + column] = sum;
}
