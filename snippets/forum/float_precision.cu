// float_precision: "the GPU's sum differs from my CPU's".
// A float has about 7 digits. Once a sum is large, each small term is
// rounded as it is added, and the errors pile up, on any processor.
// Cure: make Real a double. Or keep float, and sum fewer terms in a
// row, as reduce_halves does.
typedef float Real;
//@ let n = 200000
//@ buffer double total[1]
//@ launch add_tenths<<<1, 1>>>(total, n)
//@ expect total ~= n * 0.1 within 1e-6
__global__ void add_tenths(double *total, int n)
{
    Real sum = 0;
    for (int k = 0; k < n; k++)
        sum += Real(0.1);
    *total = sum;
}
