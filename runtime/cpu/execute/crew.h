// The threads that help the one that launches. They sleep until they are called to a job.
#pragma once

#include <glib.h>

typedef struct Crew Crew;

// One for each core but the caller's, unless WARPBOX_CPU_THREADS says otherwise. It lasts as long as the
// process.
Crew *crew_new(void);
int crew_size(const Crew *crew);

// Up to `most` helpers will each run the job once. None is called yet.
void crew_open(Crew *crew, void (*job)(void *), void *data, int most);
// Calls a few more. If each of those does so in turn, waking many costs little.
void crew_call(Crew *crew);
// Helpers that have not begun the job no longer will. False if others are still at it after this long.
bool crew_close(Crew *crew, gint64 microseconds);
