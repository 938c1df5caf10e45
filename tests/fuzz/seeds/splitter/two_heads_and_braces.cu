#ifdef A
__global__ void k(float *p) {
#else
__global__ void k(int *p) {
#endif
 p[threadIdx.x]=7; }
//@ buffer int p[4]
//@ launch k<<<1,4>>>(p)
//@ expect p == 7
