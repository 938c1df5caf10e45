#include "runtime/report/report.h"

#define IF_SET .shown = SHOWN_IF_SET
#define PRIVATE .shown = SHOWN_NEVER

// clang-format off
DEFINE_RECORD(DeviceInfo, device_info,
    FIELD(DeviceInfo, kind, TEXT),
    FIELD(DeviceInfo, name, TEXT),
    FIELD(DeviceInfo, arch, TEXT),
    FIELD(DeviceInfo, reason, TEXT, IF_SET),
    FIELD(DeviceInfo, sm_count, INT),
    FIELD(DeviceInfo, driver, TEXT, IF_SET),
    FIELD(DeviceInfo, toolkit, TEXT, IF_SET),
    FIELD(DeviceInfo, model, TEXT, IF_SET))

DEFINE_RECORD(KernelInfo, kernel_info,
    FIELD(KernelInfo, name, TEXT),
    FIELD(KernelInfo, signature, TEXT),
    FIELD(KernelInfo, symbol, TEXT),
    FIELD(KernelInfo, line, INT),
    FIELD(KernelInfo, registers, INT),
    FIELD(KernelInfo, static_shared, INT),
    FIELD(KernelInfo, constant, INT),
    FIELD(KernelInfo, local, INT),
    FIELD(KernelInfo, spill_stores, INT),
    FIELD(KernelInfo, spill_loads, INT),
    FIELD(KernelInfo, barriers, INT, PRIVATE),
    FIELD(KernelInfo, max_threads_per_block, INT),
    FIELD(KernelInfo, bound_threads, INT, PRIVATE),
    FIELD(KernelInfo, cooperative, BOOL, IF_SET),
    FIELD(KernelInfo, printf_calls, INT, PRIVATE),
    FIELD(KernelInfo, parameter_sizes, NUMBERS, PRIVATE),
    FIELD(KernelInfo, parameter_offsets, NUMBERS, PRIVATE),
    FIELD(KernelInfo, parameter_types, TEXTS, PRIVATE))

DEFINE_RECORD(Occupancy, occupancy,
    FIELD(Occupancy, blocks_per_sm, INT),
    FIELD(Occupancy, warps_per_sm, INT),
    FIELD(Occupancy, percent, DOUBLE),
    FIELD(Occupancy, limited_by, TEXTS))

DEFINE_RECORD(ResourceLimit, resource_limit,
    FIELD(ResourceLimit, resource, TEXT),
    FIELD(ResourceLimit, blocks, INT),
    FIELD(ResourceLimit, binding, BOOL),
    FIELD(ResourceLimit, spare, INT),
    FIELD(ResourceLimit, to_gain, INT))

DEFINE_RECORD(Chart, chart,
    FIELD(Chart, first, INT),
    FIELD(Chart, step, INT),
    FIELD(Chart, current, INT),
    FIELD(Chart, percent, NUMBERS))

DEFINE_RECORD(Limits, limits,
    FIELD(Limits, kernel, INT),
    FIELD(Limits, line, INT, IF_SET),
    FIELD(Limits, grid, DIM3, IF_SET),
    FIELD(Limits, block, DIM3),
    FIELD(Limits, shared, INT64),
    FIELD(Limits, stream, TEXT, IF_SET),
    FIELD(Limits, occupancy, RECORD, .record = &occupancy_type),
    FIELD(Limits, max_warps_per_sm, INT),
    FIELD(Limits, resources, LIST, .record = &resource_limit_type),
    FIELD(Limits, waves, DOUBLE, IF_SET),
    FIELD(Limits, busy_sms, INT, IF_SET),
    FIELD(Limits, by_block, RECORD, .record = &chart_type),
    FIELD(Limits, by_registers, RECORD, .record = &chart_type),
    FIELD(Limits, by_shared, RECORD, .record = &chart_type))

DEFINE_RECORD(Launch, launch,
    FIELD(Launch, kernel, TEXT),
    FIELD(Launch, line, INT),
    FIELD(Launch, grid, DIM3),
    FIELD(Launch, block, DIM3),
    FIELD(Launch, shared, INT64),
    FIELD(Launch, stream, TEXT),
    FIELD(Launch, status, TEXT, IF_SET),
    FIELD(Launch, ms, DOUBLE, IF_SET),
    FIELD(Launch, occupancy, RECORD, .record = &occupancy_type))

DEFINE_RECORD(Mismatch, mismatch,
    FIELD(Mismatch, index, INT64),
    FIELD(Mismatch, element, TEXT),
    FIELD(Mismatch, got, NUMERAL),
    FIELD(Mismatch, want, NUMERAL))

DEFINE_RECORD(Expectation, expectation,
    FIELD(Expectation, line, INT),
    FIELD(Expectation, passed, BOOL),
    FIELD(Expectation, buffer, TEXT),
    FIELD(Expectation, checked, INT64),
    FIELD(Expectation, failed, INT64),
    FIELD(Expectation, mismatches, LIST, .record = &mismatch_type))

DEFINE_RECORD(Elapsed, elapsed,
    FIELD(Elapsed, line, INT),
    FIELD(Elapsed, ms, DOUBLE),
    FIELD(Elapsed, from, TEXT),
    FIELD(Elapsed, to, TEXT))

DEFINE_RECORD(Operation, operation,
    FIELD(Operation, line, INT),
    FIELD(Operation, operation, TEXT),
    FIELD(Operation, label, TEXT),
    FIELD(Operation, stream, TEXT),
    FIELD(Operation, start_ms, DOUBLE),
    FIELD(Operation, end_ms, DOUBLE),
    FIELD(Operation, bytes, INT64, IF_SET))

