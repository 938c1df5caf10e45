// Memory that nothing has written holds this word. It is a NaN as a double, float, half or bfloat16, and
// a signalling one as a double, so that no arithmetic hands it on unchanged.
#pragma once

#define POISON 0x7FF57FB7u
