#include "runtime/results/picture.h"

#include <math.h>

#include "runtime/results/store.h"
#include "runtime/results/values.h"

// A plot reads in bursts, as each page of the store that is touched costs more than the numbers on it.
enum { SAMPLES_A_SIDE = 3, BURSTS = 16, BURST_LENGTH = 256 };

// clang-format off
DEFINE_RECORD(Picture, picture,
    FIELD(Picture, buffer, TEXT),
    FIELD(Picture, kind, INT),
    FIELD(Picture, part, INT),
    FIELD(Picture, columns, INT64),
    FIELD(Picture, left, DOUBLE),
    FIELD(Picture, top, DOUBLE),
    FIELD(Picture, across, DOUBLE),
    FIELD(Picture, down, DOUBLE),
    FIELD(Picture, width, INT),
    FIELD(Picture, height, INT),
    FIELD(Picture, pixels, TEXT),
    FIELD(Picture, numbers, NUMBERS),
    FIELD(Picture, low, DOUBLE),
    FIELD(Picture, high, DOUBLE),
    FIELD(Picture, is_sampled, BOOL))
// clang-format on

typedef struct {
    Picture *picture;
    const StoredBuffer *buffer;
    const guint8 *elements;
    const uint64_t *failures; // NULL if no expect failed
    int64_t rows;
} Canvas;

typedef struct {
    int64_t first, end;
} Stretch;

// The elements under a pixel: one at least, unless it is past the edge.
static Stretch under(double start, double size, int pixel, int64_t limit)
{
    double first = floor(start + size * pixel + 1e-6),
           end = fmax(floor(start + size * (pixel + 1) + 1e-6), first + 1);
    return (Stretch){(int64_t)fmin(fmax(first, 0), (double)limit),
                     (int64_t)fmin(fmax(end, 0), (double)limit)};
}

// `mark` is set where there is no number.
static double number_at(const Canvas *canvas, int part, int64_t index, char *mark)
{
    const StoredBuffer *buffer = canvas->buffer;
    const Component *component = buffer->type.components->pdata[part];
    size_t size = buffer->type.size;
    if (buffer->may_be_unwritten && is_unwritten(canvas->elements, buffer->kept * size,
                                                 index * size + component->offset, component->size)) {
        *mark = PIXEL_UNWRITTEN;
        return NAN;
    }
    double number;
    values_read(component, canvas->elements + index * size, size, 1, &number);
    if (!isfinite(number)) {
        *mark = PIXEL_NAN;
        return NAN;
    }
    canvas->picture->low = fmin(canvas->picture->low, number);
    canvas->picture->high = fmax(canvas->picture->high, number);
    return number;
}

static bool any_failed(const Canvas *canvas, int64_t first, int64_t end)
{
    end = MIN(end, canvas->buffer->kept);
    for (int64_t word = first / 64; canvas->failures && first < end && word * 64 < end; word++) {
        uint64_t bits = canvas->failures[word];
        bits &= word == first / 64 ? UINT64_MAX << first % 64 : UINT64_MAX;
        bits &= word == end / 64 ? ~(UINT64_MAX << end % 64) : UINT64_MAX;
        if (bits)
            return true;
    }
    return false;
}

static double mean_under(const Canvas *canvas, int part, Stretch rows, Stretch columns, char *mark)
{
    int64_t high = rows.end - rows.first, wide = columns.end - columns.first;
    int64_t down = MIN(high, SAMPLES_A_SIDE), across = MIN(wide, SAMPLES_A_SIDE);
    canvas->picture->is_sampled |= down < high || across < wide;
    double sum = 0, count = 0;
    for (int64_t k = 0; k < down * across; k++) {
        int64_t row = rows.first + k / across * high / down,
                column = columns.first + k % across * wide / across;
        int64_t index = row * canvas->picture->columns + column;
        if (index < canvas->buffer->kept) {
            sum += number_at(canvas, part, index, mark) / (SAMPLES_A_SIDE * SAMPLES_A_SIDE);
            count++;
        }
    }
    return count ? sum / count * (SAMPLES_A_SIDE * SAMPLES_A_SIDE) : NAN;
}

// From 0 to 1. Halved first, so that the widest range of doubles does not overflow.
static double share_of(const Picture *picture, double number)
{
    double share = (number / 2 - picture->low / 2) / (picture->high / 2 - picture->low / 2);
    return isfinite(share) ? CLAMP(share, 0, 1) : 0.5;
}

static void draw_image(const Canvas *canvas)
{
    Picture *picture = canvas->picture;
    bool in_colour = picture->part == PART_COLOUR;
    int depth = in_colour ? 3 : 1, count = picture->width * picture->height * depth;
    g_autofree double *means = g_new(double, count);
    picture->pixels = g_strnfill(count, PIXEL_OUTSIDE);
    for (int i = 0; i < count; i++) {
        int x = i / depth % picture->width, y = i / depth / picture->width;
        means[i] =
            mean_under(canvas, in_colour ? i % depth : picture->part,
                       under(picture->top, picture->down, y, canvas->rows),
                       under(picture->left, picture->across, x, picture->columns), &picture->pixels[i]);
    }
    // Colours are shown as they are: from 0 to 1, or to 255.
    if (in_colour && picture->low >= 0 && picture->high <= 255) {
        const Component *first = canvas->buffer->type.components->pdata[0];
        picture->low = 0;
        picture->high = first->size == 1 || picture->high > 2 ? 255 : 1;
    }
    for (int i = 0; i < count; i++)
        if (!isnan(means[i]))
            picture->pixels[i] =
                (char)(PIXEL_LOWEST + lround(share_of(picture, means[i]) * (PICTURE_LEVELS - 1)));
}

