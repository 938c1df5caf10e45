// A record is a plain struct with a table of its fields. From that one table come its JSON, its form on the
// wire, its copy and its release, so a new field is one line in the struct and one in the table.
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    FIELD_BOOL,     // bool
    FIELD_INT,      // int
    FIELD_INT64,    // int64_t
    FIELD_DOUBLE,   // double; one that is not finite is null in JSON
    FIELD_TEXT,     // char *
    FIELD_LOG,      // GString *, which a merge appends to
    FIELD_NUMERAL,  // char * that spells a value exactly; a number for users, where JSON has one
    FIELD_TEXTS,    // GStrv
    FIELD_NUMERALS, // GStrv of numerals
    FIELD_SETTINGS, // GStrv of NAME=VALUE; an object for users, with numbers where JSON has them
    FIELD_NUMBERS,  // GArray of double
    FIELD_DIM3,     // Dim3
    FIELD_RECORD,   // a record held in place
    FIELD_LIST,     // GPtrArray of records, which a merge appends to
} FieldType;

typedef enum {
    SHOWN_ALWAYS,
    SHOWN_IF_SET,
    SHOWN_NEVER, // travels between our processes, but is not part of --json
} FieldShown;

typedef struct RecordType RecordType;

typedef struct {
    const char *name;
    size_t offset;
    FieldType type;
    FieldShown shown;
    bool is_raw;              // a path or the like, which need not be UTF-8
    const RecordType *record; // for FIELD_RECORD and FIELD_LIST
} Field;

struct RecordType {
    size_t size;
    const Field *fields; // ended by one with no name
    GDestroyNotify free;
};

// 64 bits, so that a size that no GPU takes can still be reported as the user wrote it.
typedef struct {
    int64_t x, y, z;
} Dim3;

#define FIELD(Struct, member, field_type, ...) \
    {.name = #member, .offset = offsetof(Struct, member), .type = FIELD_##field_type, __VA_ARGS__}

// Defines prefix_type, prefix_new and prefix_free, which DECLARE_RECORD declares.
#define DEFINE_RECORD(Struct, prefix, ...)                                                             \
    static const Field prefix##_fields[] = {__VA_ARGS__, {0}};                                         \
    const RecordType prefix##_type = {sizeof(Struct), prefix##_fields, (GDestroyNotify)prefix##_free}; \
    struct Struct *prefix##_new(void)                                                                  \
    {                                                                                                  \
        return record_new(&prefix##_type);                                                             \
    }                                                                                                  \
    void prefix##_free(struct Struct *record)                                                          \
    {                                                                                                  \
        record_free(&prefix##_type, record);                                                           \
    }

#define DECLARE_RECORD(Struct, prefix)         \
    extern const RecordType prefix##_type;     \
    struct Struct *prefix##_new(void);         \
    void prefix##_free(struct Struct *record); \
    G_DEFINE_AUTOPTR_CLEANUP_FUNC(Struct, prefix##_free)

// Lists, logs and arrays of numbers start empty, never NULL. Texts start NULL.
void *record_new(const RecordType *type);
void record_free(const RecordType *type, void *record);
void *record_copy(const RecordType *type, const void *record);

// The form that travels between processes. It leaves out what is unset, so it can be a partial update.
GBytes *record_to_wire(const RecordType *type, const void *record);
// Applies the fields that `wire` has, with all texts but raw ones made valid UTF-8, and returns `record`.
void *record_merge(const RecordType *type, void *record, GBytes *wire);
// The same, with the fields that are set in `other`.
void *record_add(const RecordType *type, void *record, const void *other);
// The form that --json prints.
json_t *record_to_json(const RecordType *type, const void *record);

// Appends the items of `from`, and leaves it empty.
void move_items(GPtrArray *to, GPtrArray *from);

static inline double dim3_volume(Dim3 size)
{
    return (double)size.x * (double)size.y * (double)size.z;
}

// Where the index falls in the shape, with x running fastest.
static inline Dim3 position_in(uint64_t index, Dim3 shape)
{
    int64_t rest = (int64_t)index / shape.x;
    return (Dim3){(int64_t)index % shape.x, rest % shape.y, rest / shape.y};
}

// Loops over a GPtrArray: EACH(Finding, finding, report->findings) { ... }
#define EACH(Type, item, list)                                                  \
    for (Type **item##_at = (Type **)(list)->pdata,                             \
              **item##_end = item##_at ? item##_at + (list)->len : NULL, *item; \
         item##_at != item##_end && ((item) = *item##_at, true); item##_at++)
