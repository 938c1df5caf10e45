// A file in the cache is a checksum and a message. One that does not check out is a miss, and is replaced.
#include "runtime/compile/cache.h"

#include <glib/gstdio.h>
#include <utime.h>

#include "runtime/compile/temporary.h"
#include "runtime/compile/toolkit.h"
#include "runtime/embedded.h"
#include "runtime/host/compiler.h"
#include "runtime/host/stamps.h"
#include "runtime/version.h"

enum {
    MEMORY_BYTES = 64 << 20,
    MEMORY_ENTRIES = 64,
    DISK_BYTES = 256 << 20,
    DISK_ENTRIES = 4000,
    WRITES_BETWEEN_SWEEPS = 200
};

enum { RESULT_PARTS = 4 };

#define CHECKSUM G_CHECKSUM_SHA1

static GQueue recent; // of Compiled, the last used first
static GQueue unwritten;

Compiled *compiled_new(const char *key, CompileResult *result, const char *source_name)
{
    Compiled *compiled = g_rc_box_new(Compiled);
    *compiled = (Compiled){g_strdup(key), result, ptx_summarize(result->ptx, result->log, source_name)};
    // CUB brings an empty kernel of its own, which only its host code has a use for.
    GPtrArray *kernels = compiled->summary->kernels;
    for (guint i = g_bytes_get_size(result->library) ? 0 : kernels->len; i-- > 0;)
        if (g_pattern_match_simple("cub::*EmptyKernel*", ((KernelInfo *)kernels->pdata[i])->name))
            g_ptr_array_remove_index(kernels, i);
    return compiled;
}

Compiled *compiled_ref(Compiled *compiled)
{
    return g_rc_box_acquire(compiled);
}

static void compiled_clear(Compiled *compiled)
{
    ptx_summary_free(compiled->summary);
    compile_result_free(compiled->result);
    g_free(compiled->key);
}

void compiled_unref(Compiled *compiled)
{
    g_rc_box_release_full(compiled, (GDestroyNotify)compiled_clear);
}

static const Field result_fields[] = {FIELD(CompileResult, succeeded, BOOL),
                                      FIELD(CompileResult, cancelled, BOOL),
                                      FIELD(CompileResult, log, TEXT),
                                      FIELD(CompileResult, stamps, TEXT),
                                      FIELD(CompileResult, lowered_names, TEXTS),
                                      {0}};
static const RecordType result_type = {sizeof(CompileResult), result_fields, NULL};

Message *compile_result_message(const CompileResult *result)
{
    Message *message = message_new("compiled", 0, &result_type, result);
    message_attach(message, result->ptx);
    message_attach(message, result->cubin);
    message_attach(message, result->library);
    message_attach(message, result->lines);
    return message;
}

CompileResult *compile_result_from(const Message *message)
{
    CompileResult *result = message_record(message, &result_type);
    result->ptx = g_bytes_ref(message->parts->pdata[0]);
    result->cubin = g_bytes_ref(message->parts->pdata[1]);
    result->library = g_bytes_ref(message->parts->pdata[2]);
    result->lines = g_bytes_ref(message->parts->pdata[3]);
    return result;
}

static void add_text(GChecksum *checksum, const char *text)
{
    text = text ? text : "";
    g_checksum_update(checksum, (const guchar *)text, (gssize)strlen(text) + 1);
}

char *cache_key(const CompileJob *job)
{
    static GChecksum *fixed;
    if (!fixed) {
        fixed = g_checksum_new(CHECKSUM);
        const Toolkit *toolkit = toolkit_find(NULL);
        g_autofree char *identity = toolkit ? toolkit_identity(toolkit) : NULL;
        add_text(fixed, WARPBOX_VERSION);
        add_text(fixed, identity);
        for (const EmbeddedFile *file = embedded_files; file->path; file++)
            if (g_str_has_prefix(file->path, "runtime/"))
                add_text(fixed, file->text);
    }
    g_autoptr(GChecksum) checksum = g_checksum_copy(fixed);
    if (job->tool != TOOL_NVRTC) {
        g_autofree char *identity = host_compiler_identity(job->tool);
        add_text(checksum, identity);
    }
    add_text(checksum, job->name);
    add_text(checksum, job->prelude);
    add_text(checksum, job->source);
    EACH (Header, header, job->headers) {
        add_text(checksum, header->name);
        add_text(checksum, header->text);
    }
    for (GStrv option = job->options; *option; option++)
        add_text(checksum, *option);
    for (GStrv name = job->names; name && *name; name++)
        add_text(checksum, *name);
    return g_strdup(g_checksum_get_string(checksum));
}

