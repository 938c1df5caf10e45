// How much a module's threads can print, which sizes a GPU's buffer.
#pragma once

// The most printf calls that one thread can make: INT_MAX if there is one in a loop, or outside a kernel's
// body.
int ptx_printf_calls(const char *ptx);
