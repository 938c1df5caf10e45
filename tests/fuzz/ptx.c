// The CPU device's reader, decoder and executor. Only PTX that ptxas has passed gets to them in use, but
// inline assembly makes that a wide field.
#include "tests/cpu/any_ptx.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = fuzzed_text(data, size);
    run_any_ptx(text, size % 2);
    return 0;
}
