#include "runtime/compile/generated.h"

Generated *generated_new(void)
{
    Generated *generated = g_new(Generated, 1);
    *generated = (Generated){g_string_new(NULL), g_array_new(FALSE, FALSE, sizeof(Place))};
    return generated;
}

void generated_free(Generated *generated)
{
    g_string_free(generated->text, TRUE);
    g_array_unref(generated->places);
    g_free(generated);
}

void generated_quote(Generated *generated, const Step *step, int column, const char *users_text)
{
    Place place = {step, column};
    g_array_append_val(generated->places, place);
    g_string_append_printf(generated->text, "#line %u \"" GENERATED_FILE "\"\n%s\n", generated->places->len,
                           users_text);
}

void generated_add(Generated *generated, const Step *step, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    generated_quote(generated, step, 0, line);
}
