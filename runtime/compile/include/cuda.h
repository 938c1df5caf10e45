// The Driver API is for host code, and the toolkit's header takes long to read.
#pragma once

#include <stdint.h>

#define CUDA_VERSION CUDART_VERSION
