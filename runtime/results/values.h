// The elements of a buffer in host memory, as numbers and as text.
#pragma once

#include "runtime/source/facts.h"

#define UNWRITTEN_TEXT "never written"

// Reads one component of `count` elements that lie `stride` bytes apart. Opaque ones read as NaN.
void values_read(const Component *component, const guint8 *elements, size_t stride, size_t count,
                 double *numbers);
// The shortest text that reads back as the same value.
char *number_text(ScalarKind kind, int size, const void *bytes);
// "2.5", "(1, 2, 3)" or "{x=1, mass=2}"
char *element_text(const ElementType *type, const guint8 *element);

// Whether the `size` bytes at `offset` in a buffer of `bytes` still hold poison. A number of less than
// 4 bytes could be any pattern by right, so it counts only if the whole word around it is poison.
bool is_unwritten(const guint8 *buffer, size_t bytes, size_t offset, size_t size);
// Whether any component of the element at `offset` is.
bool element_is_unwritten(const ElementType *type, const guint8 *buffer, size_t bytes, size_t offset);
