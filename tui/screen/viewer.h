// The buffer that the Values and Picture pages show, and how they show it.
#pragma once

#include "runtime/results/picture.h"
#include "tui/files/saver.h"
#include "tui/screen/app.h"

struct Viewer {
    char *name;
    char *type; // to read its bytes as, or "hex"; NULL for its own
    PictureKind kind;
    int part;
    double zoom, x, y;     // 1 shows all; the middle of the view, from 0 to 1
    double x_span, y_span; // the share of the buffer that was last in view
    char *asked;           // the last question, and the results that it was about
    guint generation;
    Picture *picture;     // the last answer
    BufferInfo *reshaped; // the buffer as `type`
    Saver *saver;         // NULL unless a save is going on
};

Viewer *viewer_new(void);
void viewer_free(Viewer *viewer);

// As the run left it; NULL if it left none of that name.
const BufferInfo *viewer_buffer(const App *app);
// The same in the type chosen, with the name to ask the engine by. It lasts until the next call.
const BufferInfo *viewer_reshaped(const App *app);
// The buffer's heading and figures, or why there are none.
void viewer_describe(const App *app, Sheet *sheet, int plot_height);
void viewer_choose(App *app, const BufferInfo *buffer);
// To the buffer before or after.
void viewer_step(App *app, int direction);
// NULL means that the engine has ended.
void viewer_take_answer(App *app, const Message *answer);
// 0 for a buffer of one dimension.
int64_t buffer_columns(const BufferInfo *buffer);

// Actions.
bool has_buffer(const App *app);
bool is_viewing(const App *app);
bool is_picturing(const App *app);
void show_picture(App *app, int kind);
void zoom_picture(App *app, int direction);
void show_next_part(App *app, int unused);
void show_next_buffer(App *app, int unused);
void toggle_hex(App *app, int unused);
void ask_type(App *app, int unused);
void ask_save_buffer(App *app, int unused);
