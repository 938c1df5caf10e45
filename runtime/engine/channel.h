// Messages to and from another process, on the default main context. Sending queues what a descriptor
// will not take now, or waits if it is a blocking one.
#pragma once

#include "runtime/report/message.h"

typedef struct Channel Channel;

// `message` is NULL once, when the other side has gone or sent nonsense. The handler may close the channel.
typedef void (*MessageHandler)(void *data, const Message *message);

// Takes the descriptors, which may be one and the same.
Channel *channel_open(int in, int out, MessageHandler handler, void *data);
void channel_close(Channel *channel);
// Frees the message.
void channel_send(Channel *channel, Message *message);

// An engine begins with a line of text that gives its version. Whatever comes before that, such as a login
// shell's chatter, is skipped; the line reaches the handler as a "greeting" whose part is the version.
void channel_greet(Channel *channel);
void channel_expect_greeting(Channel *channel);
bool channel_awaits_greeting(const Channel *channel);

// Whether some of what was sent is still queued, and the queue has moved since this was last asked.
bool channel_is_making_headway(Channel *channel);
