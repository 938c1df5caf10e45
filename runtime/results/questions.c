#include "runtime/results/questions.h"

#include "runtime/results/picture.h"
#include "runtime/results/store.h"

enum { CHUNK_BYTES = 1 << 20 };

// clang-format off
DEFINE_RECORD(Chunk, chunk,
    FIELD(Chunk, buffer, TEXT),
    FIELD(Chunk, offset, INT64),
    FIELD(Chunk, run, INT64),
    FIELD(Chunk, type, RECORD, .record = &element_type_type))
// clang-format on

static Message *answer_chunk(const guint8 *store, const GPtrArray *buffers, int64_t run,
                             const Message *question)
{
    g_autoptr(Chunk) asked = message_record(question, &chunk_type);
    g_autoptr(StoredBuffer) buffer = store ? store_view(buffers, asked->buffer) : NULL;
    int64_t left = buffer && asked->offset >= 0 ? buffer->kept * buffer->type.size - asked->offset : 0;
    Chunk chunk = {asked->buffer, asked->offset, run, buffer ? buffer->type : asked->type};
    Message *answer = message_new("chunk", message_id(question), &chunk_type, &chunk);
    if (buffer && left > 0) {
        g_autoptr(GBytes) bytes = g_bytes_new(store + buffer->offset + asked->offset, MIN(left, CHUNK_BYTES));
        message_attach(answer, bytes);
    }
    return answer;
}

Message *results_answer(const guint8 *store, const GPtrArray *buffers, int64_t run, const Message *question)
{
    if (message_is(question, "chunk"))
        return answer_chunk(store, buffers, run, question);
    if (message_is(question, "page")) {
        g_autoptr(Page) page = message_record(question, &page_type);
        store_read_page(store, buffers, page);
        return message_new("page", 0, &page_type, page);
    }
    if (!message_is(question, "picture"))
        return NULL;
    g_autoptr(Picture) picture = message_record(question, &picture_type);
    picture_draw(store, buffers, picture);
    return message_new("picture", message_id(question), &picture_type, picture);
}
