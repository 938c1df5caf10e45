#include "runtime/report/request.h"

// clang-format off
DEFINE_RECORD(Request, request,
    FIELD(Request, action, INT),
    FIELD(Request, name, TEXT),
    FIELD(Request, folder, TEXT, .is_raw = true),
    FIELD(Request, source, TEXT),
    FIELD(Request, device, TEXT),
    FIELD(Request, via, TEXT),
    FIELD(Request, arch, TEXT),
    FIELD(Request, grid, TEXT),
    FIELD(Request, block, TEXT),
    FIELD(Request, shared, TEXT),
    FIELD(Request, stream, TEXT),
    FIELD(Request, line, INT),
    FIELD(Request, settings, TEXTS),
    FIELD(Request, include_folders, TEXTS, .is_raw = true),
    FIELD(Request, defines, TEXTS),
    FIELD(Request, libraries, TEXTS),
    FIELD(Request, arguments, TEXTS, .is_raw = true),
    FIELD(Request, max_registers, INT),
    FIELD(Request, bench, BOOL),
    FIELD(Request, is_sweep_point, BOOL),
    FIELD(Request, axes, TEXTS),
    FIELD(Request, wants_ptx, BOOL),
    FIELD(Request, wants_sass, BOOL),
    FIELD(Request, timeout, DOUBLE),
    FIELD(Request, checks_after, BOOL),
    FIELD(Request, repair, BOOL),
    FIELD(Request, once, BOOL))

DEFINE_RECORD(Page, page,
    FIELD(Page, buffer, TEXT),
    FIELD(Page, first, INT64),
    FIELD(Page, count, INT),
    FIELD(Page, values, TEXTS),
    FIELD(Page, marks, TEXT))
// clang-format on

double request_seconds(const Request *request)
{
    return request->timeout > 0 ? request->timeout : DEFAULT_TIMEOUT_SECONDS;
}
