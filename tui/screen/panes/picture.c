// One buffer as an image, a plot, a histogram or a map of its mismatches. A cell holds two pixels.
#include "runtime/report/wording.h"
#include "tui/screen/panes/pane.h"
#include "tui/screen/terminal.h"
#include "tui/screen/viewer.h"

#include <math.h>

enum { AXIS_WIDTH = 11, LARGEST_CELL = 16, LEGEND_WIDTH = 16, CUBE = 16, GREYS = 232 };

// Dark to light, so that it reads in grey too.
static Pixel heat(int level)
{
    static const short ramp[] = {16,  17,  18,  54,  55,  91,  127, 126, 162, 161,
                                 167, 203, 202, 208, 214, 220, 221, 227, 229, 231};
    static const char shades[] = ".,:-=+*%#@";
    return (Pixel){ramp[level * (int)G_N_ELEMENTS(ramp) / PICTURE_LEVELS],
                   shades[level * (int)strlen(shades) / PICTURE_LEVELS]};
}

// The steps of the terminal's cube of colours are 0, 95, 135, 175, 215 and 255.
static int cube_step(int level)
{
    int value = level * 255 / (PICTURE_LEVELS - 1);
    return value < 48 ? 0 : value < 115 ? 1 : (value - 35) / 40;
}

static Pixel colour(const char *pixel)
{
    int red = pixel[0] - PIXEL_LOWEST, green = pixel[1] - PIXEL_LOWEST, blue = pixel[2] - PIXEL_LOWEST;
    bool is_grey = red == green && green == blue && red > 0 && red < PICTURE_LEVELS - 1;
    int number = is_grey ? GREYS + red * 24 / PICTURE_LEVELS
                         : CUBE + 36 * cube_step(red) + 6 * cube_step(green) + cube_step(blue);
    return (Pixel){(short)number, heat((red + green + blue) / 3).shade};
}

static const Pixel nothing = {DEFAULT_COLOUR, ' '}, unwritten = {244, '?'}, no_number = {51, 'N'},
                   right = {22, '.'}, wrong = {196, 'X'};

static Pixel pixel_at(const Picture *picture, int x, int y)
{
    int depth = picture->kind == PICTURE_IMAGE && picture->part == PART_COLOUR ? 3 : 1;
    if (y >= picture->height)
        return nothing;
    const char *pixel = picture->pixels + (size_t)(y * picture->width + x) * depth;
    for (int k = 0; k < depth; k++)
        if (pixel[k] < PIXEL_LOWEST || pixel[k] >= PIXEL_LOWEST + PICTURE_LEVELS)
            return pixel[k] == PIXEL_UNWRITTEN ? unwritten : pixel[k] == PIXEL_NAN ? no_number : nothing;
    if (picture->kind == PICTURE_FAILURES)
        return *pixel == PIXEL_LOWEST ? right : wrong;
    return depth == 3 ? colour(pixel) : heat(*pixel - PIXEL_LOWEST);
}

static void draw_image(const Picture *picture, Area area)
{
    for (int y = 0; y < area.height; y++) {
        for (int x = 0; x < MIN(picture->width, area.width); x++) {
            Pixel upper = pixel_at(picture, x, 2 * y), lower = pixel_at(picture, x, 2 * y + 1);
            if (lower.shade == wrong.shade)
                upper.shade = wrong.shade;
            terminal_draw_pixels(area.x + x, area.y + y, upper, lower);
        }
    }
}

static Row *axis_row(double value, bool is_labelled)
{
    Row *row = row_new();
    if (is_labelled && isfinite(value))
        row_add(row, STYLE_FAINT, "%*.*g", AXIS_WIDTH - 1, fabs(value) >= 1 && fabs(value) < 1e7 ? 7 : 4,
                value);
    row_pad(row, AXIS_WIDTH - 1);
    row_add(row, STYLE_FAINT, "│");
    return row;
}

