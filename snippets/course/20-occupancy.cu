// occupancy: an SM hides the wait for memory behind other warps.
// The second launch asks for shared memory that it never uses, so few
// of its blocks fit on an SM. Put the cursor on each launch and read
// Limits; on a GPU, ^T times them. Try less, and sweep (Alt+Q).
//@ let n = on_gpu ? 1 << 24 : 1 << 16
//@ buffer float x[n] = 0
//@ launch add_one<<<cover(n), 128>>>(x, n)
//@ launch add_one<<<cover(n), 128, 48 * 1024>>>(x, n)
//@ expect x == 2
__global__ void add_one(float *x, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        x[i] += 1;
}
