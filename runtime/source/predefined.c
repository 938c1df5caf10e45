#include "runtime/source/predefined.h"

#include <endian.h>

#define AS_HERE(name) #name " " G_STRINGIFY(name)

static const char *const definitions[] = {
    AS_HERE(__BYTE_ORDER__),
    AS_HERE(__ORDER_LITTLE_ENDIAN__),
    AS_HERE(__ORDER_BIG_ENDIAN__),
    AS_HERE(__ORDER_PDP_ENDIAN__),
    AS_HERE(__BYTE_ORDER),
    AS_HERE(__LITTLE_ENDIAN),
    AS_HERE(__BIG_ENDIAN),
    AS_HERE(__PDP_ENDIAN),
    AS_HERE(BYTE_ORDER),
    AS_HERE(LITTLE_ENDIAN),
    AS_HERE(BIG_ENDIAN),
    AS_HERE(PDP_ENDIAN),
    AS_HERE(_LP64),
    AS_HERE(__WORDSIZE),
    AS_HERE(__CHAR_BIT__),
    AS_HERE(__SIZEOF_SHORT__),
    AS_HERE(__SIZEOF_INT__),
    AS_HERE(__SIZEOF_LONG__),
    AS_HERE(__SIZEOF_LONG_LONG__),
    AS_HERE(__SIZEOF_INT128__),
    AS_HERE(__SIZEOF_FLOAT__),
    AS_HERE(__SIZEOF_DOUBLE__),
    AS_HERE(__SIZEOF_POINTER__),
    AS_HERE(__SIZEOF_SIZE_T__),
    AS_HERE(__SIZEOF_PTRDIFF_T__),
    AS_HERE(__SCHAR_MAX__),
    AS_HERE(__SHRT_MAX__),
    AS_HERE(__INT_MAX__),
    AS_HERE(__LONG_MAX__),
    AS_HERE(__LONG_LONG_MAX__),
    AS_HERE(__INT32_MAX__),
    AS_HERE(__INT64_MAX__),
    AS_HERE(__UINT32_MAX__),
    AS_HERE(__UINT64_MAX__),
    AS_HERE(__SIZE_MAX__),
    AS_HERE(__FLT_MIN__),
    AS_HERE(__FLT_MAX__),
    AS_HERE(__FLT_EPSILON__),
    AS_HERE(__GNUC_MINOR__),
    AS_HERE(__GNUC_PATCHLEVEL__),
    // GCC writes these with a long double, which device code lacks.
    "__DBL_MIN__ 0x1p-1022",
    "__DBL_MAX__ 0x1.fffffffffffffp1023",
    "__DBL_EPSILON__ 0x1p-52",
};

char *predefined_macros(const Unit *unit)
{
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(definitions); i++) {
        g_autofree char *name = g_strndup(definitions[i], strcspn(definitions[i], " "));
        if (unit_mentions(unit, name))
            g_string_append_printf(text, "#ifndef %s\n#define %s\n#endif\n", name, definitions[i]);
    }
    return g_string_free(text, FALSE);
}

bool is_predefined(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(definitions); i++)
        if (g_str_has_prefix(definitions[i], name) && definitions[i][strlen(name)] == ' ')
            return true;
    return false;
}
