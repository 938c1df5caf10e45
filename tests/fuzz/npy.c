#include "runtime/plan/data_file.h"
#include "tests/fuzz/fuzz.h"

enum { ROWS = 2, COLUMNS = 3 };

static void read_as(const char *path, ScalarKind kind, int size)
{
    g_autoptr(ElementType) type = element_type_new();
    type->name = g_strdup("element");
    type->size = size;
    g_ptr_array_add(type->components, g_memdup2(&(Component){.size = size, .kind = kind}, sizeof(Component)));
    PlanBuffer buffer = {.step = &(Step){.file = (char *)path},
                         .type = type,
                         .rows = ROWS,
                         .columns = COLUMNS,
                         .count = ROWS * COLUMNS,
                         .bytes = ROWS * COLUMNS * size};
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) contents = data_file_read("/", &buffer, &(bool){0}, &error);
    g_assert_true(contents ? (int64_t)g_bytes_get_size(contents) == buffer.bytes : error != NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "fuzzed.npy", NULL);
    g_assert_true(g_file_set_contents_full(path, (const char *)data, (gssize)size, G_FILE_SET_CONTENTS_NONE,
                                           0600, NULL));
    read_as(path, SCALAR_REAL, 4);
    read_as(path, SCALAR_SIGNED, 8);
    read_as(path, SCALAR_UNSIGNED, 1);
    read_as(path, SCALAR_HALF, 2);
    return 0;
}
