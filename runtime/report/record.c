#include "runtime/report/record.h"

#include <math.h>

#define MEMBER(Type, record, field) (*(Type *)((char *)(record) + (field)->offset))

static void record_init(const RecordType *type, void *record)
{
    for (const Field *field = type->fields; field->name; field++) {
        switch (field->type) {
        case FIELD_LOG: MEMBER(GString *, record, field) = g_string_new(NULL); break;
        case FIELD_NUMBERS: MEMBER(GArray *, record, field) = g_array_new(FALSE, TRUE, sizeof(double)); break;
        case FIELD_RECORD: record_init(field->record, &MEMBER(char, record, field)); break;
        case FIELD_LIST:
            MEMBER(GPtrArray *, record, field) = g_ptr_array_new_with_free_func(field->record->free);
            break;
        default: break;
        }
    }
}

void *record_new(const RecordType *type)
{
    void *record = g_malloc0(type->size);
    record_init(type, record);
    return record;
}

static void record_clear(const RecordType *type, void *record)
{
    for (const Field *field = type->fields; field->name; field++) {
        switch (field->type) {
        case FIELD_TEXT:
        case FIELD_NUMERAL: g_free(MEMBER(char *, record, field)); break;
        case FIELD_SETTINGS:
        case FIELD_TEXTS:
        case FIELD_NUMERALS: g_strfreev(MEMBER(GStrv, record, field)); break;
        case FIELD_LOG: g_string_free(MEMBER(GString *, record, field), TRUE); break;
        case FIELD_NUMBERS: g_array_unref(MEMBER(GArray *, record, field)); break;
        case FIELD_RECORD: record_clear(field->record, &MEMBER(char, record, field)); break;
        case FIELD_LIST: g_ptr_array_unref(MEMBER(GPtrArray *, record, field)); break;
        default: break;
        }
    }
}

void record_free(const RecordType *type, void *record)
{
    if (record)
        record_clear(type, record);
    g_free(record);
}

void *record_copy(const RecordType *type, const void *record)
{
    json_auto_t *wire = record_to_wire(type, record);
    return record_merge(type, record_new(type), wire);
}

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

static bool is_set(const Field *field, const void *record)
{
    switch (field->type) {
    case FIELD_BOOL: return MEMBER(bool, record, field);
    case FIELD_INT: return MEMBER(int, record, field) != 0;
    case FIELD_INT64: return MEMBER(int64_t, record, field) != 0;
    case FIELD_DOUBLE: return MEMBER(double, record, field) != 0;
    case FIELD_LOG: return MEMBER(GString *, record, field)->len != 0;
    case FIELD_NUMBERS: return MEMBER(GArray *, record, field)->len != 0;
    case FIELD_LIST: return MEMBER(GPtrArray *, record, field)->len != 0;
    case FIELD_DIM3: return memcmp(&MEMBER(Dim3, record, field), &(Dim3){0}, sizeof(Dim3)) != 0;
    case FIELD_RECORD:
        for (const Field *inner = field->record->fields; inner->name; inner++)
            if (is_set(inner, &MEMBER(char, record, field)))
                return true;
        return false;
    default: return MEMBER(void *, record, field) != NULL;
    }
}

// Between processes, doubles go as their bytes: printing a plot's would take longer than its kernel.
static json_t *packed_numbers(const GArray *numbers)
{
    g_autofree char *text = g_base64_encode((guchar *)numbers->data, numbers->len * sizeof(double));
    return json_string_nocheck(text);
}

static json_t *record_json(const RecordType *type, const void *record, bool for_users);

static json_t *array_json(const Field *field, const void *record, bool for_users)
{
    json_t *array = json_array();
    if (field->type == FIELD_LIST) {
        EACH (void, item, MEMBER(GPtrArray *, record, field))
            json_array_append_new(array, record_json(field->record, item, for_users));
    } else if (field->type == FIELD_NUMBERS) {
        const GArray *numbers = MEMBER(GArray *, record, field);
        for (guint i = 0; i < numbers->len; i++)
            json_array_append_new(array, number_json(g_array_index(numbers, double, i)));
    } else {
        bool as_numbers = for_users && field->type == FIELD_NUMERALS;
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
        json_object_set_new(object, sides[0], numeral_json(sides[1]));
    }
    return object;
}

