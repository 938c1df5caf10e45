// `warpbox compiler`: NVRTC in a process of its own, since a source can crash or hang it.
#include <malloc.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#include "runtime/compile/cache.h"
#include "runtime/engine/child.h"
#include "runtime/engine/protocol.h"
#include "runtime/engine/roles.h"
#include "runtime/host/compiler.h"

constexpr rlim_t MAX_COMPILER_BYTES = (rlim_t)10 << 30;

static Channel *engine;

static void on_message(void *, const Message *message)
{
    if (!message)
        _exit(0);
    g_autoptr(CompileJob) job = message_record(message, &compile_job_type);
    g_autoptr(CompileResult) result = job->tool == TOOL_NVRTC ? nvrtc_compile(job, NULL) : host_compile(job);
    channel_send(engine, compile_result_message(result));
}

static void on_cancel(int)
{
    nvrtc_cancel(); // NOLINT(bugprone-signal-handler): it only sets a flag
}

static rlim_t mapped_bytes(void)
{
    g_autofree char *pages = NULL;
    return g_file_get_contents("/proc/self/statm", &pages, NULL, NULL)
               ? g_ascii_strtoull(pages, NULL, 10) * getpagesize()
               : 0;
}

int compiler_main(int, char **)
{
    engine = child_connect(on_message, true);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = on_cancel, .sa_flags = SA_RESTART}, NULL);
    // On top of what is mapped already, which under a sanitizer is terabytes.
    rlim_t limit = mapped_bytes() + MAX_COMPILER_BYTES;
    setrlimit(RLIMIT_AS, &(struct rlimit){limit, limit});
    // Each compile frees what the next one needs again, and giving that back to the kernel is slow.
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
    mallopt(M_MMAP_THRESHOLD, 32 << 20);

    g_autoptr(CompilerHello) hello = compiler_hello_new();
    g_autoptr(GError) error = NULL;
    hello->version = nvrtc_version(&error);
    hello->problem = error ? g_strdup(error->message) : NULL;
    g_autoptr(GArray) architectures = error ? NULL : nvrtc_architectures();
    for (guint i = 0; architectures && i < architectures->len; i++)
        g_array_append_vals(hello->architectures, &(double){g_array_index(architectures, int, i)}, 1);
    channel_send(engine, message_new("hello", 0, &compiler_hello_type, hello));
    for (;;)
        g_main_context_iteration(NULL, TRUE);
}
