// Text files built into the binary: the snippets, and the CUDA sources and headers under runtime/.
#pragma once

typedef struct {
    const char *path; // from the top of the tree, such as "snippets/saxpy.cu"
    const char *text;
} EmbeddedFile;

// Sorted by path, and ended by an entry with none.
extern const EmbeddedFile embedded_files[];
// NULL if there is no such file.
const char *embedded_text(const char *path);
