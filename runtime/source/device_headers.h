// Which of a source's includes NVRTC gets, and which it is given besides.
#pragma once

#include "runtime/source/directives.h"

DirectiveRules device_rules(const Unit *unit, const SourceFile *file, GStrv overridden);
// Whether it includes a header of some installed library, which only the host's compiler is given.
bool device_lacks_a_library(const Unit *unit);

// The source's directives up to its last include of a large toolkit header, which are worth
// precompiling; NULL if there is none, or if they cannot be moved to the top.
char *device_prelude(const Unit *unit, GStrv overridden);

// Includes of our standard headers, for the std:: names that device code has only through a host header such
// as <vector>, which NVRTC is not given.
char *device_standard_includes(const Unit *unit);
