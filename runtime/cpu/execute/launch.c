// Workers claim blocks in order and mostly hold one at a time, so memory follows the cores and not the grid.
// A worker whose blocks all wait for others takes on more, up to as many as the GPU would have resident: that
// is all that a grid-wide barrier needs. The calling thread starts alone and calls for help if it takes a
// while.
#include <fenv.h>

#include "runtime/cpu/execute/observe.h"

enum { SOLO_MICROSECONDS = 40, PROGRESS_MICROSECONDS = 200000 };
enum { MOST_BLOCKS_PER_CLAIM = 32, MOST_BLOCKS_PER_SM = 32, WORKSPACE_BYTES = 32 };
enum { ORDERLY_PRINTING_THREADS = 4096 }; // a launch this small that prints stays on one core

typedef struct {
    Worker worker;
    GPtrArray *resident, *spare; // of Block
    u64 next, end;               // blocks claimed but not started
    u64 finished;                // and not yet counted in the launch
    u64 completed;               // run to their end
    bool leads;
    gint64 reported_at;
} Shift;

static bool start_block(Shift *shift)
{
    Launch *launch = shift->worker.launch;
    if (shift->next == shift->end) {
        launch->finished_blocks += shift->finished;
        shift->finished = 0;
        u64 claimed = atomic_fetch_add(&launch->next_block, launch->blocks_per_claim);
        shift->next = MIN(launch->block_count, claimed);
        shift->end = MIN(launch->block_count, shift->next + launch->blocks_per_claim);
    }
    if (shift->next == shift->end || shift->next > launch->first_failed_block)
        return false;
    Block *block = shift->spare->len ? g_ptr_array_steal_index(shift->spare, shift->spare->len - 1)
                                     : block_new(&shift->worker);
    if (launch->probe && launch->probe->block_begin)
        block->probe_state = launch->probe->block_begin(shift->worker.probe_state, shift->next);
    block_start(block, shift->next++);
    if (shift->resident->len)
        launch->extra_residents++;
    g_ptr_array_add(shift->resident, block);
    return true;
}

static void report_progress(Shift *shift)
{
    Launch *launch = shift->worker.launch;
    const DeviceObserver *observer = &launch->machine->device->observer;
    gint64 now = coarse_time();
    if (observer->progress && now - shift->reported_at >= PROGRESS_MICROSECONDS) {
        shift->reported_at = now;
        observer->progress(observer->data,
                           (double)(launch->finished_blocks + shift->finished) / (double)launch->block_count);
    }
}

// Gives each resident block a turn. True if all of them are waiting.
static bool run_round(Shift *shift)
{
    Launch *launch = shift->worker.launch;
    bool all_polling = true;
    for (guint i = 0; i < shift->resident->len;) {
        Block *block = shift->resident->pdata[i];
        BlockStatus status = block_run(block);
        all_polling &= status == BLOCK_POLLING;
        if (status != BLOCK_FINISHED)
            complete_atomics(&shift->worker);
        if (shift->leads)
            report_progress(shift);
        if (launch->probe)
            observe_deadline(launch);
        if (status != BLOCK_FINISHED && launch->first_failed_block == UINT64_MAX) {
            i++;
            continue;
        }
        shift->completed += !block->live;
        if (launch->probe && launch->probe->block_end)
            launch->probe->block_end(shift->worker.probe_state, block->probe_state);
        g_ptr_array_steal_index(shift->resident, i);
        if (shift->resident->len)
            launch->extra_residents--;
        g_ptr_array_add(shift->spare, block);
        shift->finished++;
    }
    return all_polling;
}

static void take_on_more(Shift *shift)
{
    const Launch *launch = shift->worker.launch;
    guint before = shift->resident->len;
    while (shift->resident->len <= before + before / 2 && launch->extra_residents < launch->resident_limit &&
           start_block(shift))
        ;
    if (shift->resident->len == before && launch->parallel)
        g_thread_yield();
}

