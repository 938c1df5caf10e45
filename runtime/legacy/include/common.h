// The check and the clock that posts take from the header of "Professional CUDA C Programming".
#pragma once
#include <sys/time.h>
#include "book.h"

#define CHECK(call) HANDLE_ERROR(call);

inline double seconds()
{
    timeval now;
    gettimeofday(&now, 0);
    return now.tv_sec + now.tv_usec / 1e6;
}
