#include "runtime/report/wording.h"

#include <inttypes.h>

G_GNUC_PRINTF(1, 2) static Words words(const char *format, ...)
{
    Words result;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

Words grouped(int64_t number)
{
    Words plain = words("%" PRId64, number), result = {};
    if (number > -10000 && number < 10000)
        return plain;
    char *out = result.text;
    for (const char *digit = plain.text; *digit; digit++) {
        *out++ = *digit;
        if (*digit != '-' && digit[1] && strlen(digit + 1) % 3 == 0)
            *out++ = ',';
    }
    return result;
}

Words counted(int64_t number, const char *noun)
{
    return words("%s %s%s", grouped(number).text, noun, number == 1 ? "" : "s");
}

static Words with_unit(double amount, const char *format, const char *unit)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    return words("%s %s", g_ascii_formatd(digits, sizeof digits, format, amount), unit);
}

Words byte_size(int64_t bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double amount = (double)bytes;
    int unit = 0;
    for (; amount >= 1024; unit++)
        amount /= 1024;
    return with_unit(amount, amount == (double)(int64_t)amount ? "%.0f" : "%.1f", units[unit]);
}

Words duration(double ms)
{
    double amount = ms < 0.9995 ? ms * 1000 : ms < 999.5 ? ms : ms / 1000;
    const char *unit = ms < 0.9995 ? "µs" : ms < 999.5 ? "ms" : "s";
    return with_unit(amount, amount < 99.95 ? "%.1f" : "%.0f", unit);
}

Words dim3_shape(Dim3 size)
{
    if (size.z != 1)
        return words("%" PRId64 "×%" PRId64 "×%" PRId64, size.x, size.y, size.z);
    return size.y != 1 ? words("%" PRId64 "×%" PRId64, size.x, size.y) : words("%" PRId64, size.x);
}

Words dim3_position(Dim3 index, Dim3 within)
{
    if (within.z > 1)
        return words("(%" PRId64 ", %" PRId64 ", %" PRId64 ")", index.x, index.y, index.z);
    return within.y > 1 ? words("(%" PRId64 ", %" PRId64 ")", index.x, index.y) : words("%" PRId64, index.x);
}
