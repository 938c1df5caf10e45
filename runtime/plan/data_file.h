// A buffer's contents from a NumPy .npy file, or from a file of raw elements.
#pragma once

#include "runtime/source/scope.h"

// Exactly the buffer's bytes, in its own type and row by row; or NULL, and an error that names the cause.
GBytes *data_file_contents(GBytes *file, bool is_npy, const PlanBuffer *buffer, GError **error);
