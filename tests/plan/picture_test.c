#include "tests/support/session.h"

static double number(const Picture *picture, guint index)
{
    g_assert_cmpuint(index, <, picture->numbers->len);
    return g_array_index(picture->numbers, double, index);
}

TEST(images, "/both/picture/an-image-is-scaled-and-marks-what-is-no-number")
{
    g_autoptr(Session) session = session_new();
    session_run(
        session,
        "//@ buffer float x[2][4]\n//@ launch k<<<1, 7>>>(x)\n"
        "//@ buffer uchar4 c[1][2] = make_uchar4(255 * i, 0, 255, 0)\n"
        "__global__ void k(float *x) { int t = threadIdx.x; x[t] = t == 6 ? nanf(\"\") : t % 4 * 21; }\n");
    const Picture *image =
        session_picture(session, (Picture){"x", PICTURE_IMAGE, 0, 4, 0, 0, 1, 1, 5, .height = 3});
    g_assert_cmpstr(image->pixels, ==, "0EZo 0E#!      ");
    g_assert_cmpfloat(image->high, ==, 63);
    g_assert_false(image->is_sampled);
    image = session_picture(session, (Picture){"x", PICTURE_IMAGE, 0, 4, 2, 0, 0.5, 0.5, 4, .height = 1});
    g_assert_cmpstr(image->pixels, ==, "00oo");
    g_assert_cmpfloat(image->low, ==, 42);
    image =
        session_picture(session, (Picture){"c", PICTURE_IMAGE, PART_COLOUR, 2, 0, 0, 1, 1, 2, .height = 1});
    g_assert_cmpstr(image->pixels, ==, "00oo0o");
    g_assert_null(
        session_picture(session, (Picture){"x", PICTURE_IMAGE, PART_COLOUR, 4, 0, 0, 1, 1, 2, .height = 1})
            ->pixels);
    g_assert_null(
        session_picture(session, (Picture){"y", PICTURE_IMAGE, 0, 4, 0, 0, 1, 1, 2, .height = 1})->pixels);
}

TEST(failures, "/both/picture/one-mismatch-in-a-million-shows-in-its-place")
{
    g_autoptr(Session) session = session_new();
    session_run(session, "//@ buffer int x[1000][1000] = row == 777 && col == 499\n//@ expect x == 0\n//@ "
                         "buffer int y[9] = 7\n");
    const Picture *map =
        session_picture(session, (Picture){"x", PICTURE_FAILURES, 0, 1000, 0, 0, 250, 500, 5, .height = 2});
    g_assert_cmpstr(map->pixels, ==, "0000 0100 ");
    map = session_picture(session, (Picture){"x", PICTURE_FAILURES, 0, 1000, 498, 777, 1, 1, 3, .height = 1});
    g_assert_cmpstr(map->pixels, ==, "010");
    g_assert_cmpstr(session_page(session, "y", 0, 1)->values[0], ==, "7");
}

TEST(plots, "/both/picture/plots-histograms-and-other-types")
{
    g_autoptr(Session) session = session_new();
    session_run(session, "//@ buffer int x[100000] = i\n//@ buffer int die[60] = i % 6 ? 1 + i % 6 : 2\n//@ "
                         "buffer float one[2] = 1\n");
    const Picture *plot =
        session_picture(session, (Picture){"x", PICTURE_PLOT, 0, 100000, 0, 0, 50000, 1, 2, .height = 1});
    g_assert_true(plot->is_sampled);
    g_assert_cmpfloat(number(plot, 1), ==, 49999);
    g_assert_cmpfloat(number(plot, 2), ==, 50000);
    const Picture *histogram =
        session_picture(session, (Picture){"die", PICTURE_HISTOGRAM, 0, 60, .width = 7, .height = 1});
    g_assert_cmpuint(histogram->numbers->len, ==, 5);
    g_assert_cmpfloat(number(histogram, 0), ==, 20);
    g_assert_cmpfloat(number(histogram, 4), ==, 10);

    g_assert_cmpstr(session_page(session, "one as hex", 1, 1)->values[0], ==, "0x3f800000");
    g_assert_cmpstr(session_page(session, "one as uchar4", 0, 1)->values[0], ==, "(0, 0, 128, 63)");
    g_assert_cmpint(session_page(session, "one as short", 0, 9)->count, ==, 4);
    g_assert_cmpint(session_page(session, "one as nothing", 0, 9)->count, ==, 0);
}
