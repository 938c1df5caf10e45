#include "runtime/engine/roles.h"

#include <glib.h>
#include <sys/prctl.h>

RoleMain role_named(const char *word)
{
    static const struct {
        const char *word;
        RoleMain main;
    } roles[] = {{"engine", engine_main}, {"compiler", compiler_main}, {"worker", worker_main}};
    for (size_t i = 0; i < G_N_ELEMENTS(roles); i++) {
        if (g_strcmp0(word, roles[i].word) == 0) {
            prctl(PR_SET_NAME, "warpbox"); // or ps would show "exe"
            return roles[i].main;
        }
    }
    return NULL;
}
