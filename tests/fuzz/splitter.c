// All that a build does with a source before a compiler answers.
#include "runtime/compile/build.h"
#include "runtime/host/tested_macros.h"
#include "runtime/source/device_variables.h"
#include "runtime/source/host_macros.h"
#include "runtime/source/host_slips.h"
#include "runtime/source/host_text.h"
#include "tests/fuzz/fuzz.h"

static Compiled *never_compile(Lane, const CompileJob *job, const char *, bool)
{
    g_assert_nonnull(job->source);
    return NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = fuzzed_text(data, size);
    if (may_read_files(text))
        return 0;
    Request request = {.action = ACTION_RUN, .name = "fuzz.cu", .folder = NO_FOLDER, .source = text};
    request.settings = strstr(text, "define N") ? (char *[]){"N=4", NULL} : NULL;
    g_autoptr(Unit) unit = unit_load(&request, (char *[]){NULL});
    HostText host = host_text(unit, (char *[]){NULL}, true);
    g_autofree char *probe = host_macros_probe(host.texts->pdata[host.texts->len - 1], 90);
    g_autofree char *as_if_foreign = g_strconcat("# 1 \"/\"\n", probe, NULL);
    g_autofree char *answer = tested_macros(as_if_foreign);
    host_macros_take(unit, answer);
    host_text_clear(&host);
    g_autoptr(GPtrArray) warnings = findings_new();
    warn_of_device_variables(unit, warnings);
    warn_of_host_slips(unit, warnings);
    Build *build = build_new(record_copy(&request_type, &request));
    build_advance(build, architecture_named(DEFAULT_ARCHITECTURE), DEFAULT_ARCHITECTURE, true, never_compile);
    build_free(build);
    return 0;
}