static void work(Shift *shift)
{
    Launch *launch = shift->worker.launch;
    g_autoptr(GArray) incidents = g_array_new(FALSE, FALSE, sizeof(Incident));
    shift->worker.incidents = incidents;
    g_autoptr(GPtrArray) frames = g_ptr_array_new_with_free_func(g_aligned_free);
    shift->worker.frames = frames;
    g_autofree Frame **spare_frames = g_new0(Frame *, launch->program->functions->len);
    shift->worker.spare_frames = spare_frames;
    shift->resident = g_ptr_array_new();
    shift->spare = g_ptr_array_new_with_free_func((GDestroyNotify)block_free);
    const Probe *probe = launch->probe;
    if (probe && probe->thread_begin)
        shift->worker.probe_state = probe->thread_begin(probe->data);
    fenv_t host_environment; // a program may have changed the rounding, or may flush denormals
    fegetenv(&host_environment);
    fesetenv(FE_DFL_ENV);
    while (shift->resident->len || start_block(shift))
        if (run_round(shift))
            take_on_more(shift);
    complete_atomics(&shift->worker);
    g_free(shift->worker.backlog);
    fesetenv(&host_environment);
    g_ptr_array_unref(shift->resident);
    g_ptr_array_unref(shift->spare);
    g_mutex_lock(&launch->lock);
    for (guint i = 0; i < incidents->len; i++)
        fold_incident(launch->incidents, &g_array_index(incidents, Incident, i));
    if (probe && probe->thread_end)
        probe->thread_end(shift->worker.probe_state);
    launch->probed.blocks_run += shift->completed;
    g_mutex_unlock(&launch->lock);
}

static bool has_unclaimed_blocks(const Launch *launch)
{
    return launch->next_block < launch->block_count;
}

static void help(void *data)
{
    Launch *launch = data;
    if (!has_unclaimed_blocks(launch))
        return;
    crew_call(launch->machine->crew);
    work(&(Shift){.worker.launch = launch});
}

void seek_help(Launch *launch)
{
    if (g_get_monotonic_time() < launch->alone_until)
        return;
    launch->alone_until = 0;
    launch->parallel = has_unclaimed_blocks(launch);
    if (!launch->parallel)
        return;
    crew_open(launch->machine->crew, help, launch, (int)MIN(launch->block_count - 1, INT_MAX));
    crew_call(launch->machine->crew);
}

static u64 cleared_workspace(Machine *machine)
{
    if (!machine->workspace)
        machine->workspace = memory_allocate(&machine->memory, MEMORY_DEVICE, WORKSPACE_BYTES);
    if (!machine->workspace)
        return 0;
    memset(machine->workspace->host, 0, WORKSPACE_BYTES);
    return machine->workspace->address;
}

static void fill_launch_rows(Launch *launch, const DeviceLaunch *request)
{
    const Program *program = launch->program;
    const GArray *parameters = program->kernel->parameters, *reads = program->parameter_reads;
    launch->parameters = g_aligned_alloc0(1, program->parameter_bytes + 1, ROW_ALIGN);
    for (guint i = 0; i < parameters->len; i++) {
        Extent extent = g_array_index(parameters, Extent, i);
        memcpy(launch->parameters + extent.offset, request->arguments[i], extent.bytes);
    }
    u64 workspace = request->cooperative ? cleared_workspace(launch->machine) : 0;
    u64 values[LAUNCH_VALUES] = {request->block.x, request->block.y, request->block.z,
                                 request->grid.x,  request->grid.y,  request->grid.z,
                                 request->shared,  workspace >> 32,  workspace};
    Row *rows = g_aligned_alloc(LAUNCH_VALUES + reads->len, sizeof(Row), ROW_ALIGN);
    for (int i = 0; i < LAUNCH_VALUES; i++)
        row_fill(&rows[i], false, values[i]);
    for (guint i = 0; i < reads->len; i++) {
        Extent extent = g_array_index(reads, Extent, i);
        u64 value = 0;
        memcpy(&value, launch->parameters + extent.offset, extent.bytes);
        row_fill(&rows[LAUNCH_VALUES + i], extent.bytes == sizeof(u64), value);
    }
    launch->launch_rows = (uint8_t *)rows;
}

