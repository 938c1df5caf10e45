#include "runtime/check/shadow.h"

#include <sys/mman.h>

enum { STAMP_ARRAYS = 3, MAPPED_FROM = 1 << 20, HUGE_FROM = 8 << 20 };

static size_t word_count(const Shadow *shadow)
{
    return shadow->bytes / WORD_BYTES + 1;
}

static size_t stamp_bytes(const Shadow *shadow)
{
    return word_count(shadow) * STAMP_ARRAYS * sizeof(Stamp);
}

static void make_stamps(Shadow *shadow)
{
    size_t bytes = stamp_bytes(shadow);
    void *stamps = bytes < MAPPED_FROM ? g_malloc0(bytes)
                                       : mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (stamps == MAP_FAILED)
        g_error("no memory for the checkers");
    if (bytes >= HUGE_FROM)
        madvise(stamps, bytes, MADV_HUGEPAGE);
    shadow->writes = stamps;
    shadow->reads = shadow->writes + word_count(shadow);
    shadow->far_reads = shadow->reads + word_count(shadow);
}

static void free_stamps(Shadow *shadow)
{
    if (stamp_bytes(shadow) < MAPPED_FROM)
        g_free((void *)shadow->writes);
    else
        munmap((void *)shadow->writes, stamp_bytes(shadow));
}

Shadow *shadow_new(uint64_t start, uint64_t bytes)
{
    Shadow *shadow = g_new0(Shadow, 1);
    shadow->start = start;
    shadow->bytes = bytes;
    make_stamps(shadow);
    return shadow;
}

void shadow_free(Shadow *shadow)
{
    free_stamps(shadow);
    g_free((void *)shadow->written);
    g_free(shadow->name);
    g_free(shadow);
}

void shadow_track_writes(Shadow *shadow)
{
    g_free((void *)shadow->written);
    shadow->written = g_malloc0(word_count(shadow));
}

void shadow_forget_stamps(Shadow *shadow)
{
    free_stamps(shadow);
    make_stamps(shadow);
    shadow->read_in = shadow->written_in = 0;
}

bool shadow_any_written(const Shadow *shadow, int64_t from, int64_t to)
{
    uint64_t first = MAX(from, 0), end = CLAMP(to, 0, (int64_t)shadow->bytes);
    for (uint64_t word = first / WORD_BYTES; word * WORD_BYTES < end; word++)
        if (!shadow->written || shadow->written[word] & bytes_of_word(word, first, end))
            return true;
    return false;
}

void shadow_mark_written(Shadow *shadow, int64_t from, int64_t to)
{
    uint64_t first = MAX(from, 0), end = CLAMP(to, 0, (int64_t)shadow->bytes);
    shadow->is_ever_written = true;
    for (uint64_t word = first / WORD_BYTES; shadow->written && word * WORD_BYTES < end; word++)
        shadow_mark_word(shadow, word, bytes_of_word(word, first, end));
}
