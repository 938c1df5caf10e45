// Carries a plan out, from top to bottom, through ops.
#pragma once

#include "runtime/ops/ops.h"
#include "runtime/plan/job.h"

// `store` may be NULL. Sets the outcome's results.
void plan_run(Ops *ops, const PlanJob *job, DeviceModule *module, DeviceModule *plan_module, guint8 *store,
              RunOutcome *outcome);