static void add_plot_cell(Row *row, const Picture *picture, int x, int lower_pixel, int pixels)
{
    const double *range = &g_array_index(picture->numbers, double, 2 * (size_t)x);
    double span = picture->high / 2 - picture->low / 2;
    double from = span > 0 ? round((range[0] / 2 - picture->low / 2) / span * (pixels - 1)) : range[0] * 0;
    double to = span > 0 ? round((range[1] / 2 - picture->low / 2) / span * (pixels - 1)) : from;
    bool lower = from <= lower_pixel && lower_pixel <= to,
         upper = from <= lower_pixel + 1 && lower_pixel + 1 <= to;
    char mark = picture->pixels[x];
    if (lower || upper)
        row_add(row, mark == PIXEL_LOWEST ? STYLE_ACCENT : STYLE_ERROR,
                lower && upper ? "█"
                : lower        ? "▄"
                               : "▀");
    else if (lower_pixel == 0 && (mark == PIXEL_UNWRITTEN || mark == PIXEL_NAN))
        row_add(row, STYLE_WARNING, "%c", mark == PIXEL_NAN ? no_number.shade : unwritten.shade);
    else
        row_add(row, STYLE_PLAIN, " ");
}

static void draw_plot(const Picture *picture, Area area)
{
    for (int y = 0; y < area.height; y++) {
        g_autoptr(Row) row = axis_row(y ? picture->low : picture->high, y == 0 || y == area.height - 1);
        for (int x = 0; x < picture->width; x++)
            add_plot_cell(row, picture, x, 2 * (area.height - 1 - y), 2 * area.height);
        terminal_draw(area, y, row, 0);
    }
}

static void draw_histogram(const Picture *picture, Area area)
{
    int bins = (int)picture->numbers->len;
    Bars bars = {picture->numbers, .columns = bins ? picture->width / bins * bins : 0,
                 .height = area.height - 1};
    for (int i = 0; i < bins; i++)
        bars.high = fmax(bars.high, g_array_index(picture->numbers, double, i));
    for (int y = 0; y < bars.height; y++) {
        g_autoptr(Row) row = axis_row(y ? 0 : bars.high, y == 0 || y == bars.height - 1);
        row_add_bars(row, STYLE_ACCENT, bars, bars.height - 1 - y);
        terminal_draw(area, y, row, 0);
    }
    g_autoptr(Row) axis = row_new(), last = row_new();
    row_add(axis, STYLE_FAINT, "%*s%.6g", AXIS_WIDTH, "", picture->low);
    row_add(last, STYLE_FAINT, " %.6g", picture->high);
    row_pad(axis, AXIS_WIDTH + bars.columns - last->width);
    row_append(axis, last);
    if (bins)
        terminal_draw(area, bars.height, axis, 0);
}

// Draws a swatch at the end of the row, which is left with room for it.
static void add_swatch(Row *row, Area area, Pixel pixel)
{
    if (row->width < area.width)
        terminal_draw_pixels(area.x + row->width, area.y, pixel, pixel);
    g_array_set_size(row->glyphs, row->glyphs->len + 1);
    g_array_index(row->glyphs, Glyph, row->glyphs->len - 1) = (Glyph){.width = 1};
    row->width++;
}

static void add_range(Row *row, const char *what, double first, double length, int64_t limit)
{
    row_add(row, STYLE_PLAIN, "%s %s to %s  ", what, grouped((int64_t)first).text,
            grouped(MIN((int64_t)ceil(first + length - 1e-6), limit) - 1).text);
}

