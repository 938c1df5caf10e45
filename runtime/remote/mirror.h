// A far engine's copies of the local files that a request needs. They lie under a private folder at their own
// paths, so relative names mean there what they mean here. Absolute names are the far machine's.
#pragma once

#include "runtime/report/message.h"
#include "runtime/report/request.h"

enum { MAX_MIRRORED_BYTES = 512 << 20 };

// The client's side. `sent` is from path to a stamp of the contents sent, and lasts as long as the link.
// Gives the "file" and "files" messages that bring the mirror up to date, or NULL and an error. It places the
// request first.
GPtrArray *mirror_updates(Request *request, GHashTable *sent, GError **error);
// Makes the request's folders real paths, as the mirror has them.
void mirror_place(Request *request);

// The engine's side. Returns whether the message was for the mirror.
bool mirror_receive(const Message *message, GError **error);
// Moves the request's folders into the mirror, if there is one.
void mirror_adopt(Request *request);
void mirror_remove(void);
