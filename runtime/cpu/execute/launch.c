// Workers claim blocks in order and mostly hold one at a time, so memory follows the cores and not the grid.
// A worker whose blocks all wait for others takes on more, up to as many as the GPU would have resident: that
// is all that a grid-wide barrier needs. The calling thread starts alone and calls for help if it takes a
// while.
#include <fenv.h>
#include <sched.h>

#include "runtime/cpu/execute/observe.h"

enum { SOLO_MICROSECONDS = 40, PROGRESS_MICROSECONDS = 200000 };
enum { HELPERS_PER_CALL = 3 };
enum { MOST_BLOCKS_PER_CLAIM = 32, MOST_BLOCKS_PER_SM = 32, WORKSPACE_BYTES = 32 };
enum { ORDERLY_PRINTING_THREADS = 4096 }; // a launch this small that prints stays on one core

typedef struct {
    Worker worker;
    GPtrArray *resident, *spare; // of Block
    u64 next, end;               // blocks claimed but not started
    u64 finished;                // and not yet counted in the launch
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

// Each helper calls others in turn, so that waking many costs little and stops when the blocks run out.
static void call_helpers(Launch *launch)
{
    g_mutex_lock(&launch->lock);
    for (int i = 0; i < HELPERS_PER_CALL && launch->helpers_left && launch->next_block < launch->block_count;
         i++) {
        launch->helpers_left--;
        launch->helpers_out++;
        g_thread_pool_push(launch->machine->helpers, launch, NULL);
    }
    g_mutex_unlock(&launch->lock);
}

void seek_help(Launch *launch)
{
    if (g_get_monotonic_time() < launch->alone_until)
        return;
    launch->alone_until = 0;
    launch->parallel = launch->next_block < launch->block_count;
    call_helpers(launch);
}

static void report_progress(Shift *shift)
{
    Launch *launch = shift->worker.launch;
    const DeviceObserver *observer = &launch->machine->device->observer;
    gint64 now = g_get_monotonic_time();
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
        if (launch->probe)
            launch->probed_blocks += !block->live;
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
    launch->helpers_out -= !shift->leads;
    g_cond_signal(&launch->helper_done);
    g_mutex_unlock(&launch->lock);
}

static void help(void *launch, void *unused G_GNUC_UNUSED)
{
    call_helpers(launch);
    work(&(Shift){.worker.launch = launch});
}

static void wait_for_helpers(Shift *shift)
{
    Launch *launch = shift->worker.launch;
    g_mutex_lock(&launch->lock);
    while (launch->helpers_out)
        if (!g_cond_wait_until(&launch->helper_done, &launch->lock,
                               g_get_monotonic_time() + PROGRESS_MICROSECONDS))
            report_progress(shift);
    g_mutex_unlock(&launch->lock);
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
    for (u32 thread = 0; thread < launch->warp_count * WARP_SIZE; thread++) {
        Dim3 position = position_in(thread, launch->block);
        rows[thread / WARP_SIZE][0][thread % WARP_SIZE] = position.x;
        rows[thread / WARP_SIZE][1][thread % WARP_SIZE] = position.y;
        rows[thread / WARP_SIZE][2][thread % WARP_SIZE] = position.z;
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
    u64 fair_share = launch->block_count / launch->machine->core_count;
    launch->blocks_per_claim = CLAMP(fair_share / MOST_BLOCKS_PER_CLAIM, 1, MOST_BLOCKS_PER_CLAIM);
    bool prints_in_order =
        launch->program->prints && launch->block_count <= ORDERLY_PRINTING_THREADS / launch->thread_count;
    launch->helpers_left =
        prints_in_order ? 0 : (int)MIN(launch->block_count, (u64)launch->machine->core_count) - 1;
    launch->alone_until = launch->helpers_left ? g_get_monotonic_time() + SOLO_MICROSECONDS : 0;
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
    g_cond_init(&launch.helper_done);
    prepare(&launch, request);
    observe_launch_begin(&launch);
    Shift shift = {.worker.launch = &launch, .leads = true, .reported_at = g_get_monotonic_time()};
    work(&shift);
    wait_for_helpers(&shift);
    observe_launch_end(&launch);
    g_aligned_free(launch.parameters);
    g_aligned_free(launch.launch_rows);
    g_aligned_free(launch.thread_rows);
    g_cond_clear(&launch.helper_done);
    g_mutex_clear(&launch.lock);
    return deliver_incidents(&launch);
}

void machine_open(Machine *machine, const Device *device)
{
    const char *cores = g_getenv("WARPBOX_CPU_THREADS");
    *machine = (Machine){.device = device,
                         .memory = memory_open(device->architecture->memory),
                         .core_count = cores ? (int)g_ascii_strtoll(cores, NULL, 10) : 0,
                         .textures = g_ptr_array_new(),
                         .printed = g_string_new(NULL),
                         .failed_asserts = g_string_new(NULL)};
    cpu_set_t allowed;
    if (machine->core_count < 1)
        machine->core_count = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                                  ? CPU_COUNT(&allowed)
                                  : (int)g_get_num_processors();
    g_mutex_init(&machine->print_lock);
    g_mutex_init(&machine->heap.lock);
    machine->heap.bytes = DEFAULT_HEAP_BYTES;
    if (machine->core_count > 1)
        machine->helpers = g_thread_pool_new(help, NULL, machine->core_count - 1, TRUE, NULL);
}
