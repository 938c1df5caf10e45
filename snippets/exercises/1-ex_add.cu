// ex_add: add two vectors.
// Give each thread its own element, and mind the end of the arrays.
// You are done when Results says "as expected" and Errors is empty.
//@ let n = 1000
//@ buffer float a[n] = i
//@ buffer float b[n] = random()
//@ buffer float c[n]
//@ launch add<<<cover(n), 256>>>(a, b, c, n)
//@ expect c == a[i] + b[i]
__global__ void add(const float *a, const float *b, float *c, int n)
{
    // TODO: work out i, and write c[i].
}
