// What the files of a build share.
#pragma once

#include "runtime/compile/build.h"
#include "runtime/compile/options.h"
#include "runtime/compile/questions.h"
#include "runtime/repair/repair.h"
#include "runtime/source/schedule.h"

// One compile, from its job to its result.
typedef struct {
    CompileJob *job;
    char *key;
    Compiled *compiled;
} Module;

typedef struct ProgramBuild ProgramBuild;

struct Build {
    Request *request;
    char *source_name; // as NVRTC knows it
    Report *report;
    Unit *unit;
    CompileOptions options;
    GStrv overridden;  // macros that --set gives as a -D
    GStrv definitions; // of the macros that the plan's sizes call
    Plan *plan;        // the source's own, or the one on offer; its findings are those of the plan's stages
    char *plan_text;   // the plan's lines alone
    GArray *plan_lines;
    bool is_offered, wants_run;
    const Architecture *architecture;
    const char *arch;
    bool on_cpu, is_optimised;
    ProgramBuild *program; // NULL unless the source is a whole program
    bool is_built;         // but for the trial
    Repair *repair;        // NULL until one is found
    Build *trial;          // of the repaired text
    bool is_trial;

    Questions *questions;
    Facts *facts;
    Schedule *schedule;
    Generated *code;
    GStrv instances; // for each routine: how to name its kernel to NVRTC, or "" if it is there anyway
    GArray *routine_kernels;
    Module answers, plan_module, kernels, checked;
    Module instruments, disassembly;
};

bool module_is_ready(Build *build, Module *module, Lane lane, CompileService compile);
void module_clear(Module *module);
// Sets the exit status from the findings, and gives up running if there is an error.
void build_set_status(Build *build);
bool build_has_template_kernels(const Build *build);
// How to name a kernel to NVRTC so that it makes that instance; "" for one that is no template.
char *build_instance_name(const Unit *unit, const char *signature);

// Each gives a job whose text is complete.
CompileJob *build_kernels_job(const Build *build);
CompileJob *build_plan_job(const Build *build, const Generated *code, bool facts_only);

// The optimised code if the checkers' own is not asked for, or could not be made.
const Compiled *build_code(const Build *build, bool for_checkers);

// Sets `instances`, from what the plan's own module calls.
void build_name_instances(Build *build);
// Finds each routine's kernel and each variable's symbol. Mistakes go to the plan's findings.
void build_link(Build *build);
void build_describe_limits(Build *build);

// Of a build that is otherwise finished. Returns whether they are too.
bool build_advance_extras(Build *build, CompileService compile);
// Adds the last part of a job that is benched.
void build_attach_instruments(const Build *build, Message *job);
