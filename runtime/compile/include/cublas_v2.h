// What kernels take from the library's header; its functions are for host code.
#pragma once

#include <cuComplex.h>
#include <cuda_fp16.h>
