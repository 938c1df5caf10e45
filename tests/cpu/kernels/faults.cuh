// Being called and not inlined, this comes first in the PTX, and its file before the main one.
__device__ __noinline__ int element(const int *x, int index) { return x[index]; }
