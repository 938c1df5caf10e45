// Finds the word that a slip was meant to be.
#pragma once

#include <glib.h>

// " Did you mean `launch`?" for the nearest of the NULL-ended `words`, or "" if none is near.
char *spelling_hint(const char *slip, const char *const *words);
// The same among `words`, with a space between each two, and the keys of the NULL-ended tables.
G_GNUC_NULL_TERMINATED char *spelling_hint_among(const char *slip, const char *words, ...);