static void fill_thread_rows(Launch *launch)
{
    u32(*rows)[3][WARP_SIZE] = g_aligned_alloc(launch->warp_count, sizeof *rows, ROW_ALIGN);
    Dim3 position = {};
    for (u32 thread = 0; thread < launch->warp_count * WARP_SIZE; thread++) {
        rows[thread / WARP_SIZE][0][thread % WARP_SIZE] = position.x;
        rows[thread / WARP_SIZE][1][thread % WARP_SIZE] = position.y;
        rows[thread / WARP_SIZE][2][thread % WARP_SIZE] = position.z;
        if (++position.x == launch->block.x)
            position = position.y + 1 == launch->block.y ? (Dim3){0, 0, position.z + 1}
                                                         : (Dim3){0, position.y + 1, position.z};
    }
    launch->thread_rows = (uint8_t *)rows;
}

static void prepare(Launch *launch, const DeviceLaunch *request)
{
    const Architecture *architecture = launch->machine->device->architecture;
    launch->grid = request->grid;
    launch->block = request->block;
    launch->block_count = (u64)request->grid.x * request->grid.y * request->grid.z;
    launch->thread_count = (u32)dim3_volume(request->block);
    launch->warp_count = round_up(launch->thread_count, WARP_SIZE) / WARP_SIZE;
    launch->shared_end = launch->program->dynamic_shared_start + request->shared;
    u64 blocks_per_sm = architecture->max_threads_per_sm / WARP_SIZE / launch->warp_count;
    u64 by_shared = architecture->shared_per_sm / MAX(launch->shared_end - launch->program->shared_gaps, 1);
    blocks_per_sm = MIN(blocks_per_sm, MAX(by_shared, 1));
    launch->resident_limit = architecture->sm_count * MIN(blocks_per_sm, MOST_BLOCKS_PER_SM);
    int helpers = crew_size(launch->machine->crew);
    u64 fair_share = launch->block_count / (helpers + 1);
    launch->blocks_per_claim = CLAMP(fair_share / MOST_BLOCKS_PER_CLAIM, 1, MOST_BLOCKS_PER_CLAIM);
    bool prints_in_order =
        launch->program->prints && launch->block_count <= ORDERLY_PRINTING_THREADS / launch->thread_count;
    if (helpers && launch->block_count > 1 && !prints_in_order)
        launch->alone_until = g_get_monotonic_time() + SOLO_MICROSECONDS;
    fill_launch_rows(launch, request);
    fill_thread_rows(launch);
    if (launch->program->allocates)
        heap_prepare(&launch->machine->heap, &launch->machine->memory);
}

cudaError_t machine_run(Machine *machine, const Program *program, const DeviceLaunch *request)
{
    g_autoptr(GArray) incidents = g_array_new(FALSE, FALSE, sizeof(Incident));
    Launch launch = {
        .machine = machine, .program = program, .first_failed_block = UINT64_MAX, .incidents = incidents};
    g_mutex_init(&launch.lock);
    prepare(&launch, request);
    observe_launch_begin(&launch);
    Shift shift = {.worker.launch = &launch, .leads = true, .reported_at = coarse_time()};
    work(&shift);
    while (launch.parallel && !crew_close(machine->crew, PROGRESS_MICROSECONDS))
        report_progress(&shift);
    observe_launch_end(&launch);
    g_aligned_free(launch.parameters);
    g_aligned_free(launch.launch_rows);
    g_aligned_free(launch.thread_rows);
    g_mutex_clear(&launch.lock);
    return deliver_incidents(&launch);
}

void machine_open(Machine *machine, const Device *device)
{
    *machine = (Machine){.device = device,
                         .memory = memory_open(device->architecture->memory),
                         .crew = crew_new(),
                         .textures = g_ptr_array_new(),
                         .printed = g_string_new(NULL),
                         .failed_asserts = g_string_new(NULL)};
    g_mutex_init(&machine->print_lock);
    g_mutex_init(&machine->heap.lock);
    machine->heap.bytes = DEFAULT_HEAP_BYTES;
}
