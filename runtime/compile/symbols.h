// C++ symbols as people read them.
#pragma once

#include <glib.h>

// "scale<float>(float*, int)", without the namespaces that the compiler makes up for static and
// anonymous things, so that the same function reads the same in two modules.
char *symbol_signature(const char *symbol);
// "scale<float>" for that signature.
char *signature_name(const char *signature);
// {"float*", "int"} for it; NULL for a signature that is only a name.
GStrv signature_parameter_types(const char *signature);
// "float" for "float const*"; NULL for what is no pointer.
char *type_pointed_to(const char *type);
// "tile" for the symbol of a variable in any namespace or function.
char *variable_name(const char *symbol);
