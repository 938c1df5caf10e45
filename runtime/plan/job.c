#include "runtime/plan/job.h"

// clang-format off
DEFINE_RECORD(PlanJob, plan_job,
    FIELD(PlanJob, request, RECORD, .record = &request_type),
    FIELD(PlanJob, lines, NUMBERS),
    FIELD(PlanJob, facts, RECORD, .record = &facts_type),
    FIELD(PlanJob, kernels, LIST, .record = &kernel_info_type),
    FIELD(PlanJob, routine_kernels, NUMBERS),
    FIELD(PlanJob, mirrored, TEXTS),
    FIELD(PlanJob, module_key, TEXT),
    FIELD(PlanJob, plan_module_key, TEXT),
    FIELD(PlanJob, store_half, INT),
    FIELD(PlanJob, previous, LIST, .record = &stored_buffer_type))

DEFINE_RECORD(RunOutcome, run_outcome,
    FIELD(RunOutcome, has_results, BOOL),
    FIELD(RunOutcome, kept, LIST, .record = &stored_buffer_type),
    FIELD(RunOutcome, needs_new_worker, BOOL),
    FIELD(RunOutcome, is_spent, BOOL))
// clang-format on
