#include "runtime/engine/kept.h"

#include "runtime/results/questions.h"
#include "runtime/results/store.h"

static struct {
    int store;
    const guint8 *memory;
    GPtrArray *buffers;
    int64_t runs;
} kept;

int kept_open(void)
{
    kept.store = store_create();
    kept.memory = store_map(kept.store);
    kept.buffers = g_ptr_array_new();
    return kept.store;
}

int kept_next_half(void)
{
    return (int)(kept.runs % 2);
}

const GPtrArray *kept_buffers(void)
{
    return kept.buffers;
}

void kept_adopt(GPtrArray *buffers)
{
    g_ptr_array_unref(kept.buffers);
    kept.buffers = g_ptr_array_ref(buffers);
    store_trim(kept.store, kept_next_half(), buffers);
    kept.runs++;
}

Message *kept_answer(const Message *question)
{
    return results_answer(kept.memory, kept.buffers, kept.runs, question);
}
