// What our processes send each other, and what the compile cache stores: a type, an id, a record and byte
// strings. On the wire: the id, the number of strings, each one's size, then the strings, of which the type
// and the record are the first. Numbers are as the machine holds them, least significant byte first. A
// newline ends it, as srun passes on only whole lines.
#pragma once

#include "runtime/report/record.h"

typedef struct {
    char *type;
    int64_t id;
    GBytes *data;     // a record's wire form
    GPtrArray *parts; // of GBytes
} Message;

// `record` may be NULL.
Message *message_new(const char *type, int64_t id, const RecordType *record_type, const void *record);
// The same data and parts.
Message *message_retyped(const Message *message, const char *type);
void message_free(Message *message);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Message, message_free)

void message_attach(Message *message, GBytes *part);
bool message_is(const Message *message, const char *type);
int64_t message_id(const Message *message);
// A new record with the message's data.
void *message_record(const Message *message, const RecordType *type);

void message_encode(const Message *message, GByteArray *out);
// Sets `used` to the bytes that the first message takes. NULL with `used` at 0 if it is not all there yet,
// and at -1 if these bytes are no message.
Message *message_decode(const guint8 *bytes, size_t size, gssize *used);
