#include "runtime/engine/protocol.h"

// clang-format off
DEFINE_RECORD(CompilerHello, compiler_hello,
    FIELD(CompilerHello, version, INT),
    FIELD(CompilerHello, architectures, NUMBERS),
    FIELD(CompilerHello, problem, TEXT))

DEFINE_RECORD(WorkerSetup, worker_setup,
    FIELD(WorkerSetup, cpu_arch, TEXT),
    FIELD(WorkerSetup, gpu, INT),
    FIELD(WorkerSetup, probe_only, BOOL),
    FIELD(WorkerSetup, warp, RECORD, .record = &warp_choice_type),
    FIELD(WorkerSetup, pass, INT),
    FIELD(WorkerSetup, budget, DOUBLE),
    FIELD(WorkerSetup, follows_run, BOOL),
    FIELD(WorkerSetup, is_spare, BOOL))

DEFINE_RECORD(WorkerState, worker_state,
    FIELD(WorkerState, gpu, RECORD, .record = &gpu_info_type),
    FIELD(WorkerState, free_memory, INT64),
    FIELD(WorkerState, problem, TEXT))
// clang-format on
