#include "runtime/cpu/operations/operations.h"

static void *index_operations(void *)
{
    const Operation *tables[] = {integer_operations, bit_operations, float_operations, conversion_operations};
    GHashTable *index = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        for (const Operation *operation = tables[i]; operation->name; operation++)
            g_hash_table_insert(index, (char *)operation->name, (Operation *)operation);
    return index;
}

const Operation *operation_named(const char *name)
{
    static GOnce once = G_ONCE_INIT;
    return g_hash_table_lookup(g_once(&once, index_operations, NULL), name);
}