static void draw_legend(const Picture *picture, const BufferInfo *buffer, Area area)
{
    g_autoptr(Row) row = row_new();
    const char *part =
        buffer->parts && picture->part >= 0 && picture->part < (int)g_strv_length(buffer->parts)
            ? buffer->parts[picture->part]
            : "";
    if (*part && picture->kind != PICTURE_FAILURES)
        row_add(row, STYLE_STRONG, "%s  ", part);
    if (picture->kind == PICTURE_PLOT) {
        add_range(row, "elements", picture->left, picture->across * picture->width, buffer->kept);
    } else if (picture->kind == PICTURE_HISTOGRAM) {
        row_add(row, STYLE_PLAIN, "how many have each value  ");
    } else {
        if (!buffer_columns(buffer))
            row_add(row, STYLE_PLAIN, "%s to a row  ", grouped(picture->columns).text);
        add_range(row, "rows", picture->top, picture->down * picture->height,
                  (buffer->kept + picture->columns - 1) / picture->columns);
        add_range(row, "columns", picture->left, picture->across * picture->width, picture->columns);
    }
    if (picture->is_sampled)
        row_add(row, STYLE_FAINT, "sampled  ");
    if (picture->kind == PICTURE_IMAGE && picture->part != PART_COLOUR && isfinite(picture->low)) {
        row_add(row, STYLE_PLAIN, "%.4g ", picture->low);
        for (int i = 0; i < LEGEND_WIDTH; i++)
            add_swatch(row, area, heat(i * (PICTURE_LEVELS - 1) / (LEGEND_WIDTH - 1)));
        row_add(row, STYLE_PLAIN, " %.4g  ", picture->high);
    }
    const struct {
        bool shows;
        Pixel pixel;
        const char *meaning;
    } keys[] = {{picture->kind == PICTURE_FAILURES, wrong, "wrong"},
                {picture->kind == PICTURE_FAILURES, right, "right"},
                {strchr(picture->pixels, PIXEL_UNWRITTEN), unwritten, "never written"},
                {strchr(picture->pixels, PIXEL_NAN), no_number, "NaN or inf"}};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        if (keys[i].shows && picture->kind == PICTURE_PLOT)
            row_add(row, STYLE_WARNING, "%c", keys[i].pixel.shade);
        else if (keys[i].shows)
            add_swatch(row, area, keys[i].pixel);
        if (keys[i].shows)
            row_add(row, STYLE_PLAIN, " %s  ", keys[i].meaning);
    }
    terminal_draw(area, 0, row, 0);
}

// So that an element that is wider than a pixel is as wide as its neighbours.
static double evened(double size)
{
    return size < 1 ? 1 / floor(1 / size) : size;
}

// Keeps the view inside the buffer, and returns where it begins.
static double place(double *middle, double *span, double seen, double whole)
{
    *span = fmin(seen / whole, 1);
    *middle = CLAMP(*middle, *span / 2, 1 - *span / 2);
    return fmin(round((*middle - *span / 2) * whole), ceil(fmax(whole - seen, 0)));
}

static void frame_view(Viewer *viewer, const BufferInfo *buffer, Picture *picture)
{
    bool is_line = viewer->kind == PICTURE_PLOT || viewer->kind == PICTURE_HISTOGRAM;
    picture->columns = is_line ? buffer->kept
                       : buffer_columns(buffer)
                           ? buffer_columns(buffer)
                           : MAX((int64_t)exp2(ceil(log2((double)buffer->kept) / 2)), 32);
    double columns = (double)picture->columns, rows = ceil((double)buffer->kept / columns);
    double whole = fmax(columns / picture->width, is_line ? 0 : rows / picture->height);
    viewer->zoom = fmin(viewer->zoom, exp2(fmax(ceil(log2(whole * LARGEST_CELL)), 0)));
    // Square pixels, unless that would leave a sliver.
    double size = whole / viewer->zoom;
    picture->across = evened(fmin(size, columns * 4 / picture->width));
    picture->down = is_line ? 1 : evened(fmin(size, rows * 4 / picture->height));
    picture->left = place(&viewer->x, &viewer->x_span, picture->across * picture->width, columns);
    picture->top = place(&viewer->y, &viewer->y_span, picture->down * picture->height, rows);
}

