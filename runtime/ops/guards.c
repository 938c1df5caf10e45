// A GPU lets a small overrun pass, so each buffer lies between two zones of a known word. The word is a
// NaN, so that a read of it shows in the results, and differs between buffers, so that a copy from one
// zone into another shows too.
#include <inttypes.h>

#include "runtime/ops/state.h"
#include "runtime/report/wording.h"

enum { FIRST_GUARD_WORD = 0x7FF67F81, GUARD_WORDS = 120 };

static void fill_zones(Ops *ops, const Allocation *allocation)
{
    ops_own_fill(ops, allocation->line, allocation->address - allocation->guard_before,
                 allocation->guard_before, allocation->guard);
    ops_own_fill(ops, allocation->line, allocation->address + allocation->bytes, allocation->guard_after,
                 allocation->guard);
}

void guards_set(Ops *ops, Allocation *allocation)
{
    allocation->guard = FIRST_GUARD_WORD + g_tree_nnodes(ops->allocations) % GUARD_WORDS;
    fill_zones(ops, allocation);
}

// Rounds toward minus infinity, as an index before the start needs.
static int64_t element_at(const Allocation *allocation, int64_t offset)
{
    int64_t size = (int64_t)allocation->element_bytes;
    return offset >= 0 ? offset / size : -((size - 1 - offset) / size);
}

static void explain(Ops *ops, const Allocation *allocation, int64_t first_byte, int64_t last_byte)
{
    int64_t count = (int64_t)(allocation->bytes / allocation->element_bytes);
    int64_t first = element_at(allocation, first_byte), last = element_at(allocation, last_byte);
    const LaunchShape *launches = (LaunchShape *)allocation->launches->data, *suspect = NULL;
    int oversized = 0;
    for (guint i = allocation->launches->len; i-- > 0;) {
        bool has_spare_threads =
            dim3_volume(launches[i].grid) * dim3_volume(launches[i].block) > (double)count;
        suspect = has_spare_threads || !oversized ? &launches[i] : suspect;
        oversized += has_spare_threads;
    }
    g_autoptr(GString) message = g_string_new(!suspect ? "A kernel" : suspect->kernel->name);
    if (allocation->launches->len > 1)
        g_string_append_printf(message, ", or another launch that was given %s,", allocation->name);
    g_string_append_printf(message, " wrote %s[%" PRId64 "]", allocation->name, first);
    if (last > first)
        g_string_append_printf(message, " to %s[%" PRId64 "]%s", allocation->name, last,
                               last_byte >= (int64_t)(allocation->bytes + allocation->guard_after) - 8
                                   ? " and perhaps beyond"
                                   : "");
    g_string_append_printf(message, ", %s. ", first < 0 ? "before its start" : "past its end");
    if (first >= 0 && oversized)
        g_string_append_printf(
            message, "%s threads run for %s: guard with if (i < n). ",
            grouped((int64_t)(dim3_volume(suspect->grid) * dim3_volume(suspect->block))).text,
            counted(count, "element").text);
    else
        g_string_append_printf(message, "It has %s: check the index at the edges. ",
                               counted(count, "element").text);
    g_string_append(
        message, "The GPU raised no error; a check tells the line and the thread (^K, or `warpbox check`).");

    g_autoptr(GPtrArray) findings = findings_new();
    Finding *finding = finding_add(findings, SEVERITY_ERROR, "out-of-bounds",
                                   suspect ? suspect->line : allocation->line, "%s", message->str);
    finding_relate(finding, allocation->line);
    for (guint i = 0; i < allocation->launches->len; i++)
        finding_relate(finding, launches[i].line);
    ops_report(ops, findings);
}

// `offset` is the zone's from the buffer's start. Returns whether it was written.
static bool check_zone(Ops *ops, const Allocation *allocation, int64_t offset, size_t bytes)
{
    Address zone = allocation->address + offset;
    const guint8 *seen = (guint8 *)ops_scratch(ops, allocation->line, MEMORY_PINNED, bytes);
    if (!seen || !ops_own_copy(ops, allocation->line, (Address)seen, zone, bytes))
        return false;
    guint8 word[4];
    for (size_t i = 0; i < sizeof word; i++)
        word[i] = allocation->guard >> (zone + i) % 4 * 8;
    if (memcmp(seen, word, sizeof word) == 0 && memcmp(seen, seen + sizeof word, bytes - sizeof word) == 0)
        return false;
    size_t first = 0, last = bytes - 1;
    while (first < last && seen[first] == word[first % 4])
        first++;
    while (last > first && seen[last] == word[last % 4])
        last--;
    explain(ops, allocation, offset + (int64_t)first, offset + (int64_t)last);
    return true;
}

void guards_check(Ops *ops, Allocation *allocation)
{
    if (!allocation->guard || ops->fault || allocation->guards_seen_at == ops->launch_count)
        return;
    bool before = check_zone(ops, allocation, -(int64_t)allocation->guard_before, allocation->guard_before);
    if (check_zone(ops, allocation, (int64_t)allocation->bytes, allocation->guard_after) || before)
        fill_zones(ops, allocation);
    g_array_set_size(allocation->launches, 0);
    allocation->guards_seen_at = ops->launch_count;
}

void ops_check_guards(Ops *ops)
{
    g_autoptr(GPtrArray) allocations = ops_allocations(ops);
    EACH (Allocation, allocation, allocations)
        guards_check(ops, allocation);
}
