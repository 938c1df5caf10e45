// A program's life: loading it, calling its main, and what is done at its end, however that comes.
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtime/compile/symbols.h"
#include "runtime/cudart/crash.h"
#include "runtime/cudart/sites.h"
#include "runtime/cudart/state.h"

Program program;

static char library_path[32];
static void *library;

static void keep_what_is_left(void)
{
    // What a kernel would have printed had the program waited is lost under nvcc, so it is lost here.
    // Opened for reading, as a second run may open nothing for writing.
    if (ops_check_pending(program.ops))
        // NOLINTNEXTLINE(clang-analyzer-unix.StdCLibraryFunctions): given -1, it only fails
        dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDOUT_FILENO);
    if (ops_fault(program.ops) || ops_sync(program.ops, 0, NULL) != cudaSuccess)
        return;
    ops_check_guards(program.ops);
    allocations_keep_all(false);
}

void program_end(int status, bool may_use_device)
{
    ops_host_runs(program.ops, false);
    fflush(NULL);
    if (may_use_device) {
        program.device->enter(program.device);
        ops_doing(program.ops, 0, "reading the results");
        keep_what_is_left();
    }
    Report *news = ops_lock_news(program.ops);
    news->program_ended = true;
    news->program_status = status;
    ops_unlock_news(program.ops);
    program.outcome->has_results = program.outcome->kept->len > 0 || !ops_fault(program.ops);
    program.setup.ended(program.ops, program.outcome);
}

// After sync_with_stdio(false) they have buffers of their own. The C++ library empties those as it is
// unloaded, which is too late where it was loaded before the program.
static void flush_cxx_streams(void)
{
    static const char *const streams[] = {"_ZSt4cout", "_ZSt4clog"};
    void *(*flush)(void *) = library ? dlsym(library, "_ZNSo5flushEv") : NULL;
    for (size_t i = 0; flush && i < G_N_ELEMENTS(streams); i++) {
        void **stream = dlsym(library, streams[i]);
        // One that was never constructed has no virtual table.
        if (stream && *stream)
            flush(stream);
    }
}

// It was registered first, so it runs last, after the program's own destructors.
static void on_program_exit(int status, void *)
{
    flush_cxx_streams();
    // A child that the program forked has no business with the engine.
    if (getpid() != program.process) {
        fflush(NULL);
        _exit(status);
    }
    g_rec_mutex_lock(&program.lock);
    program_end(status & 0xFF, true);
}

static int find_library(struct dl_phdr_info *loaded, size_t, void *)
{
    if (!g_str_equal(loaded->dlpi_name, library_path))
        return 0;
    const ProgramJob *job = program.setup.job;
    sites_init(job, loaded->dlpi_addr);
    EACH (HostSymbol, symbol, job->symbols) {
        const void *key = (char *)loaded->dlpi_addr + symbol->offset;
        if (symbol->name)
            variable_register(key, symbol->name, symbol->symbol, symbol->line);
        else
            kernel_register_symbol(key, symbol->symbol);
    }
    return 1;
}

// The program calls this before any constructor of its own, which may already launch kernels.
void warpbox_loaded(void)
{
    dl_iterate_phdr(find_library, NULL);
}

static void *load_library(GBytes *bytes)
{
    int file = memfd_create("program", MFD_CLOEXEC);
    g_snprintf(library_path, sizeof library_path, "/proc/self/fd/%d", file);
    if (write(file, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)) < 0)
        return NULL;
    return dlopen(library_path, RTLD_NOW);
}

static void explain_load_failure(void)
{
    static const char undefined[] = "undefined symbol: ";
    const char *cause = dlerror(), *symbol = cause ? strstr(cause, undefined) : NULL;
    g_autofree char *name = symbol ? symbol_signature(symbol + strlen(undefined)) : NULL;
    if (name)
        ops_find(program.ops, SEVERITY_ERROR, "compile", 0,
                 "%s is declared and used, but defined nowhere. If a library has it, name that with -l.",
                 name);
    else
        ops_find(program.ops, SEVERITY_ERROR, "missing", 0, "The program cannot be loaded: %s",
                 cause ? cause : "no memory");
    ops_lock_news(program.ops)->exit_status = name ? EXIT_USAGE : EXIT_MISSING;
    ops_unlock_news(program.ops);
}

void program_run(const ProgramSetup *setup)
{
    const Request *request = &setup->job->request;
    program = (Program){.setup = *setup,
                        .ops = setup->ops,
                        .device = ops_device(setup->ops),
                        .process = getpid(),
                        .kernels = g_hash_table_new(NULL, NULL),
                        .variables = g_hash_table_new(NULL, NULL),
                        .streams = g_hash_table_new(NULL, NULL),
                        .events = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                        .arrays = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                        .outcome = run_outcome_new()};
    program.keeper =
        keeper_start(setup->store, setup->job->store_half, setup->job->previous, program.outcome->kept);
    if (setup->job->uses_libraries)
        ops_allow_unseen_work(program.ops);
    sites_init(setup->job, 0);
    ops_doing(program.ops, 0, "the host code");

    if (chdir(request->folder) != 0)
        ops_find(program.ops, SEVERITY_WARNING, "file", 0, "The program cannot be run in %s.",
                 request->folder);
    setvbuf(stdout, NULL, _IOLBF, 0);
    signal(SIGPIPE, SIG_DFL);
    crash_catch();
    on_exit(on_program_exit, NULL);
    library = load_library(setup->parts[PROGRAM_LIBRARY]);
    int (*main_function)(int, char **, char **) = library ? dlsym(library, "main") : NULL;
    if (!main_function) {
        explain_load_failure();
        setup->ended(program.ops, program.outcome);
        abort();
    }
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autofree char *name =
        g_strndup(request->name, strlen(request->name) - (g_str_has_suffix(request->name, ".cu") ? 3 : 0));
    g_strv_builder_add(words, name);
    for (GStrv argument = request->arguments; argument && *argument; argument++)
        g_strv_builder_add(words, *argument);
    GStrv argv = g_strv_builder_end(words);
    exit(main_function((int)g_strv_length(argv), argv, environ));
}
