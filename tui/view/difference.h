// Which lines two listings share.
#pragma once

#include <glib.h>

typedef struct {
    int before, now; // places in the two; -1 in the one that lacks the line
} Pairing;

// Of Pairing, in order. The numbers of registers and labels do not count, as any edit changes them all.
GArray *code_difference(GStrv before, GStrv now);
