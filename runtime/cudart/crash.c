// The handler only notes where it happened and wakes another thread, whose stack and heap are whole.
#include "runtime/cudart/crash.h"

#include <inttypes.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "runtime/cudart/sites.h"
#include "runtime/cudart/state.h"
#include "runtime/report/wording.h"

enum { HANDLER_STACK_BYTES = 256 << 10, NULL_PAGES = 64 << 10, REPORT_SECONDS = 10, HEAP_HEADER_BYTES = 16 };

static struct {
    atomic_flag is_taken;
    sem_t happened;
    int signal, line;
    Address address;
    uintptr_t stack;
    bool on_main_thread;
    uintptr_t stack_end;
    size_t stack_bytes;
} crash = {.is_taken = ATOMIC_FLAG_INIT};

static void on_crash(int number, siginfo_t *details, void *)
{
    if (getpid() != program.process) {
        signal(number, SIG_DFL);
        raise(number);
        return;
    }
    if (!atomic_flag_test_and_set(&crash.is_taken)) {
        // In case the crash has left something locked that the report needs.
        signal(SIGALRM, SIG_DFL);
        alarm(REPORT_SECONDS);
        crash.signal = number;
        crash.address = (Address)details->si_addr;
        crash.line = sites_current_line(&crash.stack);
        crash.on_main_thread = gettid() == program.process;
        sem_post(&crash.happened);
    }
    for (;;)
        pause();
}

// The first thing that free reads is the header that an allocator keeps before a block.
static Pointer start_just_after(Address address)
{
    for (Address start = address + 1; start <= address + HEAP_HEADER_BYTES; start++) {
        Pointer pointer = ops_pointer(program.ops, start);
        if (pointer.allocation && pointer.offset == 0)
            return pointer;
    }
    return (Pointer){};
}

static char *describe_bad_address(void)
{
    Pointer pointer = ops_pointer(program.ops, crash.address);
    Pointer freed = start_just_after(crash.address);
    if (freed.allocation) {
        g_autofree char *name = pointer_name(freed);
        ops_find_related(
            program.ops, SEVERITY_ERROR, "host-pointer", crash.line, freed.allocation->line,
            "Host code reads just before %s, as free and delete do, and it is not from malloc or new. "
            "Release it with cudaFree.",
            name);
        return g_strdup("it followed a device pointer");
    }
    if (pointer.allocation) {
        g_autofree char *name = pointer_name(pointer);
        ops_find_related(program.ops, SEVERITY_ERROR, "host-pointer", crash.line, pointer.allocation->line,
                         "Host code uses %s, which is device memory. Copy it to the host with cudaMemcpy "
                         "first, or allocate it with cudaMallocManaged.",
                         name);
        return g_strdup("it followed a device pointer");
    }
    if (crash.on_main_thread && crash.line && crash.stack < crash.stack_end + NULL_PAGES)
        return g_strdup_printf(
            "it overran its stack of %s. Take large arrays from malloc or new, or make them static",
            byte_size((int64_t)crash.stack_bytes).text);
    if (crash.address < NULL_PAGES)
        return g_strdup("it followed a null pointer. Allocate that memory first");
    return g_strdup_printf(
        "it used the address 0x%" PRIx64
        ", which is not its own. Look for an index out of range, or a pointer that was freed or never set",
        crash.address);
}

static void *report_crash(void *)
{
    while (sem_wait(&crash.happened) != 0)
        ;
    // It stays locked if the crash was inside a CUDA call, after which the driver is best left alone.
    bool between_calls = g_rec_mutex_trylock(&program.lock);
    g_autofree char *cause = crash.signal == SIGABRT
                                 ? g_strdup("it gave up, as it does for a failed assert, an uncaught "
                                            "exception or a damaged heap. Its standard error says which")
                             : crash.signal == SIGFPE ? g_strdup("it divided a whole number by zero")
                             : crash.signal == SIGILL || crash.signal == SIGTRAP
                                 ? g_strdup("it ran into code that cannot be run. Look for a function that "
                                            "ends without returning its value")
                                 : describe_bad_address();
    ops_find(program.ops, SEVERITY_ERROR, "host-crash", crash.line, "The host code crashed%s (%s): %s.",
             between_calls ? "" : " in a CUDA call", g_strsignal(crash.signal), cause);
    ops_send_news(program.ops);
    program_end(128 + crash.signal, between_calls);
    return NULL;
}

void crash_catch(void)
{
    pthread_attr_t attributes;
    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstack(&attributes, (void **)&crash.stack_end, &crash.stack_bytes);
    pthread_attr_destroy(&attributes);
    sem_init(&crash.happened, 0, 0);
    g_thread_unref(g_thread_new("crash", report_crash, NULL));
    sites_current_line(NULL); // the unwinder sets itself up at first use, which a handler cannot allow

    static char handler_stack[HANDLER_STACK_BYTES];
    sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);
    static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
        sigaction(signals[i],
                  &(struct sigaction){.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK}, NULL);
}
