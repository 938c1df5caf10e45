#include "tui/view/style.h"

#include <glib.h>

enum { RED = 1, GREEN, YELLOW, BLUE, MAGENTA, CYAN };

// The 256-colour shades are middle tones that read on dark and light backgrounds alike, so the
// terminal's own background stays and never has to be guessed.
static const Look looks[STYLE_COUNT] = {
    [STYLE_PLAIN] = {DEFAULT_COLOUR, DEFAULT_COLOUR, .bold = false},
    [STYLE_STRONG] = {DEFAULT_COLOUR, DEFAULT_COLOUR, .bold = true},
    [STYLE_FAINT] = {244, DEFAULT_COLOUR, .dim = true},
    [STYLE_ACCENT] = {32, CYAN, .bold = false},
    [STYLE_HEADING] = {32, CYAN, .bold = true},
    [STYLE_GOOD] = {34, GREEN, .bold = false},
    [STYLE_WARNING] = {172, YELLOW, .bold = true},
    [STYLE_ERROR] = {196, RED, .bold = true},
    [STYLE_CHANGED] = {134, MAGENTA, .bold = true},
    [STYLE_COMMENT] = {244, DEFAULT_COLOUR, .dim = true},
    [STYLE_KEYWORD] = {134, MAGENTA, .bold = false},
    [STYLE_TYPE] = {32, CYAN, .bold = false},
    [STYLE_CUDA] = {70, GREEN, .bold = true},
    [STYLE_NUMBER] = {166, RED, .bold = false},
    [STYLE_STRING] = {136, YELLOW, .bold = false},
    [STYLE_DIRECTIVE] = {168, MAGENTA, .bold = false},
    [STYLE_PLAN] = {36, CYAN, .bold = true},
};

Look style_look(Style style)
{
    return looks[STYLE_MEANING(style)];
}

bool colour_is_wanted(void)
{
    const char *refusal = g_getenv("NO_COLOR");
    return !refusal || !*refusal;
}
