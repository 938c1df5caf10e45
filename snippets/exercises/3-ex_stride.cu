// ex_stride: square 10,000 numbers with 256 threads.
// Leave the launch as it is: each thread must take many elements.
// The lesson grid_stride shows the way.
//@ let n = 10000
//@ buffer int x[n] = i
//@ launch square<<<2, 128>>>(x, n)
//@ expect x == i * i
__global__ void square(int *x, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    // TODO: make this a loop.
    x[i] *= x[i];
}
