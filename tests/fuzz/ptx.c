// The CPU device's reader of PTX.
#include "runtime/cpu/ptx/ptx.h"
#include "runtime/report/record.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = fuzzed_text(data, size);
    g_autoptr(GBytes) bytes = g_bytes_new_take(text, strlen(text) + 1);
    Ptx *ptx = ptx_parse(bytes);
    if (!ptx)
        return 0;
    EACH (PtxFunction, function, ptx->functions)
        g_assert_true(!function->body || (function->body >= text && *function->body == '{'));
    ptx_free(ptx);
    return 0;
}
