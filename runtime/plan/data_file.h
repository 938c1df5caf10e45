// A buffer's contents from a NumPy .npy file, or from a file of raw elements.
#pragma once

#include "runtime/source/scope.h"

// Exactly the buffer's bytes, in its own type and row by row; or NULL, and an error that names the cause.
// `is_as_stored` is whether they are also the file's own last bytes.
GBytes *data_file_read(const char *folder, const PlanBuffer *buffer, bool *is_as_stored, GError **error);
// By its name.
bool data_file_is_npy(const char *path);
