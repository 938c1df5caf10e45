#include "runtime/report/field.h"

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

void *record_add(const RecordType *type, void *record, const void *other)
{
    g_autoptr(GBytes) wire = record_to_wire(type, other);
    return record_merge(type, record, wire);
}

void *record_copy(const RecordType *type, const void *record)
{
    return record_add(type, record_new(type), record);
}

bool field_is_set(const Field *field, const void *record)
{
    switch (field->type) {
    case FIELD_BOOL: return MEMBER(bool, record, field);
    case FIELD_INT: return MEMBER(int, record, field) != 0;
    case FIELD_INT64: return MEMBER(int64_t, record, field) != 0;
    case FIELD_DOUBLE: return MEMBER(double, record, field) != 0;
    case FIELD_LOG: return MEMBER(GString *, record, field)->len != 0;
    case FIELD_NUMBERS: return MEMBER(GArray *, record, field)->len != 0;
    case FIELD_LIST: return MEMBER(GPtrArray *, record, field)->len != 0;
    case FIELD_DIM3: return memcmp(&MEMBER(Dim3, record, field), &(Dim3){}, sizeof(Dim3)) != 0;
    case FIELD_RECORD:
        for (const Field *inner = field->record->fields; inner->name; inner++)
            if (field_is_set(inner, &MEMBER(char, record, field)))
                return true;
        return false;
    default: return MEMBER(void *, record, field) != NULL;
    }
}

void move_items(GPtrArray *to, GPtrArray *from)
{
    gsize count;
    g_autofree void **taken = g_ptr_array_steal(from, &count);
    for (gsize i = 0; i < count; i++)
        g_ptr_array_add(to, taken[i]);
}
