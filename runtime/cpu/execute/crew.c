#include "runtime/cpu/execute/crew.h"

#include <pthread.h>
#include <sched.h>

enum { HELPERS_PER_CALL = 3, MOST_THREADS = CPU_SETSIZE };

typedef struct {
    Crew *crew;
    pthread_t thread;
    GCond call;
    bool is_called;
} Helper;

struct Crew {
    GMutex lock;
    GCond all_done;
    void (*job)(void *);
    void *data;
    int called, most, working;
    cpu_set_t cores, other_cores; // the second lacks that of the thread that opened the job
    int size;
    Helper helpers[];
};

static void *serve(void *data)
{
    Helper *helper = data;
    Crew *crew = helper->crew;
    g_mutex_lock(&crew->lock);
    for (;;) {
        while (!helper->is_called)
            g_cond_wait(&helper->call, &crew->lock);
        helper->is_called = false;
        crew->working++;
        g_mutex_unlock(&crew->lock);
        sched_setaffinity(0, sizeof crew->cores, &crew->cores);
        crew->job(crew->data);
        g_mutex_lock(&crew->lock);
        if (!--crew->working)
            g_cond_signal(&crew->all_done);
    }
    return NULL;
}

Crew *crew_new(void)
{
    cpu_set_t cores = {};
    const char *asked = g_getenv("WARPBOX_CPU_THREADS");
    gint64 threads = asked ? g_ascii_strtoll(asked, NULL, 10) : 0;
    bool knows_cores = sched_getaffinity(0, sizeof cores, &cores) == 0;
    if (threads < 1)
        threads = knows_cores ? CPU_COUNT(&cores) : (int)g_get_num_processors();
    int wanted = (int)MIN(threads, MOST_THREADS) - 1;
    Crew *crew = g_malloc0(sizeof(Crew) + wanted * sizeof(Helper));
    crew->cores = cores;
    g_mutex_init(&crew->lock);
    g_cond_init(&crew->all_done);
    for (; crew->size < wanted; crew->size++) {
        Helper *helper = &crew->helpers[crew->size];
        helper->crew = crew;
        g_cond_init(&helper->call);
        if (pthread_create(&helper->thread, NULL, serve, helper) != 0)
            break;
    }
    return crew;
}

int crew_size(const Crew *crew)
{
    return crew->size;
}

void crew_open(Crew *crew, void (*job)(void *), void *data, int most)
{
    crew->job = job;
    crew->data = data;
    crew->most = MIN(most, crew->size);
    crew->other_cores = crew->cores;
    CPU_CLR(sched_getcpu(), &crew->other_cores);
}

// Linux often wakes a thread on its waker's core, above all in a virtual machine, and leaves the two there
// for longer than a launch takes. So a helper is barred from that core until it is awake.
void crew_call(Crew *crew)
{
    g_mutex_lock(&crew->lock);
    cpu_set_t cores = crew->other_cores;
    CPU_CLR(sched_getcpu(), &cores);
    Helper *first = &crew->helpers[crew->called];
    crew->called = MIN(crew->called + HELPERS_PER_CALL, crew->most);
    Helper *end = &crew->helpers[crew->called];
    for (Helper *helper = first; helper < end; helper++) {
        pthread_setaffinity_np(helper->thread, sizeof cores, &cores);
        helper->is_called = true;
    }
    g_mutex_unlock(&crew->lock);
    for (Helper *helper = first; helper < end; helper++)
        g_cond_signal(&helper->call);
}

bool crew_close(Crew *crew, gint64 microseconds)
{
    gint64 until = g_get_monotonic_time() + microseconds;
    [[maybe_unused]] g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&crew->lock);
    while (crew->called)
        crew->helpers[--crew->called].is_called = false;
    crew->most = 0;
    while (crew->working && g_cond_wait_until(&crew->all_done, &crew->lock, until))
        ;
    return !crew->working;
}