static void ask_if_new(App *app, const BufferInfo *buffer, Area area)
{
    Viewer *viewer = app->viewer;
    bool has_axis = viewer->kind == PICTURE_PLOT || viewer->kind == PICTURE_HISTOGRAM;
    if (viewer->part == PART_COLOUR ? has_axis
                                    : viewer->part >= (buffer->parts ? (int)g_strv_length(buffer->parts) : 1))
        viewer->part = 0;
    Picture wanted = {buffer->name, viewer->kind, viewer->part,
                      .width = CLAMP(area.width - (has_axis ? AXIS_WIDTH : 0), 1, MAX_PICTURE_SIDE),
                      .height = MIN(2 * area.height, MAX_PICTURE_SIDE)};
    g_autoptr(GArray) none = g_array_new(FALSE, FALSE, sizeof(double));
    wanted.numbers = none;
    frame_view(viewer, buffer, &wanted);
    viewer->generation = app->runs->busy ? viewer->generation : app->runs->generation;
    g_autoptr(Message) question = message_new("picture", viewer->generation, &picture_type, &wanted);
    g_autofree char *view = g_compute_checksum_for_bytes(G_CHECKSUM_SHA1, question->data);
    g_autofree char *key = g_strdup_printf("%" G_GINT64_FORMAT " %s", question->id, view);
    if (g_strcmp0(key, viewer->asked) == 0)
        return;
    g_free(viewer->asked);
    viewer->asked = g_steal_pointer(&key);
    client_ask(app->runs->client, g_steal_pointer(&question));
}

static void draw_picture(App *app, PaneId, Area whole)
{
    Area area = pane_text_area(whole);
    g_autoptr(Sheet) sheet = sheet_new(area.width);
    viewer_describe(app, sheet, 0);
    int above = MIN((int)sheet->rows->len, MAX(area.height / 5, 1));
    for (int y = 0; y < above; y++)
        terminal_draw(area, y, sheet->rows->pdata[y], 0);
    const BufferInfo *buffer = viewer_reshaped(app);
    Area canvas = {area.x, area.y + above, area.width, area.height - above - 1};
    if (!buffer || !buffer->kept || canvas.height < 2)
        return;
    ask_if_new(app, buffer, canvas);
    // The last answer stays until the next has come, so that nothing flickers.
    const Picture *picture = app->viewer->picture;
    if (!picture || !picture->pixels || !g_str_equal(picture->buffer, buffer->name))
        return;
    (picture->kind == PICTURE_PLOT        ? draw_plot
     : picture->kind == PICTURE_HISTOGRAM ? draw_histogram
                                          : draw_image)(picture, canvas);
    draw_legend(picture, buffer, (Area){area.x, canvas.y + canvas.height, area.width, 1});
}

static void pan(App *app, PaneId, Motion motion)
{
    enum { STEPS_A_SCREEN = 4 };
    Viewer *viewer = app->viewer;
    if (motion == MOVE_HOME || motion == MOVE_END)
        viewer->x = motion == MOVE_END;
    else if (motion == MOVE_LEFT || motion == MOVE_RIGHT)
        viewer->x += viewer->x_span / (motion == MOVE_LEFT ? -STEPS_A_SCREEN : STEPS_A_SCREEN);
    else
        viewer->y += viewer->y_span * motion_rows(motion, STEPS_A_SCREEN) / STEPS_A_SCREEN;
}

static void zoom_by_wheel(App *app, PaneId, int rows)
{
    zoom_picture(app, -rows);
}

static void open_values(App *app)
{
    const Picture *picture = app->viewer->picture;
    if (picture && picture->kind != PICTURE_HISTOGRAM)
        app->views[PANE_VALUES].top = (int64_t)picture->top * picture->columns + (int64_t)picture->left;
    app_focus(app, PANE_VALUES);
}

const Pane picture_pane = {"Picture",
                           (const Hint[]){{"+-", "zoom"},
                                          {"←↑↓→", "pan"},
                                          {"b", "buffer"},
                                          {"m", "mismatches"},
                                          {"h", "histogram"},
                                          {"p", "plot/image"},
                                          {"Enter", "values"},
                                          {"Esc", "back"},
                                          {0}},
                           pane_annotate_results,
                           .draw = draw_picture,
                           .move = pan,
                           .scroll = zoom_by_wheel,
                           .enter = open_values};