static json_t *field_json(const Field *field, const void *record, bool for_users)
{
    switch (field->type) {
    case FIELD_BOOL: return json_boolean(MEMBER(bool, record, field));
    case FIELD_INT: return json_integer(MEMBER(int, record, field));
    case FIELD_INT64: return json_integer(MEMBER(int64_t, record, field));
    case FIELD_DOUBLE: return number_json(MEMBER(double, record, field));
    case FIELD_TEXT:
    case FIELD_NUMERAL: {
        const char *text = MEMBER(char *, record, field);
        return for_users && field->type == FIELD_NUMERAL ? numeral_json(text) : text_json(text, -1);
    }
    case FIELD_LOG: {
        const GString *log = MEMBER(GString *, record, field);
        return text_json(log->str, (gssize)log->len);
    }
    case FIELD_DIM3: {
        Dim3 size = MEMBER(Dim3, record, field);
        return json_pack("[III]", (json_int_t)size.x, (json_int_t)size.y, (json_int_t)size.z);
    }
    case FIELD_RECORD: return record_json(field->record, &MEMBER(char, record, field), for_users);
    case FIELD_NUMBERS:
        return for_users ? array_json(field, record, true) : packed_numbers(MEMBER(GArray *, record, field));
    case FIELD_SETTINGS:
        return for_users ? settings_json(MEMBER(GStrv, record, field)) : array_json(field, record, false);
    default: return array_json(field, record, for_users);
    }
}

static json_t *record_json(const RecordType *type, const void *record, bool for_users)
{
    json_t *object = json_object();
    for (const Field *field = type->fields; field->name; field++) {
        FieldShown shown = for_users ? field->shown : SHOWN_IF_SET;
        if (shown == SHOWN_ALWAYS || (shown == SHOWN_IF_SET && is_set(field, record)))
            json_object_set_new_nocheck(object, field->name, field_json(field, record, for_users));
    }
    return object;
}

json_t *record_to_wire(const RecordType *type, const void *record)
{
    return record_json(type, record, false);
}

json_t *record_to_json(const RecordType *type, const void *record)
{
    return record_json(type, record, true);
}

static double json_to_number(const json_t *value)
{
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static const char *json_to_text(const json_t *value)
{
    return json_is_string(value) ? json_string_value(value) : "";
}

static void merge_field(const Field *field, void *record, const json_t *value)
{
    size_t count = json_array_size(value);
    switch (field->type) {
    case FIELD_BOOL: MEMBER(bool, record, field) = json_is_true(value); break;
    case FIELD_INT: MEMBER(int, record, field) = (int)json_integer_value(value); break;
    case FIELD_INT64: MEMBER(int64_t, record, field) = json_integer_value(value); break;
    case FIELD_DOUBLE: MEMBER(double, record, field) = json_to_number(value); break;
    case FIELD_LOG: g_string_append(MEMBER(GString *, record, field), json_to_text(value)); break;
    case FIELD_RECORD: record_merge(field->record, &MEMBER(char, record, field), value); break;
    case FIELD_TEXT:
    case FIELD_NUMERAL:
        g_free(MEMBER(char *, record, field));
        MEMBER(char *, record, field) = g_strdup(json_to_text(value));
        break;
    case FIELD_SETTINGS:
    case FIELD_TEXTS:
    case FIELD_NUMERALS:
        g_strfreev(MEMBER(GStrv, record, field));
        MEMBER(GStrv, record, field) = g_new0(char *, count + 1);
        for (size_t i = 0; i < count; i++)
            MEMBER(GStrv, record, field)[i] = g_strdup(json_to_text(json_array_get(value, i)));
        break;
    case FIELD_NUMBERS: {
        gsize size = 0;
        g_autofree guchar *bytes = g_base64_decode(json_to_text(value), &size);
        g_array_append_vals(g_array_set_size(MEMBER(GArray *, record, field), 0), bytes,
                            size / sizeof(double));
        break;
    }
    case FIELD_DIM3:
        MEMBER(Dim3, record, field) =
            (Dim3){json_integer_value(json_array_get(value, 0)), json_integer_value(json_array_get(value, 1)),
                   json_integer_value(json_array_get(value, 2))};
        break;
    case FIELD_LIST:
        for (size_t i = 0; i < count; i++)
            g_ptr_array_add(MEMBER(GPtrArray *, record, field),
                            record_merge(field->record, record_new(field->record), json_array_get(value, i)));
        break;
    }
}

void *record_merge(const RecordType *type, void *record, const json_t *wire)
{
    for (const Field *field = type->fields; field->name; field++) {
        const json_t *value = json_object_get(wire, field->name);
        if (value)
            merge_field(field, record, value);
    }
    return record;
}
