// Says when a file may have been written, also by an editor that renames a new file into its place.
#pragma once

typedef struct Watch Watch;

// NULL if the system has no watch to give. The file need not exist.
Watch *watch_new(const char *path, void (*changed)(void *data), void *data);
void watch_free(Watch *watch);
