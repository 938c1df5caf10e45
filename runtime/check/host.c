// A program's host code touching pinned or managed memory that work may still be using. While host code runs,
// the pages that such work holds are protected. A fault looks at the stamps of its word, and opens the page.
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtime/check/state.h"
#include "runtime/cudart/sites.h"

enum { MAX_HOLDS = 256, MAX_TOUCHES = 16 };

typedef struct {
    int line;
    bool writes, other_writes;
    const Shadow *shadow;
    uint64_t offset;
    Issued work;
} Touch;

static struct {
    Checker *checker;
    struct sigaction next_handler;
    atomic_flag is_busy; // a lock that a signal handler may take
    bool is_protecting;
    _Atomic int64_t generation; // of the protection
    Touch touches[MAX_TOUCHES];
    int touch_count;
    Issued signaller; // the last work whose flag the host has read
} host = {.is_busy = ATOMIC_FLAG_INIT};

void hold_for_newest(Checker *checker, Shadow *shadow, uint64_t from, uint64_t to, bool writes)
{
    if (!shadow->is_on_host)
        return;
    Hold hold = {newest_work(checker)->issued, shadow, from, to, writes};
    for (guint i = checker->holds->len; i-- > 0;) {
        const Hold *old = &g_array_index(checker->holds, Hold, i);
        if (old->shadow == shadow && old->issued.stream == hold.issued.stream && old->from >= from &&
            old->to <= to && old->writes <= writes)
            g_array_remove_index(checker->holds, i);
    }
    if (checker->holds->len == MAX_HOLDS)
        g_array_remove_index(checker->holds, 0);
    g_array_append_val(checker->holds, hold);
}

// Also drops those whose work the host has waited for.
void holds_drop(Checker *checker, const Shadow *shadow)
{
    for (guint i = checker->holds->len; i-- > 0;) {
        const Hold *hold = &g_array_index(checker->holds, Hold, i);
        if (hold->shadow == shadow || clock_covers(ops_order(checker->ops)->host, &hold->issued))
            g_array_remove_index(checker->holds, i);
    }
}

static uintptr_t page_of(uintptr_t address)
{
    return address - address % getpagesize();
}

static void protect(uintptr_t from, uintptr_t to, int access)
{
    mprotect((void *)page_of(from), to - page_of(from), access);
}

// A volatile flag is a kernel's way to talk to the host while it runs.
static void look_at(_Atomic uint64_t *stamps, const Shadow *shadow, uint64_t offset, bool writes)
{
    const Checker *checker = host.checker;
    Stamp stamp = stamp_at(stamps, offset / WORD_BYTES);
    Site site = checker->sites[stamp.site];
    if (!(stamp.bytes >> offset % WORD_BYTES & 1))
        return;
    const Issued *work = &work_of(checker, stamp.serial, &(const Work *){NULL})->issued;
    if (site.strong && site.kind != PROBE_ATOMIC)
        host.signaller = *work;
    bool has_signalled = work->stream == host.signaller.stream && work->number <= host.signaller.number;
    if (has_signalled || clock_covers(ops_order(checker->ops)->host, work) || host.touch_count == MAX_TOUCHES)
        return;
    int line = sites_current_line(NULL);
    for (int i = 0; i < host.touch_count; i++)
        if (host.touches[i].line == line)
            return;
    host.touches[host.touch_count++] = (Touch){line, writes, site.kind != PROBE_LOAD, shadow, offset, *work};
}

// The page is first opened for reading. If the same address faults again, the access is a write.
static bool take_fault(uintptr_t address, bool is_repeat)
{
    const Shadow *shadow = NULL;
    for (guint i = 0; host.is_protecting && i < host.checker->holds->len; i++) {
        const Hold *hold = &g_array_index(host.checker->holds, Hold, i);
        if (address >= page_of(hold->shadow->start + hold->from) &&
            page_of(address) < hold->shadow->start + hold->to)
            shadow = hold->shadow;
    }
    if (!shadow)
        return false;
    uint64_t offset = address - shadow->start;
    if (offset < shadow->bytes && is_repeat) {
        int line = sites_current_line(NULL);
        for (Touch *touch = host.touches; touch < host.touches + host.touch_count; touch++)
            touch->writes |= touch->shadow == shadow && touch->offset == offset && touch->line == line;
        look_at(shadow->reads, shadow, offset, true);
        look_at(shadow->far_reads, shadow, offset, true);
    } else if (offset < shadow->bytes) {
        look_at(shadow->writes, shadow, offset, false);
    }
    protect(address, address + 1, is_repeat ? PROT_READ | PROT_WRITE : PROT_READ);
    return true;
}

// Another thread may have opened the page since the fault, so an address that is not held gets a second try.
static void on_fault(int number, siginfo_t *details, void *context)
{
    static thread_local uintptr_t last_held, last_unheld;
    static thread_local int64_t generation;
    uintptr_t address = (uintptr_t)details->si_addr;
    if (generation != host.generation)
        last_held = last_unheld = 0;
    generation = host.generation;
    while (atomic_flag_test_and_set(&host.is_busy))
        ;
    bool is_held = take_fault(address, address == last_held);
    atomic_flag_clear(&host.is_busy);
    if (!is_held && (address == last_unheld || details->si_code != SEGV_ACCERR))
        host.next_handler.sa_sigaction(number, details, context);
    last_held = is_held && address != last_held ? address : 0;
    last_unheld = is_held ? 0 : address;
}

static void report_touches(Checker *checker)
{
    for (const Touch *touch = host.touches; touch < host.touches + host.touch_count; touch++) {
        g_autofree char *element = element_name(touch->shadow, touch->offset, 0);
        g_autofree char *work = work_name(&touch->work);
        ops_find_related(
            checker->ops, SEVERITY_ERROR, "stream-order", touch->line ? touch->line : touch->work.line,
            touch->work.line,
            "Host code %s %s while %s, from line %d, may still be %s it. Wait for that first, with "
            "cudaStreamSynchronize or cudaDeviceSynchronize.",
            touch->writes ? "writes" : "reads", element, work, touch->work.line,
            touch->other_writes ? "writing" : "reading");
    }
    host.touch_count = 0;
}

static void set_holds(const Checker *checker, bool that_write, int access)
{
    for (guint i = 0; i < checker->holds->len; i++) {
        const Hold *hold = &g_array_index(checker->holds, Hold, i);
        if (hold->writes == that_write)
            protect(hold->shadow->start + hold->from, hold->shadow->start + hold->to, access);
    }
}

void check_host(void *data, bool runs)
{
    Checker *checker = data;
    if (runs && !host.is_protecting)
        holds_drop(checker, NULL);
    if (runs == host.is_protecting || !checker->holds->len)
        return;
    if (!host.checker)
        sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK},
                  &host.next_handler);
    host.checker = checker;
    while (atomic_flag_test_and_set(&host.is_busy))
        ;
    set_holds(checker, false, runs ? PROT_READ : PROT_READ | PROT_WRITE);
    set_holds(checker, true, runs ? PROT_NONE : PROT_READ | PROT_WRITE);
    host.is_protecting = runs;
    host.generation++;
    atomic_flag_clear(&host.is_busy);
    if (!runs)
        report_touches(checker);
}
