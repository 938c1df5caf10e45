// The timers and the command-line calls that posts take from the samples' headers.
#pragma once
#include <algorithm>
#include <assert.h>
#include <fstream>
#include <iostream>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <string>
#include <time.h>
#include <vector>

struct StopWatchInterface {
    double began, total;
    int laps;
    bool running;

    static double now()
    {
        timespec time;
        clock_gettime(CLOCK_MONOTONIC, &time);
        return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
    }
    void start() { began = now(); running = true; }
    void stop() { total = getTime(); laps++; running = false; }
    void reset() { began = now(); total = laps = 0; }
    float getTime() { return total + (running ? now() - began : 0); }
    float getAverageTime() { return laps ? total / laps : 0; }
};

inline bool sdkCreateTimer(StopWatchInterface **timer) { *timer = new StopWatchInterface(); return true; }
inline bool sdkDeleteTimer(StopWatchInterface **timer) { delete *timer; *timer = 0; return true; }
inline bool sdkStartTimer(StopWatchInterface **timer) { if (*timer) (*timer)->start(); return true; }
inline bool sdkStopTimer(StopWatchInterface **timer) { if (*timer) (*timer)->stop(); return true; }
inline bool sdkResetTimer(StopWatchInterface **timer) { if (*timer) (*timer)->reset(); return true; }
inline float sdkGetTimerValue(StopWatchInterface **timer) { return *timer ? (*timer)->getTime() : 0; }
inline float sdkGetAverageTimerValue(StopWatchInterface **timer) { return *timer ? (*timer)->getAverageTime() : 0; }

// What follows `-name=` or `--name=`; "" for the name alone, and null if it is not there.
inline const char *warpbox_option(int argc, const char **argv, const char *name)
{
    size_t length = strlen(name);
    for (int i = 1; i < argc; i++) {
        const char *word = argv[i] + strspn(argv[i], "-");
        if (!strncasecmp(word, name, length) && (!word[length] || word[length] == '='))
            return word + length + (word[length] == '=');
    }
    return 0;
}
inline bool checkCmdLineFlag(int argc, const char **argv, const char *name) { return warpbox_option(argc, argv, name); }
inline float getCmdLineArgumentFloat(int argc, const char **argv, const char *name)
{ return checkCmdLineFlag(argc, argv, name) ? atof(warpbox_option(argc, argv, name)) : 0; }
inline int getCmdLineArgumentInt(int argc, const char **argv, const char *name)
{ return checkCmdLineFlag(argc, argv, name) ? atoi(warpbox_option(argc, argv, name)) : 0; }
inline bool getCmdLineArgumentString(int argc, const char **argv, const char *name, char **value)
{ return (*value = (char *)warpbox_option(argc, argv, name)); }
