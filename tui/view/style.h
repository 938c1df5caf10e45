// What a piece of text means, and the one table of how each meaning looks.
#pragma once

typedef enum {
    STYLE_PLAIN,
    STYLE_STRONG,
    STYLE_FAINT,
    STYLE_ACCENT,
    STYLE_HEADING,
    STYLE_GOOD,
    STYLE_WARNING,
    STYLE_ERROR,
    STYLE_CHANGED,
    STYLE_COMMENT,
    STYLE_KEYWORD,
    STYLE_TYPE,
    STYLE_CUDA,
    STYLE_NUMBER,
    STYLE_STRING,
    STYLE_DIRECTIVE,
    STYLE_PLAN,
    STYLE_COUNT,
    // Flags, added to any of the above.
    STYLE_SELECTED = 0x40,
    STYLE_UNDERLINED = 0x80,
} Style;

#define STYLE_MEANING(style) ((style) & (STYLE_SELECTED - 1))
#define DEFAULT_COLOUR (-1)

typedef struct {
    short of_256, of_8; // the colour on terminals with that many
    bool bold;
    bool dim; // where there is no grey
} Look;

Look style_look(Style style);
// False where the user has set NO_COLOR.
bool colour_is_wanted(void);
