// Spares a warning for each macro that we define too. The "./" reaches the toolkit's own file.
#pragma nv_diagnostic push
#pragma nv_diag_suppress bad_macro_redef
#include <cuda/std/./__cuda/cstdint_prelude.h>
#pragma nv_diagnostic pop
