__global__ void k(
#ifdef DEBUG
 float *p,
#else
 int *p,
#endif
 int v) { p[threadIdx.x]=v; }
//@ buffer int p[4]
//@ launch k<<<1,4>>>(p, 7)
//@ expect p == 7
// @expect p == 7
