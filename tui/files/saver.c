#include "tui/files/saver.h"

#include "runtime/plan/data_file.h"
#include "runtime/report/wording.h"
#include "runtime/results/questions.h"
#include "tui/files/source.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

struct Saver {
    Client *client;
    BufferInfo *buffer;
    char *path, *target, *draft;
    FILE *stream;
    int64_t id, run, written;
};

static bool fail(const Saver *saver, const char *cause, GError **error)
{
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, "cannot save %s to %s: %s", saver->buffer->name,
                saver->path, cause);
    return true;
}

static void ask(const Saver *saver)
{
    g_autoptr(Chunk) chunk = chunk_new();
    chunk->buffer = g_strdup(saver->buffer->name);
    chunk->offset = saver->written;
    client_ask(saver->client, message_new("chunk", saver->id, &chunk_type, chunk));
}

static const char *open_draft(Saver *saver)
{
    struct stat old;
    bool exists = stat(saver->target, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return "it is not a plain file";
    g_autofree char *folder = g_path_get_dirname(saver->target);
    g_autofree char *draft = g_build_filename(folder, ".warpbox-XXXXXX", NULL);
    int descriptor =
        exists && access(saver->target, W_OK) != 0
            ? -1
            : g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, exists ? (int)(old.st_mode & ACCESSPERMS) : 0666);
    if (descriptor < 0)
        return g_strerror(errno);
    saver->draft = g_steal_pointer(&draft);
    saver->stream = fdopen(descriptor, "w");
    return saver->stream ? NULL : g_strerror(errno);
}

Saver *saver_start(Client *client, const BufferInfo *buffer, const char *path, GError **error)
{
    static int64_t saves;
    g_autoptr(Saver) saver = g_new(Saver, 1);
    *saver = (Saver){client, record_copy(&buffer_info_type, buffer), g_strdup(path), path_behind_links(path),
                     .id = ++saves};
    g_autofree char *too_large =
        g_strdup_printf("only its first %s were kept", counted(buffer->kept, "element").text);
    const char *cause = buffer->kept < buffer->count ? too_large : open_draft(saver);
    if (cause) {
        fail(saver, cause, error);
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
    fprintf(saver->stream, "\x93NUMPY%c%c%c%c%-*s\n", 1, 0, length & 0xFF, length >> 8, length - 1,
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
    if (fwrite(bytes, 1, size, saver->stream) != size ||
        (is_last && (fflush(saver->stream) != 0 || rename(saver->draft, saver->target) != 0)))
        return fail(saver, g_strerror(errno), error);
    if (is_last)
        g_clear_pointer(&saver->draft, g_free);
    return is_last;
}

const char *saver_path(const Saver *saver)
{
    return saver->path;
}

void saver_free(Saver *saver)
{
    if (saver->stream)
        fclose(saver->stream);
    if (saver->draft)
        unlink(saver->draft);
    buffer_info_free(saver->buffer);
    g_free(saver->path);
    g_free(saver->target);
    g_free(saver->draft);
    g_free(saver);
}
