#include "tui/files/saver.h"

#include "runtime/plan/data_file.h"
#include "runtime/report/wording.h"
#include "runtime/results/questions.h"
#include "tui/files/draft.h"

struct Saver {
    Client *client;
    BufferInfo *buffer;
    char *path;
    Draft *draft;
    int64_t id, run, written;
};

// With no `cause`, the error has one already.
static bool fail(const Saver *saver, const char *cause, GError **error)
{
    if (cause)
        g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, cause);
    g_prefix_error(error, "cannot save %s to %s: ", saver->buffer->name, saver->path);
    return true;
}

static void ask(const Saver *saver)
{
    g_autoptr(Chunk) chunk = chunk_new();
    chunk->buffer = g_strdup(saver->buffer->name);
    chunk->offset = saver->written;
    client_ask(saver->client, message_new("chunk", saver->id, &chunk_type, chunk));
}

Saver *saver_start(Client *client, const BufferInfo *buffer, const char *path, GError **error)
{
    static int64_t saves;
    g_autoptr(Saver) saver = g_new(Saver, 1);
    *saver = (Saver){client, record_copy(&buffer_info_type, buffer), g_strdup(path), .id = ++saves};
    g_autofree char *too_large =
        g_strdup_printf("only its first %s were kept", counted(buffer->kept, "element").text);
    bool is_whole = buffer->kept >= buffer->count;
    saver->draft = is_whole ? draft_open(path, error) : NULL;
    if (!saver->draft) {
        fail(saver, is_whole ? NULL : too_large, error);
        return NULL;
    }
    ask(saver);
    return g_steal_pointer(&saver);
}

// NumPy has no bfloat16, so that goes as plain bytes, like anything else that it would not know.
static void add_number_type(GString *header, ScalarKind kind, int size)
{
    char letter = kind == SCALAR_HALF                              ? 'f'
                  : kind == SCALAR_BFLOAT || kind == SCALAR_OPAQUE ? 'V'
                                                                   : (char)kind;
    g_string_append_printf(header, "'%c%c%d'", letter == 'V' || size == 1 ? '|' : '<', letter, size);
}

// A vector or a struct of like numbers gets one more dimension. Any other struct gets named fields.
static int add_element_type(GString *header, const ElementType *type)
{
    const Component *first = type->components->pdata[0];
    bool is_uniform = first->size * (int)type->components->len == type->size;
    EACH (Component, component, type->components)
        is_uniform = is_uniform && component->kind == first->kind && component->size == first->size;
    if (is_uniform) {
        add_number_type(header, first->kind, first->size);
        return (int)type->components->len;
    }
    int end = 0;
    g_string_append_c(header, '[');
    EACH (Component, component, type->components) {
        if (component->offset < end) // a union's other members
            continue;
        if (component->offset > end)
            g_string_append_printf(header, "('', '|V%d'), ", component->offset - end);
        g_string_append_printf(header, "('%s', ", component->name + (*component->name == '.'));
        add_number_type(header, component->kind, component->size);
        g_string_append(header, "), ");
        end = component->offset + component->size;
    }
    if (end < type->size)
        g_string_append_printf(header, "('', '|V%d')", type->size - end);
    g_string_append_c(header, ']');
    return 1;
}

static void write_npy_header(const Saver *saver, const ElementType *type)
{
    enum { PREFIX_BYTES = 10, ALIGNMENT = 64 };
    g_autoptr(GString) header = g_string_new("{'descr': ");
    int parts = add_element_type(header, type);
    g_string_append(header, ", 'fortran_order': False, 'shape': (");
    for (guint i = 0; i < saver->buffer->shape->len; i++)
        g_string_append_printf(header, "%.0f, ", g_array_index(saver->buffer->shape, double, i));
    if (parts > 1)
        g_string_append_printf(header, "%d", parts);
    g_string_append(header, ")}");
    int length = (int)(PREFIX_BYTES + header->len + ALIGNMENT) / ALIGNMENT * ALIGNMENT - PREFIX_BYTES;
    fprintf(saver->draft->stream, "\x93NUMPY%c%c%c%c%-*s\n", 1, 0, length & 0xFF, length >> 8, length - 1,
            header->str);
}

bool saver_take(Saver *saver, const Message *answer, GError **error)
{
    if (!answer)
        return fail(saver, "the engine has ended", error);
    if (!message_is(answer, "chunk") || message_id(answer) != saver->id)
        return false;
    g_autoptr(Chunk) chunk = message_record(answer, &chunk_type);
    if (!answer->parts->len || (saver->written && chunk->run != saver->run) ||
        chunk->type.size != saver->buffer->element_size)
        return fail(saver, "a newer run has replaced it", error);
    saver->run = chunk->run;
    if (!saver->written && data_file_is_npy(saver->path))
        write_npy_header(saver, &chunk->type);
    size_t size;
    const void *bytes = g_bytes_get_data(answer->parts->pdata[0], &size);
    saver->written += (int64_t)size;
    bool is_last = saver->written >= saver->buffer->count * chunk->type.size;
    if (!is_last)
        ask(saver);
    if (!draft_write(saver->draft, bytes, size, error) || (is_last && !draft_commit(saver->draft, error)))
        return fail(saver, NULL, error);
    return is_last;
}

const char *saver_path(const Saver *saver)
{
    return saver->path;
}

void saver_free(Saver *saver)
{
    g_clear_pointer(&saver->draft, draft_free);
    buffer_info_free(saver->buffer);
    g_free(saver->path);
    g_free(saver);
}
