#include "runtime/ops/printing.h"

#include "runtime/ops/state.h"

// A ring that has overflowed may give up any number of lines, but seldom so few.
enum { DOUBTFUL_LINES = 1000 };

static int64_t room(Device *device)
{
    size_t bytes = 0;
    device->limit(device, cudaLimitPrintfFifoSize, &bytes, false);
    return (int64_t)bytes / BYTES_PER_PRINTF;
}

bool ops_expect_printing(Ops *ops, double calls)
{
    static bool is_fixed;
    Device *device = ops->device;
    if (device->checks_accesses || calls <= 0)
        return true;
    bool was_fixed = is_fixed;
    is_fixed = true;
    // Any other size is the program's own choice, or has been raised already.
    if (calls <= FEW_PRINTF_CALLS || room(device) != FEW_PRINTF_CALLS)
        return true;
    if (!was_fixed)
        device->limit(device, cudaLimitPrintfFifoSize,
                      &(size_t){(size_t)MANY_PRINTF_CALLS * BYTES_PER_PRINTF}, true);
    return !was_fixed;
}

void printing_note_launch(Ops *ops, const LaunchShape *shape)
{
    if (ops->device->checks_accesses || !shape->kernel->printf_calls || ops->may_lose_lines)
        return;
    ops->printf_calls += most_printf_calls(shape->kernel, shape->grid, shape->block);
    int64_t fits = room(ops->device);
    if (ops->printf_calls <= (double)fits)
        return;
    ops->may_lose_lines = true;
    Report *news = ops_lock_news(ops);
    news->printf_room = fits;
    news->doubtful_lines = fits == FEW_PRINTF_CALLS ? DOUBTFUL_LINES : fits;
    news_send(ops);
    ops_unlock_news(ops);
}
