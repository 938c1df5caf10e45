// Numbers as findings and panes spell them. Each result is a value, so calls nest in one printf:
// g_print("%s", grouped(65536).text). None depends on the locale.
#pragma once

#include "runtime/report/record.h"

typedef struct {
    char text[96];
} Words;

Words grouped(int64_t number);                   // "1024", "65,536"
Words counted(int64_t number, const char *noun); // "1 block", "65,536 blocks"
Words byte_size(int64_t bytes);                  // "512 B", "48 KiB", "1.5 GiB"
Words duration(double ms);                       // "2.1 µs", "31 ms", "1.2 s"
Words dim3_shape(Dim3 size);                     // "256", "16×16"
Words dim3_position(Dim3 index, Dim3 within);    // "232", "(3, 7)"
