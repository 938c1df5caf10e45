// Changing bytes seldom turns one valid line of a language into another. So half of the mutations put a
// whole word or line, of this input or of an earlier one, in the place of another.
#include <glib.h>
#include <stdint.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);

enum { REMEMBERED = 4096, LONGEST = 200 };

typedef struct {
    size_t start, length;
} Span;

static bool belongs(uint8_t c, bool to_line)
{
    return to_line ? c != '\n' : g_ascii_isalnum(c) || c == '_' || c == '%';
}

static Span span_at(const uint8_t *data, size_t size, size_t at, bool of_line)
{
    size_t start = at, end = at;
    while (start && belongs(data[start - 1], of_line))
        start--;
    while (end < size && belongs(data[end], of_line))
        end++;
    return (Span){start, end - start};
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    static const char *const numbers[] = {
        "0", "1", "3", "33", "65536", "2147483647", "4294967295", "9223372036854775807", "1e308", "-1"};
    static char remembered[2][REMEMBERED][LONGEST];
    if (!size || seed % 2)
        return LLVMFuzzerMutate(data, size, room);
    bool of_line = rand_r(&seed) % 3 == 0;
    Span from = span_at(data, size, rand_r(&seed) % size, of_line);
    Span to = span_at(data, size, rand_r(&seed) % size, of_line);
    char *own = remembered[of_line][rand_r(&seed) % REMEMBERED];
    g_snprintf(own, LONGEST, "%.*s", (int)from.length, (const char *)data + from.start);
    const char *text = rand_r(&seed) % 2 ? own : remembered[of_line][rand_r(&seed) % REMEMBERED];
    if (!of_line && to.length && g_ascii_isdigit(data[to.start]) && rand_r(&seed) % 2)
        text = numbers[rand_r(&seed) % G_N_ELEMENTS(numbers)];
    size_t length = strlen(text);
    if (size - to.length + length > room || size - to.length + length == 0)
        return LLVMFuzzerMutate(data, size, room);
    memmove(data + to.start + length, data + to.start + to.length, size - to.start - to.length);
    memcpy(data + to.start, text, length); // NOLINT(bugprone-not-null-terminated-result)
    return size - to.length + length;
}
