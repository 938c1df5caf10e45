// A buffer, sampled where it is stored down to the pixels that the screen has for it.
#pragma once

#include "runtime/report/record.h"

typedef enum {
    PICTURE_IMAGE,     // a pixel for each place
    PICTURE_FAILURES,  // likewise; level 1 where any element failed its expect, else 0
    PICTURE_PLOT,      // the least and the greatest number of each column of pixels
    PICTURE_HISTOGRAM, // how many numbers fall in each of `width` bins
} PictureKind;

enum { PART_COLOUR = -1, PICTURE_LEVELS = 64, MAX_PICTURE_SIDE = 1024 };
// A pixel is PIXEL_LOWEST plus its level, or one of the others; a colour takes three.
enum { PIXEL_OUTSIDE = ' ', PIXEL_UNWRITTEN = '!', PIXEL_NAN = '#', PIXEL_LOWEST = '0' };

typedef struct Picture {
    // The question.
    char *buffer; // as store_view takes it
    PictureKind kind;
    int part;                       // the component of each element, or PART_COLOUR for the first three
    int64_t columns;                // elements in a row; a plot or histogram takes the buffer as one row
    double left, top, across, down; // in elements: the first pixel's corner, and a pixel's size
    int width, height;
    // The answer.
    char *pixels;    // row by row; for a plot, one for each column, at level 1 if an element of it failed
    GArray *numbers; // of double
    double low, high;
    bool is_sampled; // some elements in view were not looked at
} Picture;
DECLARE_RECORD(Picture, picture)

// `buffers` are of StoredBuffer. With no such buffer there are no pixels.
void picture_draw(const guint8 *store, const GPtrArray *buffers, Picture *picture);
