#include "runtime/compile/precompiled.h"

#include <fcntl.h>
#include <unistd.h>

#include "runtime/compile/temporary.h"

enum { MAX_KEPT = 4 };

typedef struct {
    char *key;
    int file;
} Precompiled;

static GQueue kept;  // the last used first
static char *making; // the folder of the one being written

char *precompiled_use(const char *key)
{
    for (GList *link = kept.head; link; link = link->next) {
        const Precompiled *header = link->data;
        if (g_str_equal(header->key, key)) {
            g_queue_unlink(&kept, link);
            g_queue_push_head_link(&kept, link);
            return g_strdup_printf("--use-pch=/proc/self/fd/%d", header->file);
        }
    }
    return NULL;
}

char *precompiled_create(void)
{
    making = temporary_folder_new();
    return making ? g_strdup_printf("--create-pch=%s/pch", making) : NULL;
}

void precompiled_adopt(const char *key)
{
    g_autofree char *folder = g_steal_pointer(&making);
    g_autofree char *path = g_build_filename(folder, "pch", NULL);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    temporary_folder_remove(folder);
    if (file >= 0)
        g_queue_push_head(&kept, g_memdup2(&(Precompiled){g_strdup(key), file}, sizeof(Precompiled)));
    if (kept.length > MAX_KEPT) {
        g_autofree Precompiled *oldest = g_queue_pop_tail(&kept);
        close(oldest->file);
        g_free(oldest->key);
    }
}
