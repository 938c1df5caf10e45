#include "runtime/compile/ptx_summary.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = fuzzed_text(data, size);
    g_autoptr(GBytes) bytes = g_bytes_new_take(text, strlen(text) + 1);
    g_autoptr(PtxSummary) summary = ptx_summarize(bytes, text, "fuzz.cu");
    EACH (PtxVariable, variable, summary->variables) {
        char initial[64] = {};
        g_assert_nonnull(variable->name);
        ptx_initial_bytes(summary, variable->symbol, initial, sizeof initial);
    }
    return 0;
}
