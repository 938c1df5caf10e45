#include "runtime/engine/compilers.h"

#include <signal.h>
#include <sys/resource.h>

#include "runtime/engine/child.h"
#include "runtime/host/compiler.h"
#include "runtime/report/wording.h"

// How long an overtaken compile that cannot be cancelled may keep a newer one waiting.
enum { PATIENCE_MILLISECONDS = 5000 };

typedef struct {
    Message *message; // NULL once it is sent
    char *key, *source_name;
    bool lasting, wanted;
} Job;

typedef struct {
    Child child;
    bool is_listening;
    Job *current, *next;
    guint deadline;
} Compiler;

// Those after the lanes work ahead, for a sweep.
enum { MOST_AHEAD = 8 };
static Compiler compilers[LANE_COUNT + MOST_AHEAD];
static CompilerEvents events;
static CompilerHello *hello;
static double limit_seconds;
static bool were_needed;

static void job_free(Job *job)
{
    g_clear_pointer(&job->message, message_free);
    g_free(job->key);
    g_free(job->source_name);
    g_free(job);
}

static void on_message(void *data, const Message *message);
static gboolean on_deadline(void *data);

static void set_deadline(Compiler *compiler, double milliseconds)
{
    g_clear_handle_id(&compiler->deadline, g_source_remove);
    compiler->deadline = g_timeout_add((guint)MIN(milliseconds, G_MAXINT), on_deadline, compiler);
}

static void keep_busy(Compiler *compiler)
{
    g_autoptr(GError) error = NULL;
    if (!compiler->child.channel &&
        !child_start(&compiler->child, (ChildSetup){"compiler", .handler = on_message, .data = compiler},
                     &error)) {
        g_clear_pointer(&compiler->next, job_free);
        events.failed("missing", error->message);
    } else if (compiler->is_listening && !compiler->current && compiler->next) {
        compiler->current = g_steal_pointer(&compiler->next);
        channel_send(compiler->child.channel, g_steal_pointer(&compiler->current->message));
        set_deadline(compiler, limit_seconds * 1000);
    }
}

// Returns whether its job was still wanted.
static bool forget_process(Compiler *compiler)
{
    bool wanted = compiler->current && compiler->current->wanted;
    child_kill(&compiler->child);
    compiler->is_listening = false;
    g_clear_handle_id(&compiler->deadline, g_source_remove);
    g_clear_pointer(&compiler->current, job_free);
    return wanted;
}

static gboolean on_deadline(void *data)
{
    Compiler *compiler = data;
    compiler->deadline = 0;
    g_autofree char *message = g_strdup_printf(
        "The compiler was still at work after %s, and was stopped. Look for a very long unrolled loop or "
        "runaway templates, or allow longer with --timeout.",
        duration(limit_seconds * 1000).text);
    if (forget_process(compiler))
        events.failed("timeout", message);
    keep_busy(compiler);
    if (compiler >= compilers + LANE_COUNT)
        events.progressed();
    return G_SOURCE_REMOVE;
}

static void on_death(Compiler *compiler)
{
    g_autofree char *cause = child_cause_of_death(&compiler->child);
    bool never_answered = !compiler->is_listening;
    if (forget_process(compiler) || never_answered) {
        g_clear_pointer(&compiler->next, job_free);
        g_autofree char *message = g_strdup_printf(
            never_answered ? "NVRTC cannot be loaded: the compiler %s."
                           : "The compiler %s on this source. Undo the last edit, or compile again.",
            cause);
        events.failed(never_answered ? "missing" : "compile", message);
    } else if (compiler->next) {
        keep_busy(compiler);
    }
}

static void take_result(Compiler *compiler, const Message *message)
{
    Job *job = g_steal_pointer(&compiler->current);
    g_clear_handle_id(&compiler->deadline, g_source_remove);
    Compiled *compiled = compiled_new(job->key, compile_result_from(message), job->source_name);
    // That is no fault of the source, and may have passed by the next try.
    bool lacked_room =
        !compiled->result->succeeded &&
        g_regex_match_simple("No space left on device|Disk quota exceeded|no room for a temporary",
                             compiled->result->log, G_REGEX_RAW, 0);
    if (!compiled->result->cancelled && !lacked_room && *job->key)
        cache_add(compiled, job->lasting);
    if (lacked_room && job->wanted)
        events.failed("missing", "The compiler has no room for its temporary files. Free some, or set TMPDIR "
                                 "to a folder that has room.");
    compiled_unref(compiled);
    job_free(job);
}

static void on_message(void *data, const Message *message)
{
    Compiler *compiler = data;
    if (!message) {
        on_death(compiler);
        if (compiler >= compilers + LANE_COUNT)
            events.progressed();
        return;
    }
    if (message_is(message, "hello")) {
        compiler->is_listening = true;
        if (!hello)
            hello = message_record(message, &compiler_hello_type);
    } else {
        take_result(compiler, message);
    }
    keep_busy(compiler);
    events.progressed();
}

