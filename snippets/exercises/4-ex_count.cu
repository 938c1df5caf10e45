// ex_count: count the multiples of 3.
// Many threads will want to add to the count at the same moment, and
// `*count += 1` loses most of them. Try that first, and press ^K.
//@ let n = 30000
//@ buffer int x[n] = 7 * i
//@ buffer int count[1] = 0
//@ launch tally<<<cover(n), 256>>>(x, count, n)
//@ expect count == n / 3
__global__ void tally(const int *x, int *count, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && x[i] % 3 == 0) {
        // TODO: add 1 to the count.
    }
}
