#include "tui/editor/settings.h"

#include "runtime/source/launch_sites.h"
#include "tui/editor/form.h"

// Replaces what the pattern matches, or else puts a new first line in.
static void replace_or_add(Editor *editor, const char *pattern, const char *value, const char *line_start)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    const char *old = text_bytes(editor->text);
    g_autofree char *new = g_regex_match(regex, old, 0, NULL)
                               ? g_regex_replace_literal(regex, old, -1, 0, value, 0, NULL)
                               : g_strconcat(line_start, value, text_line_ending(editor->text, 0), old, NULL);
    editor_rewrite(editor, 0, text_length(editor->text), new);
}

static char *write_one(Editor *editor, const char *name, const char *value, int launch)
{
    const char *bytes = text_bytes(editor->text);
    g_autoptr(Plan) own = plan_parse(bytes, strlen(bytes));
    g_autoptr(Plan) sites = own->has_lines ? NULL : plan_of_launch_sites(bytes, strlen(bytes));
    const Plan *plan = sites ? sites : own;
    g_autoptr(GPtrArray) launches = plan_steps_of_kind(plan, STEP_LAUNCH);
    if (!launches->len)
        return g_strdup("The text has no launch. Take the plan lines on offer first.");
    for (FormPart part = FORM_GRID; part <= FORM_SHARED; part++) {
        FormField field = {part, launches->pdata[MIN((guint)launch, launches->len - 1)]};
        if (g_str_equal(form_label(field), name))
            return form_set(editor, plan, field, value);
    }
    const Step *let = plan_step_defining(own, STEP_LET, name);
    if (let)
        return form_set(editor, plan, (FormField){FORM_LET, let}, value);
    if (g_str_equal(name, "maxrregcount")) {
        replace_or_add(editor, "^[ \t]*//@[ \t]*options\\b.*-maxrregcount[= ]\\K\\d+", value,
                       "//@ options -maxrregcount=");
        return NULL;
    }
    g_autofree char *definition = g_strdup_printf("#define %s ", name);
    g_autofree char *pattern = g_strdup_printf("^[ \t]*(?:#[ \t]*define[ \t]+%s[ \t]+\\K\\S.*?(?=[ "
                                               "\t\r]*(?:/[/*]|$))|//@[ \t]*options\\b.*-D ?%s=\\K\\S+)",
                                               name, name);
    replace_or_add(editor, pattern, value, definition);
    return NULL;
}

char *settings_write(Editor *editor, GStrv settings, int launch)
{
    g_autoptr(Editor) draft = editor_new(text_bytes(editor->text));
    for (; *settings; settings++) {
        g_auto(GStrv) sides = g_strsplit(*settings, "=", 2);
        char *refusal = write_one(draft, sides[0], sides[1], launch);
        if (refusal)
            return refusal;
    }
    editor_rewrite(editor, 0, text_length(editor->text), text_bytes(draft->text));
    return NULL;
}
