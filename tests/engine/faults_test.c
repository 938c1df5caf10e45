// Whatever goes wrong, there is a finding and the next run works.
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/session.h"

#define GOOD                                                                                                \
    "//@ buffer int x[4] = i\n//@ launch k<<<1, 4>>>(x)\n//@ expect x == i + 1\n__global__ void k(int *x) " \
    "{ x[threadIdx.x]++; }\n"
// It ends by itself in the end, in case a test fails to stop it.
#define ENDLESS                                                                                   \
    "//@ buffer int x[1] = 0\n//@ launch spin<<<1, 1>>>(x)\n"                                     \
    "__global__ void spin(volatile int *x) { for (long long k = 0; k < 200000000ll && !*x; k++) " \
    "__nanosleep(100); }\n"
#define SLOW_TO_COMPILE                                                                                     \
    "template <int A, long B> struct T { enum { v = T<A - 1, 2 * B>::v ^ T<A - 1, 2 * B + 1>::v }; };\n"    \
    "template <long B> struct T<0, B> { enum { v = 1 }; };\n__global__ void k(int *x) { *x = T<40, 0>::v; " \
    "}\n"

static void assert_recovers(Session *session)
{
    const Report *report = session_run(session, GOOD);
    assert_clean(report);
    g_assert_cmpuint(report->expects->len, ==, 1);
}

// The first living descendant of `parent` that runs in that role, or 0.
static pid_t descendant(pid_t parent, const char *role)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/task/%d/children", parent, parent);
    g_autofree char *children = NULL;
    g_file_get_contents(path, &children, NULL, NULL);
    for (char *at = children; at && *at && *at != '\n'; at++) {
        pid_t child = (pid_t)g_ascii_strtoll(at, &at, 10);
        g_autofree char *command_path = g_strdup_printf("/proc/%d/cmdline", child);
        g_autofree char *command = NULL;
        gsize length = 0;
        g_file_get_contents(command_path, &command, &length, NULL);
        pid_t found = length > sizeof "warpbox" && g_str_equal(command + sizeof "warpbox", role)
                          ? child
                          : descendant(child, role);
        if (found)
            return found;
    }
    return 0;
}

static void kill_own(const char *role)
{
    pid_t process = descendant(getpid(), role);
    g_assert_cmpint(process, >, 0);
    kill(process, SIGKILL);
}

TEST(wild_addresses, "/both/faults/wild-and-misaligned-addresses")
{
    g_autoptr(Session) session = session_new();
    assert_recovers(session);
    const Report *report = session_run(
        session, "//@ buffer int x[4] = 0\n//@ launch fine<<<1, 1>>>()\n//@ sync\n//@ launch k<<<1, 1>>>(x, "
                 "1ll << 40)\n//@ expect x == 0\n"
                 "__global__ void fine() {}\n__global__ void k(int *x, long long at) { x[at] = 1; }");
    bool exact = g_str_equal(report->device.kind, "cpu");
    assert_finding(report, "out-of-bounds", exact ? 7 : 4, "");
    g_assert_cmpstr(ITEM(Launch, report->launches, 0)->status, ==, "cudaSuccess");
    g_assert_cmpstr(ITEM(Launch, report->launches, 1)->status, ==, "cudaErrorIllegalAddress");
    g_assert_cmpuint(report->expects->len, ==, 0);
    g_assert_cmpint(report->exit_status, ==, EXIT_FINDING);
    g_assert_cmpstr(session_page(session, "x", 3, 1)->values[0], ==, "4");
    assert_recovers(session);
    assert_finding(session_run(session, "//@ buffer char x[8] = 0\n//@ launch k<<<1, 1>>>((int *)(x + "
                                        "1))\n__global__ void k(int *x) { *x = 1; }"),
                   "misaligned", exact ? 3 : 2, "");
    assert_finding(session_run(session, "//@ buffer int x[1] = 0\n//@ expect x == x[1ll << 40]\n"),
                   "out-of-bounds", 2, "");
    assert_recovers(session);
}

TEST(failed_assert, "/both/faults/an-assert-has-its-line-and-thread")
{
    g_autoptr(Session) session = session_new();
    const Report *report =
        session_run(session, "#include <assert.h>\n//@ launch k<<<3, 32>>>()\n__global__ void k()\n{\n    "
                             "assert(blockIdx.x != 2 || threadIdx.x != 5);\n}\n");
    const Finding *finding = assert_finding(report, "assert", 5, "blockIdx.x != 2 || threadIdx.x != 5");
    assert_contains(finding->message, "hread 5 of block 2");
    g_assert_cmpuint(report->findings->len, ==, 1);
    g_assert_cmpstr(ITEM(Launch, report->launches, 0)->status, ==, "cudaErrorAssert");
    assert_recovers(session);
}

