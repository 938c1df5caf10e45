#include "runtime/report/message.h"

enum { OWN_STRINGS = 2, MAX_STRINGS = 16, MAX_MESSAGE_BYTES = 1 << 30 };

typedef struct {
    int64_t id;
    guint32 count, sizes[MAX_STRINGS]; // only `count` of them are sent
} Frame;

// Takes the type and the data.
static Message *message_with(char *type, int64_t id, GBytes *data)
{
    return g_memdup2(
        &(Message){type, id, data, g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref)},
        sizeof(Message));
}

Message *message_new(const char *type, int64_t id, const RecordType *record_type, const void *record)
{
    return message_with(g_strdup(type), id,
                        record ? record_to_wire(record_type, record) : g_bytes_new(NULL, 0));
}

Message *message_retyped(const Message *message, const char *type)
{
    Message *copy = message_with(g_strdup(type), message->id, g_bytes_ref(message->data));
    EACH (GBytes, part, message->parts)
        message_attach(copy, part);
    return copy;
}

void message_free(Message *message)
{
    g_free(message->type);
    g_bytes_unref(message->data);
    g_ptr_array_unref(message->parts);
    g_free(message);
}

void message_attach(Message *message, GBytes *part)
{
    g_ptr_array_add(message->parts, g_bytes_ref(part));
}

bool message_is(const Message *message, const char *type)
{
    return g_str_equal(message->type, type);
}

int64_t message_id(const Message *message)
{
    return message->id;
}

void *message_record(const Message *message, const RecordType *type)
{
    return record_merge(type, record_new(type), message->data);
}

static size_t frame_bytes(guint32 count)
{
    return offsetof(Frame, sizes) + count * sizeof(guint32);
}

void message_encode(const Message *message, GByteArray *out)
{
    Frame frame = {message->id, OWN_STRINGS, {strlen(message->type), g_bytes_get_size(message->data)}};
    EACH (GBytes, part, message->parts)
        frame.sizes[frame.count++] = g_bytes_get_size(part);
    g_byte_array_append(out, (guint8 *)&frame, frame_bytes(frame.count));
    g_byte_array_append(out, (guint8 *)message->type, frame.sizes[0]);
    g_byte_array_append(out, g_bytes_get_data(message->data, NULL), frame.sizes[1]);
    EACH (GBytes, part, message->parts)
        g_byte_array_append(out, g_bytes_get_data(part, NULL), g_bytes_get_size(part));
    g_byte_array_append(out, (const guint8 *)"\n", 1);
}

Message *message_decode(const guint8 *bytes, size_t size, gssize *used)
{
    *used = 0;
    if (size < frame_bytes(0))
        return NULL;
    Frame frame = {};
    memcpy(&frame, bytes, MIN(size, sizeof frame));
    bool plausible = frame.count >= OWN_STRINGS && frame.count <= MAX_STRINGS;
    size_t total = frame_bytes(frame.count) + 1;
    for (guint32 i = 0; plausible && i < frame.count; i++)
        total += frame.sizes[i];
    plausible = plausible && total <= MAX_MESSAGE_BYTES;
    if (plausible && size < total)
        return NULL;
    *used = plausible && bytes[total - 1] == '\n' ? (gssize)total : -1;
    if (*used < 0)
        return NULL;
    const guint8 *type = bytes + frame_bytes(frame.count), *data = type + frame.sizes[0],
                 *part = data + frame.sizes[1];
    Message *message = message_with(g_strndup((const char *)type, frame.sizes[0]), frame.id,
                                    g_bytes_new(data, frame.sizes[1]));
    for (guint32 i = OWN_STRINGS; i < frame.count; part += frame.sizes[i++])
        g_ptr_array_add(message->parts, g_bytes_new(part, frame.sizes[i]));
    return message;
}
