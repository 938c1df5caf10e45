// What the checkers remember of memory. Each word has a stamp for its last write and for two reads: the last,
// and the farthest one that is not ordered before that. Forgetting the rest can hide a race, never make one.
//
// Threads of the host share the stamps of global memory without a lock, so two accesses within nanoseconds of
// each other may both miss the other's stamp.
#pragma once

#include <stdatomic.h>

#include "runtime/ops/probe.h"

enum { WORD_BYTES = 4, WHOLE_WORD = 0xF };
enum { SERIAL_BITS = 22, TIME_BITS = 17, SITE_BITS = 10 };
enum { MAX_SERIAL = (1 << SERIAL_BITS) - 1, MAX_TIME = (1 << TIME_BITS) - 1, MAX_SITES = 1 << SITE_BITS };

// Who touched a word, from where and when. All zeros for nobody.
typedef union {
    struct {
        uint64_t bytes : 4; // of the word, a bit for each
        uint64_t thread : 10;
        uint64_t site : SITE_BITS;
        uint64_t time : TIME_BITS;     // on its warp's clock
        uint64_t agreed : 1;           // other threads had stored the same value
        uint64_t serial : SERIAL_BITS; // each block of each launch has its own, and so has each copy
    };
    uint64_t bits;
} Stamp;

// A kind of access on a line.
typedef struct {
    int line;
    ProbeKind kind;
    AtomicSort atomic;
    bool strong;
} Site;

// The arrays lie apart, so that pages of one that is never written take no memory.
typedef struct {
    uint64_t start, bytes;
    _Atomic uint64_t *writes, *reads, *far_reads; // of Stamp
    _Atomic uint8_t *written;                     // bytes of each word; NULL if all count as written
    atomic_bool is_ever_written;
    // The last launch that read it, and that wrote it, by its first serial.
    _Atomic uint32_t read_in, written_in;

    char *name; // NULL for memory that is not checked
    int line;
    size_t element_bytes; // 0 if unknown
    bool is_on_host;      // pinned or managed, in pages of its own
} Shadow;

Shadow *shadow_new(uint64_t start, uint64_t bytes);
void shadow_free(Shadow *shadow);
void shadow_track_writes(Shadow *shadow);
void shadow_forget_stamps(Shadow *shadow);
// For these two, offsets may run past either end.
bool shadow_any_written(const Shadow *shadow, int64_t from, int64_t to);
void shadow_mark_written(Shadow *shadow, int64_t from, int64_t to);

static inline Stamp stamp_at(_Atomic uint64_t *stamps, uint64_t word)
{
    return (Stamp){.bits = atomic_load_explicit(&stamps[word], memory_order_acquire)};
}

static inline void stamp_put(_Atomic uint64_t *stamps, uint64_t word, Stamp stamp)
{
    atomic_store_explicit(&stamps[word], stamp.bits, memory_order_release);
}

// The bytes of a word that lie between two offsets.
static inline unsigned bytes_of_word(uint64_t word, uint64_t from, uint64_t to)
{
    uint64_t first = word * WORD_BYTES;
    return (WHOLE_WORD << (MAX(from, first) - first) & WHOLE_WORD) &
           WHOLE_WORD >> (first + WORD_BYTES - MIN(to, first + WORD_BYTES));
}

static inline void shadow_mark_word(Shadow *shadow, uint64_t word, unsigned bytes)
{
    if (bytes == WHOLE_WORD)
        atomic_store_explicit(&shadow->written[word], WHOLE_WORD, memory_order_relaxed);
    else
        atomic_fetch_or_explicit(&shadow->written[word], bytes, memory_order_relaxed);
}
