// The buffers that the last run left in the store, and the client's questions about them.
#pragma once

#include "runtime/report/message.h"

// Makes the store, and returns the descriptor for workers to map.
int kept_open(void);
// The half of the store that the next run writes.
int kept_next_half(void);
const GPtrArray *kept_buffers(void); // of StoredBuffer
// That run has written these.
void kept_adopt(GPtrArray *buffers);
// NULL for a message that is no question about buffers.
Message *kept_answer(const Message *question);
