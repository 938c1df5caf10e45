// What every API call has in common, and the calls about errors.
#include "runtime/cudart/sites.h"
#include "runtime/cudart/state.h"
#include "runtime/ops/status.h"
#include "runtime/report/wording.h"

enum { MAX_CALLS_LISTED = 20000 };

static thread_local cudaError_t last_error;
static thread_local bool is_entered;
static int64_t call_count, findings_before;
static bool driver_is_started;

cudaError_t call_begin(CallKind kind)
{
    int line = sites_current_line(NULL);
    g_rec_mutex_lock(&program.lock);
    program.line = line;
    ops_host_runs(program.ops, false);
    findings_before = ops_finding_count(program.ops);
    if (!is_entered)
        program.device->enter(program.device);
    is_entered = true;
    driver_is_started |= kind < DRIVER_CALL || kind == DRIVER_START;
    program.has_context |= kind == RUNTIME_CALL;
    if (!driver_is_started)
        return REFUSE(cudaErrorInitializationError, "api",
                      "The Driver API is used before it is started. Call cuInit(0) first.");
    if (kind == DRIVER_CALL && !program.has_context)
        return REFUSE(cudaErrorDeviceUninitialized, "api",
                      "There is no current context. Make one with cuCtxCreate, or set the primary one.");
    if (kind != RUNTIME_CALL && kind != DRIVER_CALL)
        return cudaSuccess;
    return program.sticky ? program.sticky : ops_fault(program.ops);
}

static void append_pointer(GString *text, const void *address)
{
    g_autofree char *name = pointer_name(ops_pointer(program.ops, (Address)address));
    g_string_append(text, name);
}

static void append_argument(GString *text, char letter, va_list *arguments, bool succeeded)
{
    static const char *const kinds[] = {"HostToHost", "HostToDevice", "DeviceToHost", "DeviceToDevice",
                                        "Default"};
    if (letter == 'i' || letter == 'c') {
        int number = va_arg(*arguments, int);
        if (letter == 'c' && number >= 0 && number < (int)G_N_ELEMENTS(kinds))
            g_string_append(text, kinds[number]);
        else
            g_string_append_printf(text, "%d", number);
        return;
    }
    if (letter == 'z') {
        g_string_append_printf(text, "%zu", va_arg(*arguments, size_t));
        return;
    }
    void *argument = va_arg(*arguments, void *);
    if (g_ascii_isupper(letter) || letter == 'f') {
        g_string_append_c(text, '&');
        if (!argument || !succeeded) {
            g_string_append_c(text, '?');
            return;
        }
        argument = letter == 'f' ? argument : *(void **)argument;
    }
    const Kernel *kernel = letter == 'k' ? g_hash_table_lookup(program.kernels, argument) : NULL;
    const DeviceVariable *variable = letter == 'v' ? g_hash_table_lookup(program.variables, argument) : NULL;
    switch (g_ascii_tolower(letter)) {
    case 's': g_string_append(text, stream_name(argument)); break;
    case 'e': g_string_append(text, event_name(argument)); break;
    case 'f': g_string_append(text, duration(*(float *)argument).text); break;
    case 't': g_string_append(text, argument ? argument : "NULL"); break;
    default:
        if (kernel || variable)
            g_string_append(text, kernel ? kernel->info->name : variable->name);
        else
            append_pointer(text, argument);
    }
}

cudaError_t call_end(CallKind kind, const char *name, cudaError_t status, const char *shown, ...)
{
    bool is_driver = kind >= DRIVER_CALL, failed = status != cudaSuccess && status != cudaErrorNotReady;
    bool is_explained = !failed || ops_finding_count(program.ops) > findings_before || program.sticky ||
                        ops_fault(program.ops);
    if (call_count++ == MAX_CALLS_LISTED)
        ops_find(program.ops, SEVERITY_NOTE, "limit", program.line,
                 "Only the first %s calls are listed. The rest are still checked.",
                 grouped(MAX_CALLS_LISTED).text);
    if (call_count <= MAX_CALLS_LISTED || !is_explained) {
        GString *text = g_string_new(NULL);
        va_list arguments;
        va_start(arguments, shown);
        for (const char *letter = shown; *letter; letter++)
            append_argument(g_string_append(text, letter > shown ? ", " : ""), *letter, &arguments,
                            status == cudaSuccess);
        va_end(arguments);
        const char *version = g_strrstr(name, "_v");
        g_autoptr(ApiCall) call = api_call_new();
        *call = (ApiCall){program.line, g_strndup(name, version ? (size_t)(version - name) : strlen(name)),
                          g_string_free(text, FALSE),
                          g_strdup(is_driver ? status_driver_name(status) : status_name(status))};
        if (!is_explained)
            ops_find(program.ops, SEVERITY_ERROR, "api", call->line, "%s(%s) fails with %s: %s.", call->name,
                     call->arguments, call->result, status_text(status));
        Report *news = ops_lock_news(program.ops);
        if (call_count <= MAX_CALLS_LISTED)
            g_ptr_array_add(news->calls, g_steal_pointer(&call));
        ops_unlock_news(program.ops);
    }
    if (failed && !is_driver)
        last_error = status;
    ops_doing(program.ops, program.line, "the host code after this line");
    ops_host_runs(program.ops, true);
    g_rec_mutex_unlock(&program.lock);
    return status;
}

// The error that these two return was explained when it arose.
static cudaError_t tell_last_error(const char *name, bool forget)
{
    cudaError_t status = last_error;
    call_begin(RUNTIME_QUERY);
    findings_before = -1;
    call_end(RUNTIME_QUERY, name, status, "");
    last_error = forget ? cudaSuccess : status;
    return status;
}

cudaError_t cudaGetLastError(void)
{
    return tell_last_error(__func__, true);
}

cudaError_t cudaPeekAtLastError(void)
{
    return tell_last_error(__func__, false);
}

const char *cudaGetErrorName(cudaError_t error)
{
    return status_name(error);
}

const char *cudaGetErrorString(cudaError_t error)
{
    return status_text(error);
}
