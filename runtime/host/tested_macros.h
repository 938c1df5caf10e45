// Reads what `g++ -E -dD` made of a probe: see runtime/source/host_macros.h.
#pragma once

// The answer for host_macros_take. Changes `preprocessed`.
char *tested_macros(char *preprocessed);
