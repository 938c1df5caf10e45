// All that is known about one request. It arrives in parts, each a Report with only its news, which
// record_merge adds up. The screen and the batch printer show the same report.
#pragma once

#include "runtime/report/counts.h"
#include "runtime/report/coverage.h"
#include "runtime/report/finding.h"
#include "runtime/report/listing.h"
#include "runtime/report/timing.h"
#include "runtime/report/trace.h"

typedef enum {
    EXIT_CLEAN,
    EXIT_FINDING, // an error finding, a failed expect, or a program that failed
    EXIT_USAGE,   // bad usage, or source that does not compile
    EXIT_MISSING, // the machine lacks something
} ExitStatus;

typedef enum {
    STAGE_COMPILING,
    STAGE_COMPILED, // kernels, limits and the compiler's findings are in
    STAGE_RUNNING,
    STAGE_DONE,
} Stage;

typedef struct DeviceInfo {
    char *kind; // "gpu" or "cpu"; times on the second are CPU times
    char *name;
    char *arch;
    char *reason;  // why the CPU device was taken, where the user did not ask for it
    int sm_count;  // on the CPU device, of the GPU that `model` names
    char *model;   // the GPU whose limits the CPU device takes, such as "H100"
    char *driver;  // a GPU's: "580.95.05, for CUDA 13.0"
    char *toolkit; // NVRTC's version: "13.0"
} DeviceInfo;
DECLARE_RECORD(DeviceInfo, device_info)

typedef struct KernelInfo {
    char *name;      // with template arguments and namespaces: "scale<float>"
    char *signature; // the same with its parameter types
    char *symbol;
    int line;
    int registers, static_shared, constant; // a thread; bytes a block; bytes for the module's variables
    int local, spill_stores, spill_loads;   // bytes a thread; `local` is the whole stack frame
    int barriers;
    int max_threads_per_block;
    int bound_threads;       // from __launch_bounds__, or 0
    bool cooperative;        // it synchronises its whole grid
    int printf_calls;        // the most that a thread of its module can make
    GArray *parameter_sizes; // of double, in bytes
    GArray *parameter_offsets;
    GStrv parameter_types; // "float const*"; NULL if they are not known
} KernelInfo;
DECLARE_RECORD(KernelInfo, kernel_info)

typedef struct Occupancy {
    int blocks_per_sm, warps_per_sm;
    double percent;
    GStrv limited_by; // of "warps", "registers", "shared", "blocks", "barriers"
} Occupancy;
DECLARE_RECORD(Occupancy, occupancy)

// How many blocks one resource lets an SM hold.
typedef struct ResourceLimit {
    char *resource; // as in Occupancy.limited_by
    int blocks;
    bool binding;
    // For registers (a thread) and shared (bytes a block):
    int spare;   // this many more cost no block
    int to_gain; // this many fewer lift this limit by a block; 0 if it does not bind, or none would
} ResourceLimit;
DECLARE_RECORD(ResourceLimit, resource_limit)

// Occupancy as one setting varies: point k is for `first + k * step`.
typedef struct Chart {
    GArray *percent; // of double
    int first, step;
    int current; // the point nearest to the launch
} Chart;
DECLARE_RECORD(Chart, chart)

// What a launch line may reach, known before it runs. A kernel that no line launches has one too, with
// no line or grid, at the block size that gives it the most occupancy.
typedef struct Limits {
    int kernel; // index into Report.kernels
    int line;
    Dim3 grid, block;
    int64_t shared; // dynamic
    char *stream;
    Occupancy occupancy;
    int max_warps_per_sm;
    GPtrArray *resources; // of ResourceLimit
    double waves;
    int busy_sms; // of DeviceInfo.sm_count
    Chart by_block, by_registers, by_shared;
} Limits;
DECLARE_RECORD(Limits, limits)

typedef struct Launch {
    char *kernel;
    int line;
    Dim3 grid, block;
    int64_t shared;
    char *stream;
    char *status; // a cudaError_t's name; NULL if nothing ran
    double ms;    // 0 if it did not finish
    Occupancy occupancy;
} Launch;
DECLARE_RECORD(Launch, launch)

typedef struct Mismatch {
    int64_t index;
    char *element; // "y[3][7].x"
    char *got;     // "never written" where it is
    char *want;
} Mismatch;
DECLARE_RECORD(Mismatch, mismatch)

