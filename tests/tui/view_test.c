#include "tests/support/test.h"
#include "tui/view/describe.h"

#include <locale.h>

static Sheet *sheet_in_utf8(int width)
{
    g_assert_nonnull(setlocale(LC_CTYPE, "C.UTF-8"));
    return sheet_new(width);
}

static Report *report_from(const char *json_with_single_quotes)
{
    g_autofree char *text = g_strdelimit(g_strdup(json_with_single_quotes), "'", '"');
    json_auto_t *json = json_loads(text, 0, NULL);
    g_assert_nonnull(json);
    return record_merge(&report_type, report_new(), json);
}

static void assert_sheet_is(const Sheet *sheet, const char *expected)
{
    g_autofree char *text = sheet_text(sheet);
    g_assert_cmpstr(text, ==, expected);
}

TEST(controls, "/view/no-control-character-gets-through")
{
    g_autoptr(Sheet) sheet = sheet_in_utf8(80);
    row_add(sheet_row(sheet, 0), STYLE_PLAIN, "%s", "\033[2J\r\x7F\x9B\xC2\x9B\xE2\x80\x8F\xE9\t漢");
    assert_sheet_is(sheet, "␛[2J␍␡���é  漢\n");
    g_assert_cmpint(sheet_last(sheet)->width, ==, 14);
}

TEST(wrapping, "/view/prose-breaks-between-words-and-within-long-ones")
{
    g_autoptr(Sheet) sheet = sheet_in_utf8(10);
    sheet_row(sheet, 0);
    sheet_prose(sheet, STYLE_PLAIN, 2, "one two three 漢字漢字漢字\nend");
    assert_sheet_is(sheet, "one two\n  three\n  漢字漢字\n  漢字\n  end\n");
}

#define OPERATION(line, kind, label, stream, start, end)                                                    \
    "{'line':" #line ",'operation':'" kind "','label':'" label "','stream':'" stream "','start_ms':" #start \
    ",'end_ms':" #end "}"

TEST(timings, "/view/timings-have-lanes-fold-repeats-and-compare")
{
    // clang-format off
    g_autoptr(Report) report = report_from("{'device':{'kind':'gpu'},'timeline':["
        OPERATION(3, "copy", "d <- h", "a", 0, 2) ","
        OPERATION(4, "launch", "k", "b", 1, 2) ","
        OPERATION(4, "launch", "k", "b", 3, 4) "]}");
    g_autoptr(Report) before = report_from("{'device':{'kind':'gpu'},'timeline':["
        OPERATION(9, "launch", "k", "b", 0, 3) "]}");
    // clang-format on
    g_autoptr(Sheet) sheet = sheet_in_utf8(34);
    describe_timings(sheet, report, before);
    assert_sheet_is(sheet, "a▕▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒                \n"
                           "b▕        ▇▇▇▇▇▇▇▇        ▇▇▇▇▇▇▇▇\n"
                           "  0                         4.0 ms\n"
                           "▒ copy d <- h  2.0 ms\n"
                           "▇ k  1.0 ms  ×2 = 2.0 ms\n"
                           "  3.0× faster  was 3.0 ms\n");
}

TEST(cpu_timings, "/view/every-time-on-the-cpu-device-says-so")
{
    g_autoptr(Report) report =
        report_from("{'device':{'kind':'cpu'},'elapsed':[{'line':5,'ms':2,'from':'a','to':'b'}],"
                    "'timeline':[" OPERATION(4, "launch", "k", "b", 0, 1) "," OPERATION(4, "launch", "k", "b",
                                                                                        1, 2) "]}");
    g_autoptr(Sheet) sheet = sheet_in_utf8(60);
    describe_timings(sheet, report, NULL);
    g_autofree char *text = sheet_text(sheet);
    assert_contains(text, "elapsed a → b  2.0 ms CPU");
    g_assert_false(g_regex_match_simple("\\d ms(?! CPU)", text, 0, 0));
}

TEST(results, "/view/results-put-a-failed-expect-first")
{
    g_autoptr(Report) report = report_from(
        "{'expects':[{'line':7,'buffer':'y','checked':4,'failed':1,'mismatches':[{'element':'y[1][1]','got':'"
        "3','want':'4'}]}],"
        "'buffers':[{'name':'x','type':'int','shape':[9],'count':9,'unwritten':9,'memory':'pinned'},"
        "{'name':'y','type':'float','shape':[2,2],'count':4,'min':'0','max':'3','mean':1.5,'nan':1,'first':['"
        "0','nan'],"
        "'plot':[0,null,3],'compared':true,'changed':2,'first_changed':1}]}");
    g_autoptr(Sheet) sheet = sheet_in_utf8(44);
    describe_buffers(sheet, report);
    assert_sheet_is(sheet, "y float[2][2]  ✗ 1 of 4 wrong  (line 7)\n"
                           "  y[1][1] is 3, not 4\n"
                           "  0  nan …\n"
                           "  1 NaN  min 0  max 3  mean 1.5  ▁·█\n"
                           "  2 changed, from [1]\n"
                           "x int[9]  pinned\n"
                           "  9 never written\n");
}
