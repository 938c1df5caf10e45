#include "tui/editor/text.h"

typedef struct {
    size_t offset;
    char *removed, *inserted;
    guint64 state;
    bool begins_step;
    size_t cursor; // before the step
} Change;

struct Text {
    GString *bytes;
    GArray *line_starts; // of size_t
    GArray *changes;     // those from `applied` on are undone
    guint applied;
    guint64 last_state;
    bool step_pending;
    size_t step_cursor;
    TextObserver observer;
    void *data;
};

static void change_clear(void *change)
{
    g_free(((Change *)change)->removed);
    g_free(((Change *)change)->inserted);
}

static void splice(Text *text, size_t offset, size_t removed, const char *bytes)
{
    size_t inserted = strlen(bytes);
    int first = text_line_at(text, offset), last = text_line_at(text, offset + removed);
    g_array_remove_range(text->line_starts, first + 1, last - first);
    for (guint line = first + 1; line < text->line_starts->len; line++)
        g_array_index(text->line_starts, size_t, line) += inserted - removed;
    g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(size_t));
    for (const char *newline = bytes; (newline = strchr(newline, '\n')); newline++) {
        size_t start = offset + (newline - bytes) + 1;
        g_array_append_val(starts, start);
    }
    g_array_insert_vals(text->line_starts, first + 1, starts->data, starts->len);
    g_string_erase(text->bytes, (gssize)offset, (gssize)removed);
    g_string_insert_len(text->bytes, (gssize)offset, bytes, (gssize)inserted);
    if (text->observer)
        text->observer(text->data, offset, removed, inserted);
}

Text *text_new(const char *bytes, TextObserver observer, void *data)
{
    Text *text = g_new0(Text, 1);
    text->bytes = g_string_new(NULL);
    text->line_starts = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(size_t)), 1);
    text->changes = g_array_new(FALSE, FALSE, sizeof(Change));
    g_array_set_clear_func(text->changes, change_clear);
    splice(text, 0, 0, bytes);
    text->observer = observer;
    text->data = data;
    return text;
}

void text_free(Text *text)
{
    g_string_free(text->bytes, TRUE);
    g_array_unref(text->line_starts);
    g_array_unref(text->changes);
    g_free(text);
}

const char *text_bytes(const Text *text)
{
    return text->bytes->str;
}

size_t text_length(const Text *text)
{
    return text->bytes->len;
}

char *text_slice(const Text *text, size_t from, size_t to)
{
    return g_strndup(text->bytes->str + from, to - from);
}

int text_line_count(const Text *text)
{
    return (int)text->line_starts->len;
}

int text_line_at(const Text *text, size_t offset)
{
    int low = 0, high = text_line_count(text);
    while (high - low > 1) {
        int middle = (low + high) / 2;
        *(text_line_start(text, middle) <= offset ? &low : &high) = middle;
    }
    return low;
}

size_t text_line_start(const Text *text, int line)
{
    return line < text_line_count(text) ? g_array_index(text->line_starts, size_t, line) : text->bytes->len;
}

size_t text_line_end(const Text *text, int line)
{
    if (line + 1 >= text_line_count(text))
        return text->bytes->len;
    size_t newline = text_line_start(text, line + 1) - 1;
    return newline - (newline > 0 && text->bytes->str[newline - 1] == '\r');
}

const char *text_line_ending(const Text *text, int line)
{
    line = MIN(line, text_line_count(text) - 2);
    return line >= 0 && text->bytes->str[text_line_end(text, line)] == '\r' ? "\r\n" : "\n";
}

void text_begin_step(Text *text, size_t cursor)
{
    text->step_pending = true;
    text->step_cursor = cursor;
}

void text_replace(Text *text, size_t from, size_t to, const char *bytes)
{
    if (from == to && !*bytes)
        return;
    Change change = {
        .offset = from,
        .removed = text_slice(text, from, to),
        .inserted = g_strdup(bytes),
        .state = ++text->last_state,
        .begins_step = text->step_pending || text->applied == 0,
        .cursor = text->step_cursor,
    };
    text->step_pending = false;
    g_array_set_size(text->changes, text->applied++);
    g_array_append_val(text->changes, change);
    splice(text, from, to - from, change.inserted);
}

static const Change *change_at(const Text *text, guint index)
{
    return &g_array_index(text->changes, Change, index);
}

bool text_undo(Text *text, size_t *cursor)
{
    if (text->applied == 0)
        return false;
    const Change *change;
    do {
        change = change_at(text, --text->applied);
        splice(text, change->offset, strlen(change->inserted), change->removed);
    } while (!change->begins_step);
    text_begin_step(text, *cursor = change->cursor);
    return true;
}

bool text_redo(Text *text, size_t *cursor)
{
    if (text->applied == text->changes->len)
        return false;
    const Change *change;
    do {
        change = change_at(text, text->applied++);
        splice(text, change->offset, strlen(change->removed), change->inserted);
    } while (text->applied < text->changes->len && !change_at(text, text->applied)->begins_step);
    text_begin_step(text, *cursor = change->offset + strlen(change->inserted));
    return true;
}

guint64 text_state(const Text *text)
{
    return text->applied ? change_at(text, text->applied - 1)->state : 0;
}