DEFINE_RECORD(BufferInfo, buffer_info,
    FIELD(BufferInfo, name, TEXT),
    FIELD(BufferInfo, type, TEXT),
    FIELD(BufferInfo, memory, TEXT),
    FIELD(BufferInfo, line, INT),
    FIELD(BufferInfo, shape, NUMBERS),
    FIELD(BufferInfo, count, INT64),
    FIELD(BufferInfo, min, NUMERAL),
    FIELD(BufferInfo, max, NUMERAL),
    FIELD(BufferInfo, mean, DOUBLE),
    FIELD(BufferInfo, nan, INT64),
    FIELD(BufferInfo, unwritten, INT64),
    FIELD(BufferInfo, first, NUMERALS),
    FIELD(BufferInfo, plot, NUMBERS, PRIVATE),
    FIELD(BufferInfo, compared, BOOL, PRIVATE),
    FIELD(BufferInfo, changed, INT64, PRIVATE),
    FIELD(BufferInfo, first_changed, INT64, PRIVATE),
    FIELD(BufferInfo, element_size, INT, PRIVATE),
    FIELD(BufferInfo, parts, TEXTS, PRIVATE),
    FIELD(BufferInfo, kept, INT64, PRIVATE))

DEFINE_RECORD(ApiCall, api_call,
    FIELD(ApiCall, line, INT),
    FIELD(ApiCall, name, TEXT),
    FIELD(ApiCall, arguments, TEXT),
    FIELD(ApiCall, result, TEXT))

DEFINE_RECORD(LetValue, let_value,
    FIELD(LetValue, name, TEXT),
    FIELD(LetValue, line, INT),
    FIELD(LetValue, value, NUMERAL))

DEFINE_RECORD(LineRange, line_range,
    FIELD(LineRange, first, INT),
    FIELD(LineRange, last, INT))

DEFINE_RECORD(Report, report,
    FIELD(Report, format, INT),
    FIELD(Report, stage, INT, PRIVATE),
    FIELD(Report, device, RECORD, .record = &device_info_type),
    FIELD(Report, kernels, LIST, .record = &kernel_info_type),
    FIELD(Report, limits, LIST, .record = &limits_type),
    FIELD(Report, launches, LIST, .record = &launch_type),
    FIELD(Report, findings, LIST, .record = &finding_type),
    FIELD(Report, expects, LIST, .record = &expectation_type),
    FIELD(Report, elapsed, LIST, .record = &elapsed_type),
    FIELD(Report, timeline, LIST, .record = &operation_type),
    FIELD(Report, buffers, LIST, .record = &buffer_info_type),
    FIELD(Report, counters, LIST, IF_SET, .record = &launch_counts_type),
    FIELD(Report, timings, LIST, IF_SET, .record = &timing_type),
    FIELD(Report, ceiling, RECORD, IF_SET, .record = &ceiling_type),
    FIELD(Report, sweep, LIST, IF_SET, .record = &sweep_point_type),
    FIELD(Report, sweep_size, INT, PRIVATE),
    FIELD(Report, ptx, LIST, IF_SET, .record = &listing_type),
    FIELD(Report, sass, LIST, IF_SET, .record = &listing_type),
    FIELD(Report, lets, LIST, .record = &let_value_type),
    {.name = "stdout", .offset = offsetof(Report, output), .type = FIELD_LOG},
    {.name = "stderr", .offset = offsetof(Report, errors), .type = FIELD_LOG, IF_SET},
    FIELD(Report, calls, LIST, IF_SET, .record = &api_call_type),
    FIELD(Report, check, RECORD, IF_SET, .record = &coverage_type),
    FIELD(Report, counted, RECORD, IF_SET, .record = &coverage_type),
    FIELD(Report, tracings, LIST, PRIVATE, .record = &tracing_type),
    FIELD(Report, is_check, BOOL, PRIVATE),
    FIELD(Report, exit_status, INT),
    FIELD(Report, is_program, BOOL, PRIVATE),
    FIELD(Report, built_by_nvcc, BOOL, IF_SET),
    FIELD(Report, program_ended, BOOL, PRIVATE),
    FIELD(Report, program_status, INT, PRIVATE),
    FIELD(Report, offer, TEXT, IF_SET),
    FIELD(Report, repaired, TEXT, IF_SET),
    FIELD(Report, exported, TEXT, IF_SET),
    FIELD(Report, host_lines, LIST, PRIVATE, .record = &line_range_type),
    FIELD(Report, ran, BOOL, PRIVATE),
    FIELD(Report, waiting, TEXT, PRIVATE),
    FIELD(Report, activity, TEXT, PRIVATE),
    FIELD(Report, activity_line, INT, PRIVATE),
    FIELD(Report, printf_room, INT64, PRIVATE),
    FIELD(Report, doubtful_lines, INT64, PRIVATE),
    FIELD(Report, progress, DOUBLE, PRIVATE),
    FIELD(Report, compile_ms, DOUBLE),
    FIELD(Report, run_ms, DOUBLE))
// clang-format on

char *report_to_json_text(const Report *report)
{
    json_auto_t *json = record_to_json(&report_type, report);
    if (report->program_ended)
        json_object_set_new(json, "exit_status", json_integer(report->program_status));
    // ASCII only, so that no control character of the user's reaches a terminal.
    return json_dumps(json, JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15));
}
