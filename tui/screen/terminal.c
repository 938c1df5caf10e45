#include "tui/screen/terminal.h"

#include "tui/screen/rescue.h"

#define NCURSES_WIDECHAR 1
#include <fcntl.h>
#include <ncurses.h>
#include <sys/ioctl.h>
#include <unistd.h>

static SCREEN *screen;
static int errors_before = -1;
static bool has_shades;
static attr_t attributes[STYLE_COUNT];
static struct {
    bool shown;
    int x, y;
} cursor;

bool terminal_is_there(bool stdin_used)
{
    const char *type = g_getenv("TERM");
    if (!type || !*type || g_str_equal(type, "dumb") || !isatty(STDOUT_FILENO))
        return false;
    int keyboard = stdin_used ? open("/dev/tty", O_RDONLY | O_CLOEXEC) : -1;
    if (keyboard >= 0) {
        dup2(keyboard, STDIN_FILENO);
        close(keyboard);
    }
    return isatty(STDIN_FILENO);
}

static void send_control(const char *sequence)
{
    fputs(sequence, stdout);
    fflush(stdout);
}

static void choose_attributes(void)
{
    bool coloured = colour_is_wanted() && has_colors() && start_color() == OK && use_default_colors() == OK;
    // Terminals with direct colour number theirs differently.
    has_shades = coloured && COLORS == 256;
    for (int style = 0; style < STYLE_COUNT; style++) {
        Look look = style_look(style);
        attributes[style] = (look.bold ? A_BOLD : 0) | (look.dim && !has_shades ? A_DIM : 0);
        if (coloured && style != STYLE_PLAIN) {
            init_pair(style, has_shades ? look.of_256 : look.of_8, DEFAULT_COLOUR);
            attributes[style] |= COLOR_PAIR(style);
        }
    }
}

// The driver and the compiler write there too, and would write over the screen, unfiltered.
static void silence_standard_error(void)
{
    int nowhere = isatty(STDERR_FILENO) ? open("/dev/null", O_WRONLY | O_CLOEXEC) : -1;
    if (nowhere < 0)
        return;
    errors_before = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
    dup2(nowhere, STDERR_FILENO);
    close(nowhere);
}

bool terminal_open(void)
{
    rescue_begin();
    // Over ssh the far machine often lacks the entry for a newer terminal, and all of those follow xterm.
    screen = newterm(NULL, stdout, stdin);
    screen = screen ? screen : newterm("xterm-256color", stdout, stdin);
    if (!screen) {
        rescue_end();
        return false;
    }
    raw(); // which also turns flow control off, for ^S and ^Q
    noecho();
    nonl();
    typeahead(-1);
    choose_attributes();
    silence_standard_error();
    send_control(MODES_ON);
    return true;
}

void terminal_close(void)
{
    send_control(MODES_OFF);
    endwin();
    delscreen(screen);
    rescue_end();
    if (errors_before >= 0)
        dup2(errors_before, STDERR_FILENO);
}

void terminal_follow_resize(void)
{
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row && size.ws_col)
        resize_term(size.ws_row, size.ws_col);
    clearok(curscr, TRUE);
}

Area terminal_area(void)
{
    return (Area){0, 0, COLS, LINES};
}

void terminal_begin_frame(void)
{
    erase();
    cursor.shown = false;
}

static attr_t attributes_of(int style)
{
    bool is_badge = STYLE_MEANING(style) == STYLE_HEADING || STYLE_MEANING(style) == STYLE_WARNING;
    if (style & STYLE_SELECTED)
        return A_REVERSE | (is_badge ? attributes[STYLE_MEANING(style)] : 0);
    return attributes[STYLE_MEANING(style)] | (style & STYLE_UNDERLINED ? A_UNDERLINE : 0);
}

void terminal_draw_cell(int x, int y, const Glyph *glyphs, guint count)
{
    wchar_t characters[CCHARW_MAX + 1] = {(wchar_t)glyphs->code};
    for (guint k = 1; k < MIN(CCHARW_MAX, count) && !glyphs[k].width; k++)
        characters[k] = (wchar_t)glyphs[k].code;
    attr_t look = attributes_of(glyphs->style);
    cchar_t cell;
    setcchar(&cell, characters, look & ~A_COLOR, PAIR_NUMBER(look), NULL);
    mvadd_wch(y, x, &cell);
}

void terminal_draw(Area area, int y, const Row *row, int skip)
{
    if (y < 0 || y >= area.height)
        return;
    const Glyph *glyphs = (const Glyph *)row->glyphs->data;
    int column = -skip;
    for (guint i = 0; i < row->glyphs->len && column + glyphs[i].width <= area.width; i++) {
        if (column >= 0 && glyphs[i].width && glyphs[i].code)
            terminal_draw_cell(area.x + column, area.y + y, &glyphs[i], row->glyphs->len - i);
        column += glyphs[i].width;
    }
}

void terminal_draw_pixels(int x, int y, Pixel upper, Pixel lower)
{
    bool halves =
        has_shades && g_get_charset(NULL) && upper.colour != lower.colour && upper.colour != DEFAULT_COLOUR;
    int pair = !has_shades ? -1
               : halves    ? alloc_pair(upper.colour, lower.colour)
                           : alloc_pair(DEFAULT_COLOUR, upper.colour);
    wchar_t characters[] = {pair < 0 ? (wchar_t)upper.shade : halves ? L'▀' : L' ', 0};
    pair = MAX(pair, 0);
    cchar_t cell;
    setcchar(&cell, characters, A_NORMAL, 0, &pair);
    mvadd_wch(y, x, &cell);
}

void terminal_blank(Area area)
{
    g_autoptr(Row) blank = row_new();
    row_pad(blank, area.width);
    for (int y = 0; y < area.height; y++)
        terminal_draw(area, y, blank, 0);
}

void terminal_show_cursor(int x, int y)
{
    cursor.shown = true;
    cursor.x = x;
    cursor.y = y;
}

void terminal_end_frame(void)
{
    if (cursor.shown)
        move(cursor.y, cursor.x);
    else
        curs_set(0);
    refresh();
    if (cursor.shown)
        curs_set(1);
}

bool terminal_copy(const char *text)
{
    enum { MOST_THAT_TERMINALS_TAKE = 74000 };
    if (strlen(text) > MOST_THAT_TERMINALS_TAKE)
        return false;
    g_autofree char *encoded = g_base64_encode((const guchar *)text, strlen(text));
    g_autofree char *sequence = g_strconcat("\033]52;c;", encoded, "\a", NULL);
    send_control(sequence);
    return true;
}
