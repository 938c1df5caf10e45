// Writes a buffer to a .npy file, or to any other as raw elements, a chunk at a time as the engine sends
// them. The file appears only once it is whole.
#pragma once

#include "runtime/engine/client.h"

typedef struct Saver Saver;

// Asks for the first chunk. NULL if the buffer cannot be saved there.
Saver *saver_start(Client *client, const BufferInfo *buffer, const char *path, GError **error);
// Takes any of the client's answers. Returns whether the save is over, well or badly.
bool saver_take(Saver *saver, const Message *answer, GError **error);
const char *saver_path(const Saver *saver);
// Leaves no trace of a save that is not over.
void saver_free(Saver *saver);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Saver, saver_free)
