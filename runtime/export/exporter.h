// What the files of an export share. The plan's lines become statements of main(), in order and with
// repeats as loops. A fill or an expect also gets a kernel, as its expression is device code.
#pragma once

#include "runtime/export/export.h"

typedef struct {
    const ExportInput *input;
    GPtrArray *findings;
    Scope scope;         // the names so far, with each counter at its last round
    GHashTable *names;   // the plan's and our own, each to the last number that was put after it
    GHashTable *helpers; // in use: its name in helpers.cuh to its name here
    GString *kernels, *body;
    int depth;
    GPtrArray *scraps; // texts that last as long as the export
    GHashTable *loose; // macros that need brackets to stand for their value
} Exporter;

// These texts are all the exporter's.
const char *export_keep(Exporter *exporter, char *text);
G_GNUC_PRINTF(2, 3) const char *export_format(Exporter *exporter, const char *format, ...);
// A new name, like `wanted`, that the source, the plan and the export have not used.
const char *export_name(Exporter *exporter, const char *wanted);
// Brings a helper into the program, and gives its name there.
const char *export_helper(Exporter *exporter, const char *name);
// A statement of main().
G_GNUC_PRINTF(2, 3) void export_line(Exporter *exporter, const char *format, ...);
// A runtime call, checked.
G_GNUC_PRINTF(2, 3) void export_call(Exporter *exporter, const char *format, ...);
// Whether the C++ has that name, other than as a member.
bool code_mentions(const char *code, const char *name);
bool has_macro_in(const Unit *unit, const char *code);

// numbers.c: what the host works out, as C++ that comes to the same.
GHashTable *loose_macros(const ExportInput *input);
const char *export_number(Exporter *exporter, const Part *part);
const char *export_number_type(Number number);
// The value at the last round of each repeat.
Number export_value(Exporter *exporter, const Expression *expression);
// In brackets, unless it is one term.
const char *export_factor(Exporter *exporter, const char *code);
const char *export_count(Exporter *exporter, const PlanBuffer *buffer);
const char *export_bytes(Exporter *exporter, const PlanBuffer *buffer);
// To its first element.
const char *export_pointer(Exporter *exporter, const PlanBuffer *buffer);

// sweeps.c
void export_fill(Exporter *exporter, const Step *step, const PlanBuffer *buffer);
void export_expect(Exporter *exporter, const Step *step, const PlanBuffer *buffer, const char *verdict);

// steps.c: the whole body of main().
void export_steps(Exporter *exporter);

// source_text.c: the user's code with its local headers, less plan lines and host code.
void export_source(const ExportInput *input, GString *out);
