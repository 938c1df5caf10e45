#include "runtime/report/counts.h"

#define TRAFFIC(text, kind)                     \
    {.name = (text),                            \
     .offset = offsetof(Counts, traffic[kind]), \
     .type = FIELD_RECORD,                      \
     .shown = SHOWN_IF_SET,                     \
     .record = &traffic_type}

// clang-format off
DEFINE_RECORD(Traffic, traffic,
    FIELD(Traffic, requests, INT64),
    FIELD(Traffic, bytes, INT64),
    FIELD(Traffic, transactions, INT64),
    FIELD(Traffic, fewest, INT64))

DEFINE_RECORD(Counts, counts,
    FIELD(Counts, instructions, INT64),
    FIELD(Counts, thread_instructions, INT64),
    FIELD(Counts, flops, INT64),
    FIELD(Counts, branches, INT64),
    FIELD(Counts, divergent_branches, INT64),
    TRAFFIC("global_loads", GLOBAL_LOADS),
    TRAFFIC("global_stores", GLOBAL_STORES),
    TRAFFIC("global_atomics", GLOBAL_ATOMICS),
    TRAFFIC("shared_loads", SHARED_LOADS),
    TRAFFIC("shared_stores", SHARED_STORES),
    TRAFFIC("shared_atomics", SHARED_ATOMICS),
    TRAFFIC("local_loads", LOCAL_LOADS),
    TRAFFIC("local_stores", LOCAL_STORES),
    TRAFFIC("constant_loads", CONSTANT_LOADS))

DEFINE_RECORD(LineCounts, line_counts,
    FIELD(LineCounts, line, INT),
    FIELD(LineCounts, executions, INT64),
    FIELD(LineCounts, counts, RECORD, .record = &counts_type))

DEFINE_RECORD(LaunchCounts, launch_counts,
    FIELD(LaunchCounts, kernel, TEXT),
    FIELD(LaunchCounts, line, INT),
    FIELD(LaunchCounts, launches, INT64),
    FIELD(LaunchCounts, threads_per_block, INT, .shown = SHOWN_NEVER),
    FIELD(LaunchCounts, blocks, INT64),
    FIELD(LaunchCounts, counted_blocks, INT64),
    FIELD(LaunchCounts, follows_a_cut, BOOL, .shown = SHOWN_IF_SET),
    FIELD(LaunchCounts, total, RECORD, .record = &counts_type),
    FIELD(LaunchCounts, lines, LIST, .record = &line_counts_type))
// clang-format on

void traffic_add(Traffic *sum, const Traffic *more)
{
    sum->requests += more->requests;
    sum->bytes += more->bytes;
    sum->transactions += more->transactions;
    sum->fewest += more->fewest;
}

void counts_add(Counts *sum, const Counts *more)
{
    sum->instructions += more->instructions;
    sum->thread_instructions += more->thread_instructions;
    sum->flops += more->flops;
    sum->branches += more->branches;
    sum->divergent_branches += more->divergent_branches;
    for (int kind = 0; kind < TRAFFIC_KINDS; kind++)
        traffic_add(&sum->traffic[kind], &more->traffic[kind]);
}

static Traffic traffic_between(const Counts *counts, int first, int last)
{
    Traffic sum = {};
    for (int kind = first; kind <= last; kind++)
        traffic_add(&sum, &counts->traffic[kind]);
    return sum;
}

Traffic counts_global(const Counts *counts)
{
    return traffic_between(counts, GLOBAL_LOADS, GLOBAL_ATOMICS);
}

int64_t counts_transactions(const Counts *counts)
{
    return traffic_between(counts, 0, TRAFFIC_KINDS - 1).transactions;
}

const LineCounts *line_counts_find(const LaunchCounts *launch, int line)
{
    EACH (LineCounts, counts, launch->lines)
        if (counts->line == line)
            return counts;
    return NULL;
}

LaunchCounts *launch_counts_find(const GPtrArray *counters, const char *kernel, int line)
{
    EACH (LaunchCounts, launch, counters)
        if (launch->line == line && g_strcmp0(launch->kernel, kernel) == 0)
            return launch;
    return NULL;
}
