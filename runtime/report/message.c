#include "runtime/report/message.h"

enum { MAX_PARTS = 16, MAX_MESSAGE_BYTES = 1 << 30, NUMBER_BYTES = sizeof(guint32) };

static Message *message_with(json_t *body)
{
    return g_memdup2(&(Message){body, g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref)},
                     sizeof(Message));
}

Message *message_new(const char *type, int64_t id, const RecordType *record_type, const void *record)
{
    return message_with(json_pack("{sssIso*}", "type", type, "id", (json_int_t)id, "data",
                                  record ? record_to_wire(record_type, record) : NULL));
}

void message_free(Message *message)
{
    json_decref(message->body);
    g_ptr_array_unref(message->parts);
    g_free(message);
}

void message_attach(Message *message, GBytes *part)
{
    g_ptr_array_add(message->parts, g_bytes_ref(part));
}

bool message_is(const Message *message, const char *type)
{
    return g_strcmp0(json_string_value(json_object_get(message->body, "type")), type) == 0;
}

int64_t message_id(const Message *message)
{
    return json_integer_value(json_object_get(message->body, "id"));
}

void *message_record(const Message *message, const RecordType *type)
{
    return record_merge(type, record_new(type), json_object_get(message->body, "data"));
}

static void append_number(GByteArray *out, size_t number)
{
    guint32 stored = GUINT32_TO_LE(number);
    g_byte_array_append(out, (guint8 *)&stored, sizeof stored);
}

void message_encode(const Message *message, GByteArray *out)
{
    g_autofree char *json = json_dumps(message->body, JSON_COMPACT);
    append_number(out, message->parts->len + 1);
    append_number(out, strlen(json));
    EACH (GBytes, part, message->parts)
        append_number(out, g_bytes_get_size(part));
    g_byte_array_append(out, (guint8 *)json, strlen(json));
    EACH (GBytes, part, message->parts)
        g_byte_array_append(out, g_bytes_get_data(part, NULL), g_bytes_get_size(part));
    g_byte_array_append(out, (const guint8 *)"\n", 1);
}

static size_t number_at(const guint8 *bytes, size_t index)
{
    guint32 stored;
    memcpy(&stored, bytes + index * NUMBER_BYTES, sizeof stored);
    return GUINT32_FROM_LE(stored);
}

Message *message_decode(const guint8 *bytes, size_t size, gssize *used)
{
    *used = 0;
    if (size < NUMBER_BYTES)
        return NULL;
    size_t parts = number_at(bytes, 0), header = (parts + 1) * NUMBER_BYTES, total = header + 1;
    bool plausible = parts >= 1 && parts <= MAX_PARTS;
    for (size_t i = 1; plausible && size >= header && i <= parts; i++)
        total += number_at(bytes, i);
    plausible = plausible && total <= MAX_MESSAGE_BYTES;
    if (plausible && size < total)
        return NULL;
    json_t *body = plausible ? json_loadb((const char *)bytes + header, number_at(bytes, 1), 0, NULL) : NULL;
    *used = body ? (gssize)total : -1;
    if (!body)
        return NULL;
    Message *message = message_with(body);
    const guint8 *part = bytes + header + number_at(bytes, 1);
    for (size_t i = 2; i <= parts; part += number_at(bytes, i++))
        g_ptr_array_add(message->parts, g_bytes_new(part, number_at(bytes, i)));
    return message;
}
