// What a client may ask about the kept results: "page" (Page), "picture" (Picture) and "chunk" (Chunk). Each
// is answered by a message of the same type.
#pragma once

#include "runtime/report/message.h"
#include "runtime/source/facts.h"

// A stretch of a buffer's bytes, which come as the message's part. There is none if the buffer is gone.
typedef struct Chunk {
    char *buffer;
    int64_t offset;
    // The answer.
    int64_t run; // differs once another run's results have taken these ones' place
    ElementType type;
} Chunk;
DECLARE_RECORD(Chunk, chunk)

// `buffers` are of StoredBuffer. NULL for any other message.
Message *results_answer(const guint8 *store, const GPtrArray *buffers, int64_t run, const Message *question);
