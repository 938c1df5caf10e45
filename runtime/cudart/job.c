#include "runtime/cudart/job.h"

#include <dlfcn.h>

// clang-format off
DEFINE_RECORD(HostSymbol, host_symbol,
    FIELD(HostSymbol, offset, INT64),
    FIELD(HostSymbol, symbol, TEXT),
    FIELD(HostSymbol, name, TEXT),
    FIELD(HostSymbol, line, INT))

DEFINE_RECORD(ProgramJob, program_job,
    FIELD(ProgramJob, request, RECORD, .record = &request_type),
    FIELD(ProgramJob, kernels, LIST, .record = &kernel_info_type),
    FIELD(ProgramJob, symbols, LIST, .record = &host_symbol_type),
    FIELD(ProgramJob, lines, NUMBERS),
    FIELD(ProgramJob, facts, RECORD, .record = &facts_type),
    FIELD(ProgramJob, uses_libraries, BOOL),
    FIELD(ProgramJob, store_half, INT),
    FIELD(ProgramJob, previous, LIST, .record = &stored_buffer_type))
// clang-format on

bool cudart_has(const char *symbol)
{
    return dlsym(RTLD_DEFAULT, symbol) != NULL;
}