// Never sampled: one wrong element among millions shows.
static void draw_failures(const Canvas *canvas)
{
    Picture *picture = canvas->picture;
    picture->pixels = g_strnfill((gsize)picture->width * picture->height, PIXEL_OUTSIDE);
    for (int y = 0; y < picture->height; y++) {
        Stretch rows = under(picture->top, picture->down, y, canvas->rows);
        for (int64_t row = rows.first; row < rows.end; row++) {
            int64_t start = row * picture->columns;
            if (row > rows.first && !any_failed(canvas, start, start + picture->columns))
                continue;
            for (int x = 0; x < picture->width; x++) {
                char *pixel = &picture->pixels[y * picture->width + x];
                Stretch columns = under(picture->left, picture->across, x, picture->columns);
                if (*pixel <= PIXEL_LOWEST && columns.first < columns.end &&
                    start + columns.first < canvas->buffer->kept)
                    *pixel =
                        (char)(PIXEL_LOWEST + any_failed(canvas, start + columns.first, start + columns.end));
            }
        }
    }
}

// Appends the numbers of a stretch, or of bursts spread over it.
static void sample(const Canvas *canvas, Stretch stretch, GArray *numbers, char *mark)
{
    int64_t length = stretch.end - stretch.first;
    bool is_whole = length <= (int64_t)BURSTS * BURST_LENGTH;
    canvas->picture->is_sampled |= !is_whole;
    for (int64_t k = 0; k < (is_whole ? length : (int64_t)BURSTS * BURST_LENGTH); k++) {
        int64_t at =
            is_whole ? k : k / BURST_LENGTH * (length - BURST_LENGTH) / (BURSTS - 1) + k % BURST_LENGTH;
        double number = number_at(canvas, MAX(canvas->picture->part, 0), stretch.first + at, mark);
        if (!isnan(number))
            g_array_append_val(numbers, number);
    }
}

static void draw_plot(const Canvas *canvas)
{
    Picture *picture = canvas->picture;
    picture->pixels = g_strnfill(picture->width, PIXEL_OUTSIDE);
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(double));
    for (int x = 0; x < picture->width; x++) {
        Stretch stretch = under(picture->left, picture->across, x, canvas->buffer->kept);
        if (stretch.first < stretch.end)
            picture->pixels[x] = (char)(PIXEL_LOWEST + any_failed(canvas, stretch.first, stretch.end));
        sample(canvas, stretch, g_array_set_size(numbers, 0), &picture->pixels[x]);
        double range[] = {NAN, NAN};
        for (guint i = 0; i < numbers->len; i++) {
            range[0] = fmin(range[0], g_array_index(numbers, double, i));
            range[1] = fmax(range[1], g_array_index(numbers, double, i));
        }
        g_array_append_vals(picture->numbers, range, 2);
    }
}

static void draw_histogram(const Canvas *canvas)
{
    Picture *picture = canvas->picture;
    picture->pixels = g_strdup("");
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(double));
    for (int x = 0; x < picture->width; x++) {
        double share = (double)canvas->buffer->kept / picture->width;
        Stretch stretch = {(int64_t)(share * x),
                           x + 1 == picture->width ? canvas->buffer->kept : (int64_t)(share * (x + 1))};
        sample(canvas, stretch, numbers, &(char){0});
    }
    // Whole numbers get the same count of values in each bin, or the bars would be ragged.
    const Component *component = canvas->buffer->type.components->pdata[MAX(picture->part, 0)];
    bool is_whole = component->kind == SCALAR_SIGNED || component->kind == SCALAR_UNSIGNED;
    double values = picture->high - picture->low + 1, each = ceil(values / picture->width);
    int bins = !numbers->len ? 0 : is_whole ? (int)ceil(values / each) : picture->width;
    g_autofree double *counts = g_new0(double, bins + 1);
    for (guint i = 0; i < numbers->len; i++) {
        double number = g_array_index(numbers, double, i);
        // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): `low` is the least of these numbers
        counts[MIN((int)(is_whole ? (number - picture->low) / each : share_of(picture, number) * bins),
                   bins - 1)]++;
    }
    g_array_append_vals(picture->numbers, counts, bins);
}

void picture_draw(const guint8 *store, const GPtrArray *buffers, Picture *picture)
{
    g_autoptr(StoredBuffer) buffer = store ? store_view(buffers, picture->buffer) : NULL;
    int parts = buffer ? (int)buffer->type.components->len : 0;
    if (!buffer || picture->columns < 1 || MIN(picture->width, picture->height) < 1 ||
        MAX(picture->width, picture->height) > MAX_PICTURE_SIDE || picture->part < PART_COLOUR ||
        (picture->part == PART_COLOUR ? 2 : picture->part) >= parts)
        return;
    Canvas canvas = {picture, buffer, store + buffer->offset,
                     buffer->has_failures ? (const uint64_t *)(store + buffer->failures_offset) : NULL,
                     (buffer->kept + picture->columns - 1) / picture->columns};
    picture->low = picture->high = NAN;
    switch (picture->kind) {
    case PICTURE_IMAGE: draw_image(&canvas); break;
    case PICTURE_FAILURES: draw_failures(&canvas); break;
    case PICTURE_PLOT: draw_plot(&canvas); break;
    case PICTURE_HISTOGRAM: draw_histogram(&canvas); break;
    }
}