typedef struct Expectation {
    int line;
    bool passed;
    char *buffer;
    int64_t checked, failed; // elements
    GPtrArray *mismatches;   // of Mismatch: the first few
} Expectation;
DECLARE_RECORD(Expectation, expectation)

typedef struct Elapsed {
    int line;
    double ms;
    char *from, *to; // the events
} Elapsed;
DECLARE_RECORD(Elapsed, elapsed)

typedef struct Operation {
    int line;
    char *operation; // "launch", "copy" or "memset"
    char *label;     // the kernel, "d <- h" for a copy, the buffer for a memset
    char *stream;
    double start_ms, end_ms;
    int64_t bytes; // of a copy or memset
} Operation;
DECLARE_RECORD(Operation, operation)

// A buffer as the run left it. For vectors and structs the figures are over all their numbers.
typedef struct BufferInfo {
    char *name, *type;
    char *memory; // "device", "pinned", "pageable", "managed", or "variable" for one of the file's
    int line;
    GArray *shape; // of double: [n] or [rows, cols]
    int64_t count;
    char *min, *max; // NULL if it holds no number
    double mean;
    int64_t nan, unwritten; // elements
    GStrv first;
    GArray *plot;    // of double: the means of up to 256 equal stretches; NaN for one with no number
    bool compared;   // the run before had a buffer of this name, type and size
    int64_t changed; // elements that differ from that one's
    int64_t first_changed;
    int64_t kept; // elements that can be paged through
    int element_size;
    GStrv parts; // the names of an element's numbers: "", or ".x" and so on
} BufferInfo;
DECLARE_RECORD(BufferInfo, buffer_info)

// A CUDA call that a whole program made.
typedef struct ApiCall {
    int line;
    char *name, *arguments, *result;
} ApiCall;
DECLARE_RECORD(ApiCall, api_call)

typedef struct LetValue {
    char *name;
    int line;
    char *value;
} LetValue;
DECLARE_RECORD(LetValue, let_value)

typedef struct LineRange {
    int first, last;
} LineRange;
DECLARE_RECORD(LineRange, line_range)

typedef struct Report {
    int format;
    Stage stage;
    DeviceInfo device;
    GPtrArray *kernels;  // of KernelInfo
    GPtrArray *limits;   // of Limits
    GPtrArray *launches; // of Launch: each one made, or each launch line if nothing ran
    GPtrArray *findings; // of Finding
    GPtrArray *expects;  // of Expectation
    GPtrArray *elapsed;  // of Elapsed
    GPtrArray *timeline; // of Operation
    GPtrArray *buffers;  // of BufferInfo
    GPtrArray *counters; // of LaunchCounts, if the run was counted
    GPtrArray *timings;  // of Timing, if it was benched
    Ceiling ceiling;
    GPtrArray *sweep;      // of SweepPoint
    int sweep_size;        // how many there will be
    GPtrArray *ptx, *sass; // of Listing, if they were asked for
    GPtrArray *lets;       // of LetValue
    GString *output;       // what kernels printed, unfiltered; "stdout" in JSON
    GString *errors;       // what a program wrote to standard error; "stderr" in JSON
    GPtrArray *calls;      // of ApiCall
    Coverage check, counted;
    GPtrArray *tracings; // of Tracing: the answers to client_ask_trace
    bool is_check;       // the run itself was under the checkers, so its times mean nothing
    ExitStatus exit_status;
    bool is_program; // the source has a main() and no plan
    bool built_by_nvcc;
    bool program_ended;    // and then JSON's exit_status is the next, not warpbox's own
    int program_status;    // as a shell would give it
    char *offer;           // for a bare kernel: plan lines that would run it, each ended by a newline
    char *exported;        // the program that ACTION_EXPORT asks for
    char *repaired;        // the source with the damage of a paste undone, line for line
    GPtrArray *host_lines; // of LineRange: host code that was set aside
    bool ran;              // a run began, so results, expects and timings replace those of the last
    char *waiting;         // for the far engine: what --via's command last said
    char *activity;        // what a long run is doing now
    int activity_line;
    // Kernels may make more printf calls than the GPU holds. From so many lines on, that is worth a warning.
    int64_t printf_room, doubtful_lines;
    double progress;           // of that, from 0 to 1; 0 if unknown
    double compile_ms, run_ms; // wall-clock; compile_ms is 0 if nothing needed compiling
} Report;
DECLARE_RECORD(Report, report)

#define REPORT_FORMAT 1

// The object that --json prints, on one line.
char *report_to_json_text(const Report *report);