static char *disk_path(const char *key)
{
    return g_build_filename(g_get_user_cache_dir(), "warpbox", "compiled", key, NULL);
}

static CompileResult *read_from_disk(const char *key)
{
    g_autofree char *path = disk_path(key);
    g_autofree guint8 *bytes = NULL;
    gsize size, digits = 2 * g_checksum_type_get_length(CHECKSUM);
    if (!g_file_get_contents(path, (char **)&bytes, &size, NULL) || size < digits)
        return NULL;
    g_autofree char *checksum = g_compute_checksum_for_data(CHECKSUM, bytes + digits, size - digits);
    gssize used;
    g_autoptr(Message) message =
        memcmp(checksum, bytes, digits) == 0 ? message_decode(bytes + digits, size - digits, &used) : NULL;
    if (!message || message->parts->len != RESULT_PARTS)
        return NULL;
    g_autoptr(CompileResult) result = compile_result_from(message);
    if (!stamps_hold(result->stamps))
        return NULL;
    g_utime(path, NULL);
    return g_steal_pointer(&result);
}

static void remember(Compiled *compiled)
{
    g_queue_push_head(&recent, compiled_ref(compiled));
    size_t bytes = 0;
    for (GList *link = recent.head; link; link = link->next)
        bytes += g_bytes_get_size(((Compiled *)link->data)->result->ptx) +
                 g_bytes_get_size(((Compiled *)link->data)->result->cubin) +
                 g_bytes_get_size(((Compiled *)link->data)->result->library);
    if (recent.length > MEMORY_ENTRIES || (bytes > MEMORY_BYTES && recent.length > 4))
        compiled_unref(g_queue_pop_tail(&recent));
}

Compiled *cache_find(const char *key, const char *source_name)
{
    for (GList *link = recent.head; link; link = link->next) {
        Compiled *compiled = link->data;
        if (!g_str_equal(compiled->key, key))
            continue;
        g_queue_delete_link(&recent, link);
        if (!stamps_hold(compiled->result->stamps)) {
            compiled_unref(compiled);
            return NULL;
        }
        g_queue_push_head(&recent, compiled);
        return compiled_ref(compiled);
    }
    CompileResult *result = read_from_disk(key);
    Compiled *compiled = result ? compiled_new(key, result, source_name) : NULL;
    if (compiled)
        remember(compiled);
    return compiled;
}

// The cache only saves time, so a disk that will not take it is no error.
void cache_flush(void)
{
    for (Compiled *compiled; (compiled = g_queue_pop_head(&unwritten)); compiled_unref(compiled)) {
        g_autofree char *path = disk_path(compiled->key);
        g_autofree char *folder = g_path_get_dirname(path);
        g_autoptr(Message) message = compile_result_message(compiled->result);
        g_autoptr(GByteArray) bytes = g_byte_array_new();
        message_encode(message, bytes);
        g_autofree char *checksum = g_compute_checksum_for_data(CHECKSUM, bytes->data, bytes->len);
        g_byte_array_prepend(bytes, (guint8 *)checksum, strlen(checksum));
        g_mkdir_with_parents(folder, 0700);
        g_file_set_contents_full(path, (char *)bytes->data, bytes->len, G_FILE_SET_CONTENTS_NONE, 0600, NULL);
        // By chance, so that many short runs sweep as often as one long one. Large entries hasten it.
        if (g_random_int_range(0, WRITES_BETWEEN_SWEEPS) <=
            (int)(bytes->len / (DISK_BYTES / 8 / WRITES_BETWEEN_SWEEPS)))
            sweep_folder(folder, DISK_BYTES, DISK_ENTRIES);
    }
}

static gboolean flush_when_idle(void *)
{
    cache_flush();
    return G_SOURCE_REMOVE;
}

void cache_add(Compiled *compiled, bool lasting)
{
    remember(compiled);
    if (!lasting || !compiled->result->succeeded)
        return;
    // Not at once, as the run that waits for this compile comes first.
    if (!unwritten.length)
        g_timeout_add_full(G_PRIORITY_LOW, 200, flush_when_idle, NULL, NULL);
    g_queue_push_tail(&unwritten, compiled_ref(compiled));
}