TEST(endless, "/both/faults/an-endless-kernel-is-limited-stopped-and-overtaken")
{
    g_autoptr(Session) session = session_new();
    session_submit(session, (Request){ACTION_RUN, .source = ENDLESS, .timeout = 1});
    assert_finding(session_wait(session, STAGE_DONE), "timeout", 2, "limit of 1.0 s, in the middle of spin");
    assert_recovers(session);
    session_submit(session, (Request){ACTION_RUN, .source = ENDLESS});
    session_wait_for_activity(session, "spin");
    client_stop(session_client(session));
    assert_finding(session_wait(session, STAGE_DONE), "timeout", 2, "was stopped after");
    session_submit(session, (Request){ACTION_RUN, .source = ENDLESS});
    session_wait_for_activity(session, "spin");
    assert_recovers(session);
}

TEST(spare, "/gpu/faults/idle-workers-are-stopped-and-the-spare-stays-sound")
{
    g_autoptr(Session) session = session_new();
    assert_recovers(session);
    g_autofree char *path = g_strdup_printf("/proc/%d/stat", descendant(getpid(), "worker"));
    for (bool is_stopped = false; !is_stopped; g_usleep(G_USEC_PER_SEC / 10)) {
        g_autofree char *status = NULL;
        g_assert_true(g_file_get_contents(path, &status, NULL, NULL));
        is_stopped = strstr(status, ") T ");
    }
    assert_finding(session_run(session, "__device__ int wild() { return *(volatile int *)8; }\n"
                                        "//@ launch k<<<1, 1>>>(wild())\n__global__ void k(int) {}"),
                   "out-of-bounds", 2, "");
    assert_recovers(session);
}

TEST(no_room, "/both/faults/running-out-of-memory")
{
    g_autoptr(Session) session = session_new();
    assert_finding(session_run(session, "//@ buffer float x[4]\n//@ buffer float y[1ll << 40]\n"),
                   "out-of-memory", 2, "no room for the 4 TiB of y");
    assert_finding(session_run(session, "//@ pinned float y[1ll << 40]\n"), "out-of-memory", 1,
                   "host's memory");
    assert_recovers(session);
}

TEST(hung_compiler, "/faults/a-compile-is-limited-stopped-and-overtaken")
{
    g_autoptr(Session) session = session_new();
    assert_recovers(session);
    session_submit(session, (Request){.source = SLOW_TO_COMPILE, .timeout = 0.1});
    assert_finding(session_wait(session, STAGE_DONE), "timeout", 0, "still at work after 5.0 s");
    session_submit(session, (Request){.source = SLOW_TO_COMPILE});
    client_stop(session_client(session));
    assert_finding(session_wait(session, STAGE_DONE), "timeout", 0, "compile was stopped");
    session_submit(session, (Request){.source = SLOW_TO_COMPILE});
    assert_clean(session_run(session, "\n" GOOD));
}

TEST(crashed_compiler, "/faults/a-compiler-that-crashes")
{
    g_autoptr(Session) session = session_new();
    assert_recovers(session);
    session_submit(session, (Request){.source = SLOW_TO_COMPILE});
    session_page(session, "x", 0, 1); // so the engine has sent the job
    kill_own("compiler");
    assert_finding(session_wait(session, STAGE_DONE), "compile", 0, "The compiler was killed by signal 9");
    assert_clean(session_run(session, "\n" GOOD));
}

TEST(killed_processes, "/both/faults/a-killed-worker-or-engine")
{
    static const char *const roles[] = {"worker", "engine"};
    for (size_t i = 0; i < G_N_ELEMENTS(roles); i++) {
        g_autoptr(Session) session = session_new();
        session_submit(session, (Request){ACTION_RUN, .source = ENDLESS});
        session_wait_for_activity(session, "spin");
        kill_own(roles[i]);
        assert_finding(session_wait(session, STAGE_DONE), "host-crash", i == 0 ? 2 : 0, "killed by signal 9");
        assert_recovers(session);
    }
}

TEST(nothing_outlives, "/both/faults/no-process-outlives-kill-9")
{
    // Orphans become our children, so wait() returns for each that ends, and fails once none is left.
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    write_beside("spin.cu", "//@ launch k<<<1, 1>>>()\n//@ sleep 3600000\n__global__ void k() {}", -1);
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "spin.cu", NULL);
    for (int engine_too = 0; engine_too <= 1; engine_too++) {
        GPid front;
        g_assert_true(g_spawn_async(NULL,
                                    (char *[]){"build/warpbox", "run", path, "--timeout", "3600", "--device",
                                               (char *)test_device(), NULL},
                                    NULL, G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL,
                                    &front, NULL));
        while (!descendant(front, "worker") || !descendant(front, "compiler"))
            g_usleep(1000);
        if (engine_too)
            kill_own("engine");
        kill(front, SIGKILL);
        int ended = 0;
        while (wait(NULL) > 0)
            ended++;
        g_assert_cmpint(ended, >=, engine_too ? 4 : 2);
    }
}
