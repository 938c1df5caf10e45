// The Launch form as edits of the source, which is the only state. Each is one step of the history.
// The plan must be that of the editor's present text, and is out of date after any edit.
#pragma once

#include "runtime/source/plan.h"
#include "tui/editor/editor.h"

// FORM_LINE is the choice among launch lines, and changes no text.
typedef enum { FORM_LINE, FORM_KERNEL, FORM_GRID, FORM_BLOCK, FORM_SHARED, FORM_STREAM, FORM_LET } FormPart;

typedef struct {
    FormPart part;
    const Step *step; // a launch, or a let for FORM_LET
} FormField;

// Of Step, borrowed from the plan.
GPtrArray *plan_steps_of_kind(const Plan *plan, StepKind kind);
const Step *plan_step_defining(const Plan *plan, StepKind kind, const char *name);

const char *form_label(FormField field);
// As written, or what leaving it out means.
const char *form_value(FormField field);
// Sizes may be typed as `16,16` or `16x16`. A stream that the plan lacks is declared above the launch.
// Returns NULL, or why the value was refused.
char *form_set(Editor *editor, const Plan *plan, FormField field, const char *typed);

// Whether the value is a plain number or size, with nothing to work out.
bool form_is_literal(const char *value);
// The field that holds the number: a let, where `field` is just that let's name.
FormField form_number_behind(const Plan *plan, FormField field);
// The next value up or down, or NULL if `value` is no plain number or size. A block goes a warp at a time
// unless `doubling`; other sizes always double or halve.
char *form_stepped(FormPart part, const char *value, int direction, bool doubling);