void compilers_init(CompilerEvents given)
{
    events = given;
}

const CompilerHello *compilers_hello(void)
{
    for (int lane = 0; !hello && lane < LANE_CHECK; lane++)
        keep_busy(&compilers[lane]);
    return hello;
}

static void ask(Compiler *compiler, const CompileJob *job, const char *key, bool lasting)
{
    g_clear_pointer(&compiler->next, job_free);
    Job next = {message_new("compile", 0, &compile_job_type, job), g_strdup(key), g_strdup(job->name),
                lasting, .wanted = *key && compiler < compilers + LANE_BACKGROUND};
    compiler->next = g_memdup2(&next, sizeof next);
    keep_busy(compiler);
}

static const Job *job_of(const Compiler *compiler)
{
    return compiler->next ? compiler->next : compiler->current;
}

void compilers_warm_up(void)
{
    static bool done;
    if (done || !hello || !hello->version)
        return;
    done = true;
    g_autoptr(CompileJob) job = compile_job_new();
    job->name = g_strdup("warm-up.cu");
    job->source = g_strdup("__global__ void k(float *x) { x[threadIdx.x] *= 2; }");
    job->options = g_new0(char *, 2);
    job->options[0] =
        g_strdup_printf("--gpu-architecture=sm_%d",
                        (int)g_array_index(hello->architectures, double, hello->architectures->len - 1));
    for (int lane = 0; lane < LANE_CHECK; lane++)
        if (!compilers[lane].current && !compilers[lane].next)
            ask(&compilers[lane], job, "", false);
}

void compilers_expect_programs(void)
{
    static bool done;
    if (done || job_of(&compilers[LANE_BACKGROUND]))
        return;
    done = true;
    g_autoptr(CompileJob) job = host_common_header_job();
    ask(&compilers[LANE_BACKGROUND], job, "", false);
    compilers_lower_priority(LANE_BACKGROUND);
}

Compiled *compilers_compile(Lane lane, const CompileJob *job, const char *key, bool lasting)
{
    Compiled *compiled = cache_find(key, job->name);
    if (compiled)
        return compiled;
    Compiler *compiler = &compilers[lane];
    were_needed |= lane != LANE_BACKGROUND;
    if (compiler->current && g_str_equal(compiler->current->key, key)) {
        if (lane == LANE_BACKGROUND)
            return NULL;
        if (!compiler->current->wanted)
            set_deadline(compiler, limit_seconds * 1000);
        compiler->current->wanted = true;
    } else if (!compiler->next || !g_str_equal(compiler->next->key, key)) {
        ask(compiler, job, key, lasting);
    }
    return NULL;
}

bool compilers_start_ahead(const CompileJob *job, const char *key)
{
    for (size_t i = 0; i < G_N_ELEMENTS(compilers); i++)
        if (job_of(&compilers[i]) && g_str_equal(job_of(&compilers[i])->key, key))
            return true;
    for (guint i = 0; i < MIN(g_get_num_processors(), MOST_AHEAD); i++) {
        if (!job_of(&compilers[LANE_COUNT + i])) {
            ask(&compilers[LANE_COUNT + i], job, key, true);
            return true;
        }
    }
    return false;
}

bool compilers_are_ahead(void)
{
    for (size_t i = LANE_COUNT; i < G_N_ELEMENTS(compilers); i++)
        if (job_of(&compilers[i]))
            return true;
    return false;
}

void compilers_end_ahead(void)
{
    for (size_t i = LANE_COUNT; i < G_N_ELEMENTS(compilers); i++) {
        g_clear_pointer(&compilers[i].next, job_free);
        forget_process(&compilers[i]);
    }
}

void compilers_begin_request(double seconds)
{
    limit_seconds = seconds;
    were_needed = false;
    for (Compiler *compiler = compilers; compiler < compilers + LANE_BACKGROUND; compiler++) {
        g_clear_pointer(&compiler->next, job_free);
        if (compiler->current && compiler->current->wanted) {
            compiler->current->wanted = false;
            set_deadline(compiler, PATIENCE_MILLISECONDS);
        }
    }
}

void compilers_cancel_unwanted(bool at_once)
{
    for (Compiler *compiler = compilers; compiler < compilers + LANE_BACKGROUND; compiler++) {
        if (!compiler->current || compiler->current->wanted)
            continue;
        if (at_once)
            forget_process(compiler);
        else if (compiler->next)
            kill(compiler->child.pid, SIGUSR1);
    }
}

void compilers_lower_priority(Lane lane)
{
    if (compilers[lane].child.channel)
        setpriority(PRIO_PROCESS, compilers[lane].child.pid, LOW_PRIORITY);
}

bool compilers_were_needed(void)
{
    return were_needed;
}

void compilers_end(void)
{
    compilers_end_ahead();
    for (int lane = 0; lane < LANE_COUNT; lane++)
        forget_process(&compilers[lane]);
}
