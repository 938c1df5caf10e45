// Compiles that have been done: the recent ones in memory, and those that succeeded on disk too.
#pragma once

#include "runtime/compile/nvrtc.h"
#include "runtime/compile/ptx_summary.h"
#include "runtime/report/message.h"

// Counted, so that it outlasts its place in the cache for as long as a build holds it.
typedef struct {
    char *key;
    CompileResult *result;
    PtxSummary *summary;
} Compiled;

Compiled *compiled_new(const char *key, CompileResult *result, const char *source_name);
Compiled *compiled_ref(Compiled *compiled);
void compiled_unref(Compiled *compiled);

Message *compile_result_message(const CompileResult *result);
CompileResult *compile_result_from(const Message *message);

// Covers the job's text, headers and options, NVRTC, and our own headers.
char *cache_key(const CompileJob *job);
// A new reference, or NULL.
Compiled *cache_find(const char *key, const char *source_name);
// The disk is written when the main loop is idle, or by cache_flush.
void cache_add(Compiled *compiled, bool lasting);
void cache_flush(void);
