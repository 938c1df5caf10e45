#include "runtime/report/message.h"
#include "runtime/report/report.h"
#include "runtime/report/request.h"
#include "tests/fuzz/fuzz.h"

static void read_as(const Message *message, const RecordType *type)
{
    void *record = message_record(message, type), *copy = record_copy(type, record);
    json_auto_t *before = record_to_json(type, record), *after = record_to_json(type, copy);
    g_assert_cmpuint(json_object_size(before), >=, json_object_size(after));
    record_free(type, record);
    record_free(type, copy);
}

static void decode(const uint8_t *data, size_t size)
{
    gssize used;
    g_autoptr(Message) message = message_decode(data, size, &used);
    g_assert_true(message ? used > 0 && (size_t)used <= size : used <= 0);
    if (message) {
        read_as(message, &report_type);
        read_as(message, &request_type);
        read_as(message, &page_type);
    }
}

// Few random frames have the right sizes, so the input is also tried as the body of a good one.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    decode(data, size);
    g_autoptr(Message) message = message_new("news", 1, NULL, NULL);
    g_bytes_unref(message->data);
    message->data = g_bytes_new(data, size);
    g_autoptr(GByteArray) framed = g_byte_array_new();
    message_encode(message, framed);
    decode(framed->data, framed->len);
    return 0;
}
