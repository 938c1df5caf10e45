// A record between processes: for each field that is set, its place in the table from 1 and its value; then a
// 0. Numbers go as their bytes, and all else behind a count. As JSON, a long run's report took ten times as
// long to pass on as the run did.
#include "runtime/report/field.h"

static const size_t fixed_sizes[FIELD_LIST + 1] = {[FIELD_INT] = sizeof(int),
                                                   [FIELD_INT64] = sizeof(int64_t),
                                                   [FIELD_DOUBLE] = sizeof(double),
                                                   [FIELD_DIM3] = sizeof(Dim3)};

static void put_count(GString *out, size_t count)
{
    g_string_append_len(out, (char *)&(guint32){count}, sizeof(guint32));
}

static void put_bytes(GString *out, const char *bytes, size_t count)
{
    put_count(out, count);
    g_string_append_len(out, bytes, (gssize)count);
}

static void put_record(GString *out, const RecordType *type, const void *record);

static void put_field(GString *out, const Field *field, const void *record)
{
    switch (field->type) {
    case FIELD_BOOL: break;
    case FIELD_TEXT:
    case FIELD_NUMERAL:
        put_bytes(out, MEMBER(char *, record, field), strlen(MEMBER(char *, record, field)));
        break;
    case FIELD_LOG:
        put_bytes(out, MEMBER(GString *, record, field)->str, MEMBER(GString *, record, field)->len);
        break;
    case FIELD_NUMBERS:
        put_bytes(out, MEMBER(GArray *, record, field)->data,
                  MEMBER(GArray *, record, field)->len * sizeof(double));
        break;
    case FIELD_SETTINGS:
    case FIELD_TEXTS:
    case FIELD_NUMERALS:
        put_count(out, g_strv_length(MEMBER(GStrv, record, field)));
        for (GStrv text = MEMBER(GStrv, record, field); *text; text++)
            put_bytes(out, *text, strlen(*text));
        break;
    case FIELD_RECORD: put_record(out, field->record, &MEMBER(char, record, field)); break;
    case FIELD_LIST:
        put_count(out, MEMBER(GPtrArray *, record, field)->len);
        EACH (void, item, MEMBER(GPtrArray *, record, field))
            put_record(out, field->record, item);
        break;
    default: g_string_append_len(out, &MEMBER(char, record, field), (gssize)fixed_sizes[field->type]);
    }
}

static void put_record(GString *out, const RecordType *type, const void *record)
{
    for (const Field *field = type->fields; field->name; field++)
        if (field_is_set(field, record))
            put_field(g_string_append_c(out, (char)(field - type->fields + 1)), field, record);
    g_string_append_c(out, 0);
}

GBytes *record_to_wire(const RecordType *type, const void *record)
{
    GString *out = g_string_new(NULL);
    put_record(out, type, record);
    return g_string_free_to_bytes(out);
}

// What is left to read. Nothing is trusted to be whole: a value that is cut short is taken as far as it goes.
typedef struct {
    const char *at;
    size_t left;
} Reader;

static Reader take(Reader *reader, size_t count)
{
    Reader taken = {reader->at, MIN(count, reader->left)};
    *reader = (Reader){reader->at + taken.left, reader->left - taken.left};
    return taken;
}

static void take_into(Reader *reader, void *value, size_t size)
{
    Reader bytes = take(reader, size);
    memcpy(value, bytes.at, bytes.left);
}

// Each thing counted takes a byte at least.
static size_t take_count(Reader *reader)
{
    guint32 count = 0;
    take_into(reader, &count, sizeof count);
    return MIN(count, reader->left);
}

static char *take_text(Reader *reader, const Field *field)
{
    Reader bytes = take(reader, take_count(reader));
    return field->is_raw ? g_strndup(bytes.at, bytes.left) : g_utf8_make_valid(bytes.at, (gssize)bytes.left);
}

static GStrv take_texts(Reader *reader, const Field *field)
{
    size_t count = take_count(reader);
    GStrv texts = g_new0(char *, count + 1);
    for (size_t i = 0; i < count && reader->left; i++)
        texts[i] = take_text(reader, field);
    return texts;
}

static void *take_record(Reader *reader, const RecordType *type, void *record);

static void take_field(Reader *reader, const Field *field, void *record)
{
    switch (field->type) {
    case FIELD_BOOL: MEMBER(bool, record, field) = true; break;
    case FIELD_TEXT:
    case FIELD_NUMERAL:
        g_free(MEMBER(char *, record, field));
        MEMBER(char *, record, field) = take_text(reader, field);
        break;
    case FIELD_LOG: {
        g_autofree char *text = take_text(reader, field);
        g_string_append(MEMBER(GString *, record, field), text);
        break;
    }
    case FIELD_NUMBERS: {
        Reader bytes = take(reader, take_count(reader));
        g_array_append_vals(g_array_set_size(MEMBER(GArray *, record, field), 0), bytes.at,
                            bytes.left / sizeof(double));
        break;
    }
    case FIELD_SETTINGS:
    case FIELD_TEXTS:
    case FIELD_NUMERALS:
        g_strfreev(MEMBER(GStrv, record, field));
        MEMBER(GStrv, record, field) = take_texts(reader, field);
        break;
    case FIELD_RECORD: take_record(reader, field->record, &MEMBER(char, record, field)); break;
    case FIELD_LIST:
        for (size_t count = take_count(reader); count > 0 && reader->left; count--)
            g_ptr_array_add(MEMBER(GPtrArray *, record, field),
                            take_record(reader, field->record, record_new(field->record)));
        break;
    default: take_into(reader, &MEMBER(char, record, field), fixed_sizes[field->type]);
    }
}

static void *take_record(Reader *reader, const RecordType *type, void *record)
{
    for (const Field *field = type->fields; field->name && reader->left; field++) {
        if (*reader->at == field - type->fields + 1) {
            take(reader, 1);
            take_field(reader, field, record);
        }
    }
    take(reader, 1);
    return record;
}

void *record_merge(const RecordType *type, void *record, GBytes *wire)
{
    Reader reader = {};
    reader.at = g_bytes_get_data(wire, &reader.left);
    return reader.left ? take_record(&reader, type, record) : record;
}
