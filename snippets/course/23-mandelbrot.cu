// mandelbrot: a picture, one thread for each pixel.
// Choose `out` in Results and press p. Threads of a warp leave the
// loop at different times, and the warp lasts as long as its slowest.
// Try span = 0.01 with left = -0.75, and a higher max.
//@ let n = on_gpu ? 2048 : 256
//@ let left = -2.1
//@ let span = 2.8
//@ let max = 64
//@ buffer int out[n][n]
//@ launch draw<<<cover(n, n), dim3(8, 8)>>>(out, n, left, span, max)
//@ expect out == out[(n - 1 - row) * n + col]
__global__ void draw(int *out, int n, float left, float span, int max)
{
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (col >= n || row >= n)
        return;
    float cx = left + span * col / n;
    float cy = span * (row - (n - 1) / 2.0f) / n;
    float x = 0, y = 0;
    int step = 0;
    for (; step < max && x * x + y * y < 4; step++) {
        float next_x = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next_x;
    }
    out[row * n + col] = step;
}
