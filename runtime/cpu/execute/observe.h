// The executor's side of a probe. Only a launch that has one calls these.
#pragma once

#include "runtime/cpu/execute/state.h"

// Sets launch->probe if the device has one that wants this launch.
void observe_launch_begin(Launch *launch);
void observe_launch_end(Launch *launch);
// Skips to the last blocks once the probe's time is up, and then gives the launch up.
void observe_deadline(Launch *launch);

// These are for the warp's active lanes.
void observe_instruction(Warp *warp, const Step *step, Lanes present, Lanes active);
// Carries the effect out too, and returns what that does.
bool observe_effect(Warp *warp, const Step *step);
void observe_return(Warp *warp, const Step *step);

void observe_meeting(Warp *warp, const Frame *frame, const Step *step, const Exchange *exchange);
void observe_arrival(Warp *warp, const Path *path, u32 number, bool is_whole);
