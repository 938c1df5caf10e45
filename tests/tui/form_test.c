#include "tests/support/test.h"
#include "tui/editor/form.h"

// Returns the text after the edit, or the refusal.
static char *after_setting(const char *source, FormPart part, const char *typed)
{
    g_autoptr(Editor) editor = editor_new(source);
    g_autoptr(Plan) plan = plan_parse(source, strlen(source));
    g_autoptr(GPtrArray) steps = plan_steps_of_kind(plan, part == FORM_LET ? STEP_LET : STEP_LAUNCH);
    char *refusal = form_set(editor, plan, (FormField){part, steps->pdata[0]}, typed);
    char *result = refusal ? refusal : g_strdup(text_bytes(editor->text));
    if (!refusal)
        editor_undo(editor);
    g_assert_cmpstr(text_bytes(editor->text), ==, source);
    return result;
}

TEST(form_edits, "/form/each-field-is-one-undoable-edit")
{
    static const struct {
        FormPart part;
        const char *typed, *before, *after;
    } cases[] = {
        {FORM_KERNEL, "m<int>", "//@ launch k<<<1, 2>>>(x)", "//@ launch m<int><<<1, 2>>>(x)"},
        {FORM_GRID, "cover(w, h)", "//@ launch k<<<1, 2>>>()", "//@ launch k<<<cover(w, h), 2>>>()"},
        {FORM_BLOCK, "16x8", "//@ launch k<<<1, 2>>>()", "//@ launch k<<<1, dim3(16, 8)>>>()"},
        {FORM_BLOCK, "8,t,2", "//@ launch k<<<1, 2>>>()", "//@ launch k<<<1, dim3(8, t, 2)>>>()"},
        {FORM_BLOCK, "0x40", "//@ launch k<<<1, 2>>>()", "//@ launch k<<<1, 0x40>>>()"},
        {FORM_SHARED, "64", "//@ launch k<<<1, 2>>>() // why", "//@ launch k<<<1, 2, 64>>>() // why"},
        {FORM_SHARED, "", "//@ launch k<<<1, 2, 64, s>>>()", "//@ launch k<<<1, 2, 0, s>>>()"},
        {FORM_STREAM, "default", "//@ launch k<<<1, 2, 0, s>>>()", "//@ launch k<<<1, 2>>>()"},
        {FORM_STREAM, "a", "//@ stream a\n//@ launch k<<<1, 2>>>()",
         "//@ stream a\n//@ launch k<<<1, 2, 0, a>>>()"},
        {FORM_STREAM, "b", "//@ repeat 2\r\n//@ launch k<<<1, 2>>>()\r\n//@ end",
         "//@ stream b\r\n//@ repeat 2\r\n//@ launch k<<<1, 2, 0, b>>>()\r\n//@ end"},
        {FORM_LET, " 1 << 4 ", "// \xE9\n//@ let n = 5\n", "// \xE9\n//@ let n = 1 << 4\n"},
        {FORM_STREAM, "n", "//@ let n = 1\n//@ launch k<<<1, 2>>>()", "The plan uses the name `n` already."},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *result = after_setting(cases[i].before, cases[i].part, cases[i].typed);
        g_assert_cmpstr(result, ==, cases[i].after);
    }
    g_autofree char *refusal = after_setting("//@ launch k<<<1, 2>>>()", FORM_BLOCK, "2 +");
    assert_contains(refusal, "Expected");
}

TEST(form_steps, "/form/values-step")
{
    static const struct {
        FormPart part;
        bool doubling;
        const char *down, *value, *up;
    } cases[] = {
        {FORM_BLOCK, false, "224", "256", "288"},
        {FORM_BLOCK, true, "128", "256", "512"},
        {FORM_BLOCK, false, "96", "100", "128"},
        {FORM_BLOCK, false, "16", "32", "64"},
        {FORM_BLOCK, false, "1", "1", "2"},
        {FORM_BLOCK, false, "992", "1024", "1024"},
        {FORM_BLOCK, false, "dim3(16, 8)", "dim3(16,16)", "dim3(32, 16)"},
        {FORM_BLOCK, false, "dim3(32, 16)", "dim3(32, 32)", "dim3(32, 32)"},
        {FORM_BLOCK, false, "dim3(32, 1, 1)", "dim3(64, 1, 1)", "dim3(128, 1, 1)"},
        {FORM_SHARED, false, "0", "0", "1024"},
        {FORM_LET, false, "500", "1000", "2000"},
        {FORM_LET, false, "1 << 19", "1<<20", "1 << 21"},
        {FORM_GRID, false, NULL, "cover(n)", NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *down = form_stepped(cases[i].part, cases[i].value, -1, cases[i].doubling);
        g_autofree char *up = form_stepped(cases[i].part, cases[i].value, 1, cases[i].doubling);
        g_assert_cmpstr(down, ==, cases[i].down);
        g_assert_cmpstr(up, ==, cases[i].up);
    }
}
