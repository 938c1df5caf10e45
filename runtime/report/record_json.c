// A record as --json prints it.
#include <math.h>

#include "runtime/report/field.h"

static json_t *text_json(const char *text, gssize length)
{
    g_autofree char *valid = g_utf8_make_valid(text ? text : "", length);
    return json_string_nocheck(valid);
}

static json_t *number_json(double number)
{
    if (!isfinite(number))
        return json_null();
    return number == trunc(number) && fabs(number) < 0x1p53 ? json_integer((json_int_t)number)
                                                            : json_real(number);
}

static json_t *numeral_json(const char *numeral)
{
    if (!numeral)
        return json_null();
    json_t *number = json_loads(numeral, JSON_DECODE_ANY, NULL);
    return number ? number : text_json(numeral, -1);
}

static json_t *array_json(const Field *field, const void *record)
{
    json_t *array = json_array();
    if (field->type == FIELD_LIST) {
        EACH (void, item, MEMBER(GPtrArray *, record, field))
            json_array_append_new(array, record_to_json(field->record, item));
    } else if (field->type == FIELD_NUMBERS) {
        const GArray *numbers = MEMBER(GArray *, record, field);
        for (guint i = 0; i < numbers->len; i++)
            json_array_append_new(array, number_json(g_array_index(numbers, double, i)));
    } else {
        bool as_numbers = field->type == FIELD_NUMERALS;
        for (GStrv text = MEMBER(GStrv, record, field); text && *text; text++)
            json_array_append_new(array, as_numbers ? numeral_json(*text) : text_json(*text, -1));
    }
    return array;
}

static json_t *settings_json(GStrv settings)
{
    json_t *object = json_object();
    for (; settings && *settings; settings++) {
        g_auto(GStrv) sides = g_strsplit(*settings, "=", 2);
        if (sides[0])
            json_object_set_new(object, sides[0], numeral_json(sides[1]));
    }
    return object;
}

static json_t *field_json(const Field *field, const void *record)
{
    switch (field->type) {
    case FIELD_BOOL: return json_boolean(MEMBER(bool, record, field));
    case FIELD_INT: return json_integer(MEMBER(int, record, field));
    case FIELD_INT64: return json_integer(MEMBER(int64_t, record, field));
    case FIELD_DOUBLE: return number_json(MEMBER(double, record, field));
    case FIELD_TEXT:
    case FIELD_NUMERAL: {
        const char *text = MEMBER(char *, record, field);
        return field->type == FIELD_NUMERAL ? numeral_json(text) : text_json(text, -1);
    }
    case FIELD_LOG: {
        const GString *log = MEMBER(GString *, record, field);
        return text_json(log->str, (gssize)log->len);
    }
    case FIELD_DIM3: {
        Dim3 size = MEMBER(Dim3, record, field);
        return json_pack("[III]", (json_int_t)size.x, (json_int_t)size.y, (json_int_t)size.z);
    }
    case FIELD_RECORD: return record_to_json(field->record, &MEMBER(char, record, field));
    case FIELD_SETTINGS: return settings_json(MEMBER(GStrv, record, field));
    default: return array_json(field, record);
    }
}

json_t *record_to_json(const RecordType *type, const void *record)
{
    json_t *object = json_object();
    for (const Field *field = type->fields; field->name; field++) {
        if (field->shown == SHOWN_ALWAYS || (field->shown == SHOWN_IF_SET && field_is_set(field, record)))
            json_object_set_new_nocheck(object, field->name, field_json(field, record));
    }
    return object;
}
