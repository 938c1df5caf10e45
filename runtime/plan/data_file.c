#include "runtime/plan/data_file.h"

#include <inttypes.h>
#include <stdckdint.h>

#include "runtime/plan/runner.h"
#include "runtime/report/wording.h"
#include "runtime/results/values.h"

typedef struct {
    Component number;
    bool is_big_endian, by_columns;
    int64_t count, rows, columns; // the last two only for two dimensions
    size_t data_offset;
    char type[8];
} NpyHeader;

G_GNUC_PRINTF(2, 3) static void *refuse(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(G_FILE_ERROR, G_FILE_ERROR_INVAL, format, arguments));
    va_end(arguments);
    return NULL;
}

static char *header_field(const char *header, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, header, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static bool read_header(GBytes *file, NpyHeader *header, GError **error)
{
    size_t size;
    const guint8 *bytes = g_bytes_get_data(file, &size);
    if (size < 12 || memcmp(bytes, "\x93NUMPY", 6) != 0)
        return refuse(error, "it does not begin as a .npy file does");
    size_t length = bytes[8] | bytes[9] << 8, start = bytes[6] == 1 ? 10 : 12;
    if (start == 12)
        length |= (size_t)bytes[10] << 16 | (size_t)bytes[11] << 24;
    header->data_offset = start + length;
    if (header->data_offset > size)
        return refuse(error, "it is cut short");
    g_autofree char *text = g_strndup((const char *)bytes + start, length);
    g_autofree char *type = header_field(text, "'descr':\\s*'([<>|=](?:[iu][1248]|f[248]|b1|c8|c16))'");
    g_autofree char *shape = header_field(text, "'shape':\\s*\\(([\\dL, ]*)\\)");
    if (!type || !shape)
        return refuse(error, "its elements are not plain numbers");
    g_strlcpy(header->type, type, sizeof header->type);
    int per_element = type[1] == 'c' ? 2 : 1, dimensions = 0;
    header->number.size = (int)g_ascii_strtoll(type + 2, NULL, 10) / per_element;
    header->number.kind = type[1] == 'i'             ? SCALAR_SIGNED
                          : strchr("ub", type[1])    ? SCALAR_UNSIGNED
                          : header->number.size == 2 ? SCALAR_HALF
                                                     : SCALAR_REAL;
    header->is_big_endian = type[0] == '>';
    header->count = per_element;
    for (char *at = shape; *(at += strspn(at, "L, ")); dimensions++) {
        header->rows = header->columns;
        header->columns = g_ascii_strtoll(at, &at, 10);
        if (ckd_mul(&header->count, header->count, header->columns))
            return refuse(error, "it is cut short");
    }
    if (dimensions != 2 || per_element != 1)
        header->rows = 0;
    header->by_columns = dimensions > 1 && strstr(text, "'fortran_order': True");
    if (header->by_columns && !header->rows)
        return refuse(error, "it is in Fortran order: save numpy.ascontiguousarray of it");
    return header->count <= (int64_t)(size - header->data_offset) / header->number.size ||
           refuse(error, "it is cut short");
}

// Fails where the number would not come through whole. Rounding a double to a float is what was asked.
static bool convert(const Component *from, const guint8 *source, const Component *to, guint8 *target)
{
    if (from->kind == to->kind && from->size == to->size)
        return memcpy(target, source, to->size);
    double value;
    values_read(from, source, 0, 1, &value);
    float narrow = (float)value;
    if (to->kind == SCALAR_REAL)
        return memcpy(target, to->size == 4 ? (void *)&narrow : (void *)&value, to->size);
    if (!(ABS(value) < 0x1p53))
        return false;
    int64_t integer = (int64_t)value;
    memcpy(target, &integer, to->size);
    double again;
    values_read(&(Component){.size = to->size, .kind = to->kind}, target, 0, 1, &again);
    return again == value;
}

static GBytes *npy_contents(GBytes *file, const PlanBuffer *buffer, GError **error)
{
    NpyHeader header = {};
    if (!read_header(file, &header, error))
        return NULL;
    const ElementType *type = buffer->type;
    int64_t parts = type->components->len;
    if (header.count != buffer->count * parts)
        return refuse(error, "it holds %s, and the buffer takes %s", counted(header.count, "number").text,
                      grouped(buffer->count * parts).text);
    if (header.rows && buffer->rows && parts == 1 && header.rows != buffer->rows)
        return refuse(
            error, "its shape is [%" PRId64 "][%" PRId64 "], and the buffer's is [%" PRId64 "][%" PRId64 "]",
            header.rows, header.columns, buffer->rows, buffer->columns);
    bool is_as_stored =
        !header.is_big_endian && !header.by_columns && header.count * header.number.size == buffer->bytes;
    EACH (Component, component, type->components) {
        bool same = component->kind == header.number.kind && component->size == header.number.size;
        is_as_stored = is_as_stored && same;
        if (!same && component->kind != SCALAR_REAL && component->kind != SCALAR_SIGNED &&
            component->kind != SCALAR_UNSIGNED)
            return refuse(error,
                          "its '%s' numbers cannot be turned into %s: load them into a float buffer, and "
                          "fill this one from that",
                          header.type, type->name);
    }
    if (is_as_stored)
        return g_bytes_new_from_bytes(file, header.data_offset, buffer->bytes);

    const guint8 *data = (const guint8 *)g_bytes_get_data(file, NULL) + header.data_offset;
    g_autofree guint8 *contents = g_malloc0(buffer->bytes);
    for (int64_t i = 0; i < header.count; i++) {
        const guint8 *stored =
            data + (header.by_columns ? i % header.columns * header.rows + i / header.columns : i) *
                       header.number.size;
        guint8 number[8];
        for (int byte = 0; byte < header.number.size; byte++)
            number[byte] = stored[header.is_big_endian ? header.number.size - 1 - byte : byte];
        const Component *component = type->components->pdata[i % parts];
        if (!convert(&header.number, number, component,
                     contents + i / parts * type->size + component->offset)) {
            g_autofree char *text = number_text(header.number.kind, header.number.size, number);
            return refuse(error, "its number %s, at %" PRId64 ", does not fit in %s", text, i, type->name);
        }
    }
    return g_bytes_new_take(g_steal_pointer(&contents), buffer->bytes);
}

static GBytes *data_file_contents(GBytes *file, bool is_npy, const PlanBuffer *buffer, GError **error)
{
    if (is_npy)
        return npy_contents(file, buffer, error);
    if ((int64_t)g_bytes_get_size(file) != buffer->bytes)
        return refuse(error,
                      "it has %s, and the buffer takes %s; a file that is not .npy is read as raw elements",
                      counted((int64_t)g_bytes_get_size(file), "byte").text, grouped(buffer->bytes).text);
    return g_bytes_ref(file);
}

GBytes *data_file_read(const char *folder, const PlanBuffer *buffer, bool *is_as_stored, GError **error)
{
    g_autofree char *path = g_canonicalize_filename(buffer->step->file, folder);
    g_autoptr(GMappedFile) mapped = g_file_test(path, G_FILE_TEST_IS_REGULAR)
                                        ? g_mapped_file_new(path, FALSE, error)
                                        : refuse(error, "there is no file %s", path);
    g_autoptr(GBytes) file = mapped ? g_mapped_file_get_bytes(mapped) : NULL;
    GBytes *contents = file ? data_file_contents(file, data_file_is_npy(path), buffer, error) : NULL;
    *is_as_stored = contents && (const char *)g_bytes_get_data(contents, NULL) + buffer->bytes ==
                                    g_mapped_file_get_contents(mapped) + g_mapped_file_get_length(mapped);
    return contents;
}

bool data_file_is_npy(const char *path)
{
    g_autofree char *lower = g_ascii_strdown(path, -1);
    return g_str_has_suffix(lower, ".npy");
}

bool run_file_load(Runner *runner, const PlanBuffer *buffer)
{
    const Step *step = buffer->step;
    ops_doing(runner->ops, step->line, "reading the file");
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) contents = data_file_read(runner->job->request.folder, buffer, &(bool){0}, &error);
    if (!contents) {
        ops_find(runner->ops, SEVERITY_ERROR, "file", step->line, "%s cannot be filled from %s: %s.",
                 buffer->name, step->file, error->message);
        return false;
    }
    if (buffer->variable && ops_sync(runner->ops, step->line, NULL) != cudaSuccess)
        return false;
    return ops_own_copy(runner->ops, step->line, runner->allocations[buffer->index]->address,
                        (Address)g_bytes_get_data(contents, NULL), buffer->bytes);
}
