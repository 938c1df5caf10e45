// A source and its plan as one stand-alone CUDA program, for nvcc.
#pragma once

#include "runtime/compile/options.h"
#include "runtime/report/report.h"
#include "runtime/source/schedule.h"
#include "runtime/source/unit.h"

// What a finished build knows.
typedef struct {
    const Request *request;
    const Unit *unit;
    const CompileOptions *options;
    const Plan *plan;
    const Facts *facts;
    const Schedule *schedule;      // NULL for a whole program, which only has its headers put in
    const GPtrArray *kernels;      // of KernelInfo
    const GArray *routine_kernels; // of double: for each routine, the kernel that it launches
} ExportInput;

// NULL if the plan asks for what such a program cannot do, which is added to `findings`.
char *export_program(const ExportInput *input, GPtrArray *findings);
