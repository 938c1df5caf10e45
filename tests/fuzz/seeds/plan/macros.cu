#define CEIL_DIV(a, b) (((a) + (b) - 1) / (b))
#define GRID(w, h) dim3(CEIL_DIV(w, block.x), CEIL_DIV(h, TILE))
#define TURN(k) k % 2
//@ let n = CEIL_DIV(1000, 3)
//@ stream s[2]
//@ buffer float x[CEIL_DIV(n, 2)] = i
//@ launch k<<<GRID(n, 4), 32, 0, s[TURN(n)]>>>(x)
__global__ void k(float *x) {}
