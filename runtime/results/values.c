#include "runtime/results/values.h"

#include <inttypes.h>
#include <math.h>

#include "runtime/results/poison.h"
#include "runtime/results/vectorized.h"

enum { OPAQUE_BYTES_SHOWN = 16 };

static inline float float_of_bits(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// Shifted into a float's place, a half is that float times 2^112, denormals included.
static inline float half_value(uint16_t bits)
{
    float size = (bits & 0x7C00) == 0x7C00 ? float_of_bits(0x7F800000 | (bits & 0x3FF) << 13)
                                           : float_of_bits((uint32_t)(bits & 0x7FFF) << 13) * 0x1p112f;
    return bits & 0x8000 ? -size : size;
}

static inline float bfloat_value(uint16_t bits)
{
    return float_of_bits((uint32_t)bits << 16);
}

// The second loop is the first with a stride that the compiler knows.
#define READ(Type, value_of)                                                                               \
    do {                                                                                                   \
        Type stored;                                                                                       \
        if (stride != sizeof stored)                                                                       \
            for (size_t i = 0; i < count; i++)                                                             \
                numbers[i] = (double)value_of(*(Type *)memcpy(&stored, from + i * stride, sizeof stored)); \
        else                                                                                               \
            for (size_t i = 0; i < count; i++)                                                             \
                numbers[i] =                                                                               \
                    (double)value_of(*(Type *)memcpy(&stored, from + i * sizeof stored, sizeof stored));   \
    } while (0)
#define FORM(kind, size) ((kind) << 8 | (size))

VECTORIZED static void read_numbers(int form, const guint8 *restrict from, size_t stride, size_t count,
                                    double *restrict numbers)
{
    switch (form) {
    case FORM(SCALAR_REAL, 4): READ(float, +); break;
    case FORM(SCALAR_REAL, 8): READ(double, +); break;
    case FORM(SCALAR_HALF, 2): READ(uint16_t, half_value); break;
    case FORM(SCALAR_BFLOAT, 2): READ(uint16_t, bfloat_value); break;
    case FORM(SCALAR_SIGNED, 1): READ(int8_t, +); break;
    case FORM(SCALAR_SIGNED, 2): READ(int16_t, +); break;
    case FORM(SCALAR_SIGNED, 4): READ(int32_t, +); break;
    case FORM(SCALAR_SIGNED, 8): READ(int64_t, +); break;
    case FORM(SCALAR_UNSIGNED, 1): READ(uint8_t, +); break;
    case FORM(SCALAR_UNSIGNED, 2): READ(uint16_t, +); break;
    case FORM(SCALAR_UNSIGNED, 4): READ(uint32_t, +); break;
    case FORM(SCALAR_UNSIGNED, 8): READ(uint64_t, +); break;
    default:
        for (size_t i = 0; i < count; i++)
            numbers[i] = NAN;
    }
}

void values_read(const Component *component, const guint8 *elements, size_t stride, size_t count,
                 double *numbers)
{
    int form = component->size <= 8 ? FORM((int)component->kind, component->size) : 0;
    read_numbers(form, elements + component->offset, stride, count, numbers);
}

static char *real_text(double value, ScalarKind kind, int size)
{
    if (!isfinite(value))
        return g_strdup(isnan(value) ? "NaN" : value < 0 ? "-inf" : "inf");
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    if (value == trunc(value) && fabs(value) < (size == 8 ? 1e15 : 1e9))
        return g_strdup(g_ascii_formatd(text, sizeof text, "%.0f", value));
    for (int digits = kind != SCALAR_REAL ? 4 : size == 4 ? 6 : 15;; digits++) {
        char format[8];
        g_snprintf(format, sizeof format, "%%.%dg", digits);
        double again = g_ascii_strtod(g_ascii_formatd(text, sizeof text, format, value), NULL);
        if (kind != SCALAR_REAL || (size == 4 ? (float)again : again) == value)
            return g_strdup(text);
    }
}

char *number_text(ScalarKind kind, int size, const void *bytes)
{
    uint64_t bits = 0;
    memcpy(&bits, bytes, MIN(size, 8));
    if (kind == SCALAR_OPAQUE && size <= 8)
        return g_strdup_printf("0x%0*" PRIx64, 2 * size, bits);
    if (kind == SCALAR_OPAQUE) {
        GString *text = g_string_new("bytes ");
        for (int i = 0; i < MIN(size, OPAQUE_BYTES_SHOWN); i++)
            g_string_append_printf(text, "%02x", ((const guint8 *)bytes)[i]);
        return g_string_free(g_string_append(text, size > OPAQUE_BYTES_SHOWN ? "..." : ""), FALSE);
    }
    if (size == 8 && kind != SCALAR_REAL)
        return kind == SCALAR_SIGNED ? g_strdup_printf("%" PRId64, (int64_t)bits)
                                     : g_strdup_printf("%" PRIu64, bits);
    double value;
    values_read(&(Component){.size = size, .kind = kind}, bytes, size, 1, &value);
    return kind == SCALAR_SIGNED || kind == SCALAR_UNSIGNED ? g_strdup_printf("%" PRId64, (int64_t)value)
                                                            : real_text(value, kind, size);
}

char *element_text(const ElementType *type, const guint8 *element)
{
    bool is_vector = true;
    EACH (Component, component, type->components)
        is_vector = is_vector && (*component->name == '[' ||
                                  (strlen(component->name) == 2 && strchr("xyzw", component->name[1])));
    GString *text = g_string_new(NULL);
    EACH (Component, component, type->components) {
        char *number = number_text(component->kind, component->size, element + component->offset);
        if (!*component->name) {
            g_string_free(text, TRUE);
            return number;
        }
        g_string_append_printf(text, "%s%s%s%s",
                               text->len   ? ", "
                               : is_vector ? "("
                                           : "{",
                               is_vector ? "" : component->name + 1, is_vector ? "" : "=", number);
        g_free(number);
    }
    return g_string_free(g_string_append_c(text, is_vector ? ')' : '}'), FALSE);
}

bool is_unwritten(const guint8 *buffer, size_t bytes, size_t offset, size_t size)
{
    const uint32_t word = POISON;
    for (size_t at = offset / 4 * 4; at < offset + size; at += 4)
        if (at + 4 <= bytes ? memcmp(buffer + at, &word, 4) != 0
                            : memcmp(buffer + at, &word, bytes - at) != 0)
            return false;
    return true;
}

bool element_is_unwritten(const ElementType *type, const guint8 *buffer, size_t bytes, size_t offset)
{
    EACH (Component, component, type->components)
        if (is_unwritten(buffer, bytes, offset + component->offset, component->size))
            return true;
    return false;
}
