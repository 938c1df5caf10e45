#include "runtime/source/facts.h"

// clang-format off
DEFINE_RECORD(Component, component,
    FIELD(Component, name, TEXT),
    FIELD(Component, offset, INT),
    FIELD(Component, size, INT),
    FIELD(Component, kind, INT))

DEFINE_RECORD(ElementType, element_type,
    FIELD(ElementType, code, TEXT),
    FIELD(ElementType, name, TEXT),
    FIELD(ElementType, size, INT),
    FIELD(ElementType, components, LIST, .record = &component_type))

DEFINE_RECORD(Constant, constant,
    FIELD(Constant, code, TEXT),
    FIELD(Constant, is_real, BOOL),
    FIELD(Constant, integer, INT64),
    FIELD(Constant, real, DOUBLE))

DEFINE_RECORD(Variable, variable,
    FIELD(Variable, name, TEXT),
    FIELD(Variable, qualified_name, TEXT),
    FIELD(Variable, symbol, TEXT),
    FIELD(Variable, type_code, TEXT),
    FIELD(Variable, line, INT),
    FIELD(Variable, bytes, INT64),
    FIELD(Variable, rows, INT64))

DEFINE_RECORD(Facts, facts,
    FIELD(Facts, types, LIST, .record = &element_type_type),
    FIELD(Facts, constants, LIST, .record = &constant_type),
    FIELD(Facts, variables, LIST, .record = &variable_type),
    FIELD(Facts, macros, TEXTS),
    FIELD(Facts, definitions, TEXTS),
    FIELD(Facts, sm_count, INT),
    FIELD(Facts, on_gpu, BOOL))
// clang-format on

// Each of these records begins with the text that names it.
static const void *find(const GPtrArray *records, const char *text)
{
    EACH (void, record, records)
        if (g_strcmp0(*(char **)record, text) == 0)
            return record;
    return NULL;
}

const ElementType *facts_element_type(const Facts *facts, const char *code)
{
    return find(facts->types, code);
}

const Constant *facts_constant(const Facts *facts, const char *code)
{
    return find(facts->constants, code);
}

void element_type_add(ElementType *type, const char *name, int offset, int size, ScalarKind kind)
{
    Component *component = component_new();
    *component = (Component){g_strdup(name), offset, size, kind};
    g_ptr_array_add(type->components, component);
}

GStrv element_type_parts(const ElementType *type)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    EACH (Component, component, type->components)
        g_strv_builder_add(names, component->name);
    return g_strv_builder_end(names);
}

ElementType *element_type_built_in(const char *code)
{
    static const struct {
        const char *code;
        int size;
        ScalarKind kind;
    } types[] = {
        {"float", 4, SCALAR_REAL},
        {"double", 8, SCALAR_REAL},
        {"bool", 1, SCALAR_UNSIGNED},
        {"char", 1, SCALAR_SIGNED},
        {"short", 2, SCALAR_SIGNED},
        {"int", 4, SCALAR_SIGNED},
        {"long", 8, SCALAR_SIGNED},
        {"long long", 8, SCALAR_SIGNED},
        {"unsigned char", 1, SCALAR_UNSIGNED},
        {"unsigned short", 2, SCALAR_UNSIGNED},
        {"unsigned", 4, SCALAR_UNSIGNED},
        {"unsigned int", 4, SCALAR_UNSIGNED},
        {"unsigned long", 8, SCALAR_UNSIGNED},
        {"unsigned long long", 8, SCALAR_UNSIGNED},
        {"size_t", 8, SCALAR_UNSIGNED},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        if (!g_str_equal(types[i].code, code))
            continue;
        ElementType *type = element_type_new();
        type->code = g_strdup(code);
        type->name = g_strdup(code);
        type->size = types[i].size;
        element_type_add(type, "", 0, type->size, types[i].kind);
        return type;
    }
    return NULL;
}
